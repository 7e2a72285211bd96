package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/docent-mcp/docent/internal/fixture"
)

var loadTime = flag.Duration("load", 5*time.Second, "how long TestLoad runs")

const (
	goodClients  = 4
	goodInterval = 20 * time.Millisecond
	slowSenders  = 100 // of each kind, and more than the cap on concurrent work
	slowReaders  = 4
)

// A load is clients of one replica, which stop when its context ends.
type load struct {
	*replica
	ctx       context.Context
	clients   sync.WaitGroup
	addresses atomic.Int64
	cutOff    atomic.Int64

	mu        sync.Mutex
	latencies []time.Duration
	builds    map[string]string // by stamp
}

func TestLoad(t *testing.T) {
	dir := stampedSite(t)
	ctx, stop := context.WithCancel(t.Context())
	l := &load{replica: startReplica(t, dir, "--trusted-proxy", "127.0.0.1", "--rate", "60/m"), ctx: ctx, builds: map[string]string{}}
	defer l.clients.Wait()
	defer stop()
	idle := l.metrics()["go_goroutines"]

	edits := 0
	l.every(time.Second, func() {
		edits++
		draft := filepath.Join(dir, ".stamp")
		if err := os.WriteFile(draft, []byte(stampText(edits)), 0o600); err != nil {
			t.Error(err)
		} else if err := os.Rename(draft, filepath.Join(dir, "stamp.md")); err != nil {
			t.Error(err)
		}
	})
	l.startGoodClients()
	l.startBadClients()

	var heap, goroutines, resident []float64
	for end := time.Now().Add(*loadTime); time.Now().Before(end) && !t.Failed(); {
		time.Sleep(min(*loadTime/20, time.Second))
		m := l.metrics()
		heap, goroutines = append(heap, m["go_memstats_next_gc_bytes"]/2e6), append(goroutines, m["go_goroutines"])
		resident = append(resident, m["process_resident_memory_bytes"]/1e6)
	}
	stop()
	if l.clients.Wait(); t.Failed() {
		return
	}
	exchanger.CloseIdleConnections()
	fixture.Eventually(t, "the clients' goroutines end", func() bool { return l.metrics()["go_goroutines"] <= idle+5 })

	for name, series := range map[string]struct {
		samples []float64
		slack   float64
	}{"live heap, MB": {heap, 4}, "goroutines": {goroutines, 0}, "resident memory, MB": {resident, 100}} {
		early, late := quarterMedian(series.samples, 1), quarterMedian(series.samples, 3)
		t.Logf("%s: %.1f in the second quarter, %.1f in the last", name, early, late)
		if late > early*1.2+series.slack {
			t.Errorf("%s is not level", name)
		}
	}
	m := l.metrics()
	reloads, oversized, limited := m[`docent_reloads_total{outcome="ok"}`], m[`docent_http_refusals_total{reason="too_large"}`], m[`docent_http_refusals_total{reason="rate"}`]
	slices.Sort(l.latencies)
	t.Logf("%d good requests, median %s, 99th percentile %s; %d edits, %.0f reloads, %d snapshots seen; %.0f oversized, %.0f over the rate, %d slow clients cut off",
		len(l.latencies), l.latencies[len(l.latencies)/2], l.latencies[len(l.latencies)*99/100], edits, reloads, len(l.builds), oversized, limited, l.cutOff.Load())
	if len(l.builds) <= edits/2 || int(reloads) < len(l.builds)-1 || oversized == 0 || limited == 0 || slices.Max(goroutines) < 2*slowSenders {
		t.Error("the load was not what it should be")
	}
	if *loadTime > time.Minute && l.cutOff.Load() < 2*slowSenders {
		t.Error("slow clients kept their connections")
	}
}

func quarterMedian(samples []float64, quarter int) float64 {
	part := slices.Sorted(slices.Values(samples[len(samples)*quarter/4 : max(len(samples)*(quarter+1)/4, len(samples)*quarter/4+1)]))
	return part[len(part)/2]
}

