package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector gives the heap a fixed amount of room to grow, in place of
// Go's doubling. A small site is then not collected over and over while it is
// parsed, and a large one, which is mostly text that costs nothing to mark,
// does not take twice its size. It runs again after each collection.
func paceCollector() {
	const room, smallestHeap, leastPercent = 48 << 20, 4 << 20, 10
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(leastPercent, 100*room/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
