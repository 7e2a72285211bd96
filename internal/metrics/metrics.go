// Package metrics counts what a server does, for Prometheus.
package metrics

import (
	"net/http"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics are those of one process. They are a webguard.Observer, and serve themselves.
type Metrics struct {
	http.Handler
	requests, refusals, calls, reloads *prometheus.CounterVec
	requestTime, callTime              *prometheus.HistogramVec
	// pages has no labels. As a vector, it is absent from a server that loads no snapshot.
	pages  *prometheus.GaugeVec
	loaded atomic.Bool
}

var seconds = []float64{.0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 5, 30}

// New starts every count at zero.
func New(release string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return add.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help, label string) *prometheus.HistogramVec {
		return add.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: seconds}, []string{label})
	}
	gauge("docent_build_info", "Always 1; the labels name the binary.", "version", "goversion").WithLabelValues(release, runtime.Version()).Set(1)
	return &Metrics{
		Handler:     promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 8}),
		requests:    counter("docent_http_requests_total", "HTTP requests that were answered.", "route", "status"),
		requestTime: histogram("docent_http_request_duration_seconds", "Time from a request's headers to the end of its answer.", "route"),
		refusals:    counter("docent_http_refusals_total", "Requests that a guard refused.", "reason"),
		calls:       counter("docent_tool_calls_total", "Tool calls, by ok or the failure's code.", "tool", "outcome"),
		callTime:    histogram("docent_tool_call_duration_seconds", "Time spent in a tool.", "tool"),
		reloads:     counter("docent_reloads_total", "Attempts to serve changed docs.", "outcome"),
		pages:       gauge("docent_pages", "Pages that are served."),
	}
}

// Request counts an HTTP request.
func (m *Metrics) Request(route string, status int, refusal string, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestTime.WithLabelValues(route).Observe(took.Seconds())
	if refusal != "" {
		m.refusals.WithLabelValues(refusal).Inc()
	}
}

// ToolCall counts a call of a tool.
func (m *Metrics) ToolCall(tool, outcome string, took time.Duration) {
	m.calls.WithLabelValues(tool, outcome).Inc()
	m.callTime.WithLabelValues(tool).Observe(took.Seconds())
}

// Load counts a snapshot, or a failure to make one. The first snapshot is no reload.
func (m *Metrics) Load(pages int, err error) {
	// Both exist from the start, so that the first failure shows as an increase.
	ok, failed := m.reloads.WithLabelValues("ok"), m.reloads.WithLabelValues("failed")
	if err != nil {
		failed.Inc()
		return
	}
	if m.pages.WithLabelValues().Set(float64(pages)); m.loaded.Swap(true) {
		ok.Inc()
	}
}
