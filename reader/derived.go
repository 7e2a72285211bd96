package reader

import (
	"sync"

	"github.com/docent-mcp/docent/internal/snapshot"
)

// A derivation makes something of an edition when a call first needs it, and
// keeps that for as long as the edition's snapshot is served.
type derivation[T any] struct {
	make func(view, *snapshot.Edition) T
}

type derivationKey struct {
	derivation any
	edition    *snapshot.Edition
}

// derived holds what has been made of one snapshot.
type derived struct {
	snapshot *snapshot.Snapshot
	values   sync.Map
}

func (d *derivation[T]) of(v view, e *snapshot.Edition) T {
	key := derivationKey{d, e}
	value, known := v.derived.values.Load(key)
	if !known {
		value, _ = v.derived.values.LoadOrStore(key, sync.OnceValue(func() T { return d.make(v, e) }))
	}
	return value.(func() T)() //nolint:forcetypeassert // the key has the derivation
}

func (s *Server) derivedOf(snap *snapshot.Snapshot) *derived {
	if known := s.derived.Load(); known != nil && known.snapshot == snap {
		return known
	}
	return &derived{snapshot: snap} // it is being replaced this instant
}
