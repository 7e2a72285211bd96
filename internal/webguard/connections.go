package webguard

import (
	"container/list"
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// connections bounds those of a server. At the bound it closes the one that has
// stalled longest, where refusing the newest would let slow clients shut all others out.
type connections struct {
	limit int

	mu     sync.Mutex
	order  list.List // of *connection, by when a request last began or ended
	places map[net.Conn]*list.Element
}

type connection struct {
	net.Conn
	working atomic.Bool // while its request holds a place
}

type connectionKey struct{}

func connectionOf(ctx context.Context) *connection {
	c, _ := ctx.Value(connectionKey{}).(*connection)
	return c
}

func (cs *connections) opened(ctx context.Context, conn net.Conn) context.Context {
	c := &connection{Conn: conn}
	if stalled := cs.add(c); stalled != nil {
		stalled.Close()
	}
	return context.WithValue(ctx, connectionKey{}, c)
}

// add returns the connection that must go for it, if one must.
func (cs *connections) add(c *connection) net.Conn {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.places[c.Conn] = cs.order.PushBack(c)
	for place := cs.order.Front(); len(cs.places) > cs.limit; place = place.Next() {
		if oldest, _ := place.Value.(*connection); !oldest.working.Load() {
			cs.order.Remove(place)
			delete(cs.places, oldest.Conn)
			return oldest.Conn
		}
	}
	return nil
}

func (cs *connections) changed(conn net.Conn, state http.ConnState) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	switch place := cs.places[conn]; {
	case place == nil:
	case state == http.StateClosed || state == http.StateHijacked:
		cs.order.Remove(place)
		delete(cs.places, conn)
	default:
		cs.order.MoveToBack(place)
	}
}
