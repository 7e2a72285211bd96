package forge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A pace is when the forge may next be asked.
type pace struct {
	// unit is a second, except in tests.
	unit                 time.Duration
	notBefore, lastWrite time.Time
}

const (
	// longestWait holds where the caller sets no deadline.
	longestWait = time.Minute
	// unitsToFinish is what must be left of the call after a wait.
	unitsToFinish = 5
)

// sleep reports false, at once, if too little time would be left afterwards.
func (p *pace) sleep(ctx context.Context, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	if deadline, ok := ctx.Deadline(); d > longestWait || ok && time.Until(deadline) < d+unitsToFinish*p.unit {
		return false
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (p *pace) backOff(ctx context.Context, failures int) bool {
	return p.sleep(ctx, p.unit/2<<failures)
}

// await waits out a rate limit, and keeps writes a second apart, as GitHub asks.
func (p *pace) await(ctx context.Context, method string) error {
	if !p.sleep(ctx, time.Until(p.notBefore)) {
		return p.refusal()
	}
	if method != http.MethodGet {
		p.sleep(ctx, time.Until(p.lastWrite.Add(p.unit)))
		p.lastWrite = time.Now()
	}
	return nil
}

func (p *pace) refusal() *Refusal {
	seconds := max(1, int(math.Ceil(time.Until(p.notBefore).Seconds())))
	return &Refusal{"rate_limited", "The forge's rate limit is reached.",
		fmt.Sprintf("Call again in %d s, after %s. That never opens a second pull request.", seconds, p.notBefore.UTC().Format(time.RFC3339))}
}

// limitedBy notes how long a reply asks to be left alone, and reports whether a rate limit turned the call away.
func (p *pace) limitedBy(r *reply, earlier int) bool {
	header := func(name string) string { return cmp.Or(r.header.Get("X-"+name), r.header.Get(name)) }
	spent := header("RateLimit-Remaining") == "0"
	// Times are on the server's clock, which may differ from ours.
	now, err := http.ParseTime(r.header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	var wait time.Duration
	retryAfter := r.header.Get("Retry-After")
	limited := r.status == http.StatusTooManyRequests ||
		r.status == http.StatusForbidden && (spent || retryAfter != "" || strings.Contains(strings.ToLower(string(r.body)), "rate limit"))
	if seconds, err := strconv.ParseUint(retryAfter, 10, 31); err == nil {
		wait = time.Duration(seconds) * p.unit
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		wait = date.Sub(now)
	} else if reset, err := strconv.ParseInt(header("RateLimit-Reset"), 10, 64); err == nil && limited && spent {
		wait = time.Unix(reset, 0).Sub(now)
	} else if limited {
		wait = 60 * p.unit << earlier
	}
	if limited || r.status == http.StatusServiceUnavailable && wait > 0 {
		p.notBefore = time.Now().Add(max(wait, p.unit<<earlier))
	}
	return limited
}
