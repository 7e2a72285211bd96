// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1, roughly in order, and returns when all are done.
func Each(n int, do func(i int)) {
	EachWith(n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) { do(i) })
}

// EachWith is Each with a value that no two running calls share.
func EachWith[State any](n int, newState func() State, do func(state State, i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			state := newState()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(state, i)
			}
		})
	}
	workers.Wait()
}
