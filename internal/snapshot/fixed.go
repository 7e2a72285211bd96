package snapshot

// Fixed returns a Live that always has the same snapshot.
func Fixed(s *Snapshot) *Live {
	l := &Live{ready: make(chan struct{}), stop: func() {}}
	l.current.Store(s)
	close(l.ready)
	return l
}
