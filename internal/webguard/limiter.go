package webguard

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"
)

const (
	defaultRate = "50/s"
	// A client may save up this long, so that a crawler fetches a site in one go.
	burstTime  = 20 * time.Second
	maxClients = 50_000
)

// A Limiter gives each client a rate. It remembers those that it saw last, so its memory is bounded.
type Limiter struct {
	rate  rate.Limit
	burst int

	mu      sync.Mutex
	buckets *simplelru.LRU[Client, *rate.Limiter]
}

// NewLimiter allows each client count requests in a period, and burst at once.
func NewLimiter(count int, period time.Duration, burst int) *Limiter {
	buckets, _ := simplelru.NewLRU[Client, *rate.Limiter](maxClients, nil) // it fails only for a size below 1
	return &Limiter{rate: rate.Limit(float64(count) / period.Seconds()), burst: burst, buckets: buckets}
}

// Take counts a request and returns 0, or returns how long the client must wait. A refusal costs it nothing.
func (l *Limiter) Take(client Client) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket, known := l.buckets.Get(client)
	if !known {
		bucket = rate.NewLimiter(l.rate, l.burst)
		l.buckets.Add(client, bucket)
	}
	now := time.Now()
	if bucket.AllowN(now, 1) {
		return 0
	}
	return max(time.Duration((1-bucket.TokensAt(now))/float64(l.rate)*float64(time.Second)), 1)
}

var periods = map[string]time.Duration{"s": time.Second, "m": time.Minute, "min": time.Minute, "h": time.Hour}

// LimiterOf reads a rate as in Options.Rate. It returns nil for no limit.
func LimiterOf(given string, leastBurst int) (*Limiter, error) {
	setting := cmp.Or(strings.ToLower(strings.ReplaceAll(given, " ", "")), defaultRate)
	if setting == "off" {
		return nil, nil
	}
	number, unit, _ := strings.Cut(setting, "/")
	count, err := strconv.ParseUint(number, 10, 24)
	period := periods[unit]
	if err != nil || count == 0 || period == 0 {
		return nil, fmt.Errorf("%q is not a rate; give one such as 50/s, 600/m or 1000/h, or off", given)
	}
	return NewLimiter(int(count), period, max(leastBurst, int(count)*max(1, int(burstTime/period)))), nil
}
