package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

const (
	heapRoom     = 40 << 20
	smallestHeap = 4 << 20
	// The least room, in per cent of the live heap. Loading may use the memory
	// that the index takes later, since parsing makes ten times a site's size in garbage.
	leastPercent, leastLoadingPercent = 10, 40
)

// collector is the pace of Go's garbage collector.
var collector pace

// A pace gives the heap a fixed amount of room to grow, in place of Go's
// doubling. A small site is then not collected over and over while it is
// parsed, and a large one, which is mostly text that costs nothing to mark,
// does not take twice its size.
type pace struct {
	mu     sync.Mutex
	on     bool
	loaded atomic.Bool
}

// start sets the pace now and after each collection, unless the operator has set one.
func (p *pace) start() {
	if p.on = os.Getenv("GOGC") == ""; p.on {
		p.keep()
	}
}

func (p *pace) keep() {
	p.set()
	runtime.AddCleanup(new([64]byte), (*pace).keep, p)
}

// set returns the size of the live heap.
func (p *pace) set() uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live, least := max(sample[0].Value.Uint64(), smallestHeap), uint64(leastPercent)
	if !p.loaded.Load() {
		least = leastLoadingPercent
	}
	debug.SetGCPercent(int(max(least, 100*heapRoom/live)))
	return live
}

// follow is told each stage of the first build.
func (p *pace) follow(stage string) {
	if stage == "indexing" && p.settle()*leastLoadingPercent/100 > 2*heapRoom {
		debug.FreeOSMemory() // the gaps that parsing leaves are too small for an index's arrays
	}
}

// settle ends the loading. If it does so now, it returns the size of the live heap.
func (p *pace) settle() uint64 {
	if !p.on || p.loaded.Swap(true) {
		return 0
	}
	return p.set()
}
