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
	// The least room, in per cent of the live heap. Parsing makes ten times a
	// site's size in garbage, and may use the memory that the index takes later.
	leastPercent, leastParsingPercent = 10, 50
)

// collector is the pace of Go's garbage collector.
var collector pace

// A pace gives the heap a fixed amount of room to grow, in place of Go's
// doubling. A small site is then not collected over and over while it is
// parsed, and a large one, which is mostly text that costs nothing to mark,
// does not take twice its size.
type pace struct {
	mu      sync.Mutex
	on      bool
	parsing atomic.Bool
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
	if p.parsing.Load() {
		least = leastParsingPercent
	}
	debug.SetGCPercent(int(max(least, 100*heapRoom/live)))
	return live
}

// follow is told each stage of the first build.
func (p *pace) follow(stage string) {
	parsing := stage != "indexing"
	if !p.on || p.parsing.Load() == parsing || p.parsing.Swap(parsing) == parsing {
		return
	}
	if live := p.set(); !parsing && live*leastParsingPercent/100 > 2*heapRoom {
		debug.FreeOSMemory() // the gaps that parsing leaves are too small for an index's arrays
	}
}
