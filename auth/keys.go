package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	// fetchInterval is the least time between two fetches, whatever tokens arrive.
	fetchInterval = 5 * time.Second
	// keysFresh bounds how long a withdrawn key works.
	keysFresh = 5 * time.Minute
	// keysUsable bounds how long the last keys work while the issuer is down.
	keysUsable = time.Hour
)

// A keyCache holds an issuer's keys. go-oidc's own fetches for each bad token, and never forgets a key.
type keyCache struct {
	issuer *issuer
	logger *slog.Logger

	mu       sync.Mutex
	known    knownKeys
	ended    time.Time     // of the last fetch
	fetching chan struct{} // closed at the end of the one under way
}

type knownKeys struct {
	keys    []jose.JSONWebKey
	address string
	fetched time.Time
	// failure is that of the last fetch.
	failure error
}

func newKeyCache(issuer *issuer, logger *slog.Logger) *keyCache {
	c := &keyCache{issuer: issuer, logger: logger}
	c.refresh() // so that a mistaken issuer shows in the log at the start
	return c
}

func (c *keyCache) current() knownKeys {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.known
}

// verify returns the payload of a token that one of the issuer's keys signed.
func (c *keyCache) verify(ctx context.Context, signed *jose.JSONWebSignature) ([]byte, error) {
	// An issuer that is known to be down keeps no good token waiting.
	if known := c.current(); time.Since(known.fetched) < keysFresh || known.failure != nil {
		if payload, ok := known.verify(signed); ok {
			if known.failure != nil {
				c.refresh()
			}
			return payload, nil
		}
	}
	if done := c.refresh(); done != nil {
		select {
		case <-done:
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", ErrUnavailable, ctx.Err())
		}
	}
	known := c.current()
	if payload, ok := known.verify(signed); ok {
		return payload, nil
	}
	id := signed.Signatures[0].Protected.KeyID
	if known.failure != nil && !slices.ContainsFunc(known.usable(), func(key jose.JSONWebKey) bool { return key.KeyID == id }) {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, known.failure)
	}
	return nil, errors.New("none of the issuer's keys signed it")
}

func (k knownKeys) usable() []jose.JSONWebKey {
	if time.Since(k.fetched) >= keysUsable {
		return nil
	}
	return k.keys
}

func (k knownKeys) verify(signed *jose.JSONWebSignature) (payload []byte, ok bool) {
	header := signed.Signatures[0].Protected
	for _, key := range k.usable() {
		if (header.KeyID == "" || key.KeyID == header.KeyID) && (key.Algorithm == "" || key.Algorithm == header.Algorithm) {
			if payload, err := signed.Verify(key); err == nil {
				return payload, true
			}
		}
	}
	return nil, false
}

// refresh starts a fetch if one is due. It returns nil if none is under way.
func (c *keyCache) refresh() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fetching == nil && time.Since(c.ended) >= fetchInterval {
		c.fetching = make(chan struct{})
		go c.fetch(c.known)
	}
	return c.fetching
}

// fetch serves every request that waits for it, so it has the context of none.
func (c *keyCache) fetch(known knownKeys) {
	address := known.address
	if known.failure != nil || time.Since(known.fetched) >= keysFresh {
		address = "" // the keys may have moved
	}
	keys, address, err := c.issuer.keys(context.Background(), address)
	if err != nil && known.failure == nil {
		c.logger.Warn("the issuer's keys cannot be fetched", "reason", err.Error())
	} else if err == nil && known.failure != nil {
		c.logger.Info("the issuer answers again")
	}
	if known.failure = err; err == nil {
		known = knownKeys{keys: keys, address: address, fetched: time.Now()}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.fetching)
	c.known, c.ended, c.fetching = known, time.Now(), nil
}