func (l *load) every(interval time.Duration, act func()) {
	l.clients.Go(func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				act()
			case <-l.ctx.Done():
				return
			}
		}
	})
}

// someone is one of 2,000 clients behind the proxy, none of whom exceeds the rate.
func (l *load) someone() string {
	return fmt.Sprintf("X-Forwarded-For: 2001:db8:%x::1", l.addresses.Add(1)%2000)
}

var (
	stampInReply = regexp.MustCompile(`stamp\d+x`)
	buildInReply = regexp.MustCompile(`"buildHash":"(\w+)"`)
)

func (l *load) startGoodClients() {
	calls := []string{
		toolCallBody("search_docs", `{"query":"glaze batch"}`), toolCallBody("get_context", `{"query":"glaze batch"}`),
		toolCallBody("get_sections", `{"ids":["/p1/#page-1","/p20/#page-20","/p39/#page-39"]}`),
	}
	for n := range goodClients {
		l.every(goodInterval, func() {
			n++
			started := time.Now()
			answer := exchange("http://"+l.address+"/mcp", calls[n%len(calls)], l.someone())
			l.judge(answer, time.Since(started))
		})
	}
	l.every(goodInterval, func() {
		started := time.Now()
		answer := exchange("http://"+l.address+"/llms-full.txt", "", l.someone())
		answer.body += fmt.Sprintf(`"buildHash":%q`, answer.header.Get("Docent-Build-Hash"))
		l.judge(answer, time.Since(started))
	})
}

// judge wants several pages with one stamp, and that stamp always with the same buildHash.
func (l *load) judge(answer exchanged, took time.Duration) {
	stamps, build := stampInReply.FindAllString(answer.body, -1), buildInReply.FindStringSubmatch(answer.body)
	if answer.status != http.StatusOK || len(stamps) < 3 || build == nil {
		l.t.Errorf("a good request failed: %+v", answer)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if known, seen := l.builds[stamps[0]]; len(slices.Compact(stamps)) > 1 || seen && known != build[1] {
		l.t.Errorf("a reply mixes snapshots: %s", answer.body)
	}
	l.builds[stamps[0]], l.latencies = build[1], append(l.latencies, took)
}

func (l *load) startBadClients() {
	url, oversized := "http://"+l.address+"/mcp", strings.Repeat(" ", 100<<10)+"{}"
	l.every(100*time.Millisecond, func() {
		if answer := exchange(url, oversized, l.someone()); answer.status != http.StatusRequestEntityTooLarge {
			l.t.Errorf("an oversized body got %+v", answer)
		}
	})
	l.every(20*time.Millisecond, func() { exchange(url, "", "X-Forwarded-For: 192.0.2.1") })

	head := func(length int) string {
		return fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAccept: */*\r\n%s\r\nContent-Length: %d\r\n\r\n", l.someone(), length)
	}
	drip := func() string { return " " }
	for range slowSenders {
		l.neverRead(func() string { return "POST /mcp HTTP/1.1\r\nHost: localhost\r\nUser-Agent: slow" }, drip, time.Second)
		l.neverRead(func() string { return head(60_000) }, drip, time.Second)
	}
	read := toolCallBody("read_page", `{"url":"/long/"}`)
	ask := func() string { return head(len(read)) + read }
	for range slowReaders {
		l.neverRead(ask, ask, 20*time.Millisecond)
	}
}

// neverRead writes to a connection until the server closes it, then starts again.
func (l *load) neverRead(first, next func() string, pause time.Duration) {
	l.clients.Go(func() {
		for l.ctx.Err() == nil {
			conn, err := net.Dial("tcp", l.address)
			if err != nil {
				l.t.Error(err)
				return
			}
			keep := context.AfterFunc(l.ctx, func() { conn.Close() })
			for _, err = io.WriteString(conn, first()); err == nil; _, err = io.WriteString(conn, next()) {
				time.Sleep(pause)
			}
			if conn.Close(); keep() {
				l.cutOff.Add(1)
			}
		}
	})
}
