package snapshot

import (
	"sync"
)

// A memo keeps the results of a function of a string.
type memo[T any] struct{ known sync.Map }

func (m *memo[T]) get(key string, compute func() T) T {
	value, ok := m.known.Load(key)
	if !ok {
		value, _ = m.known.LoadOrStore(key, compute())
	}
	return value.(T) //nolint:forcetypeassert // it holds nothing else
}
