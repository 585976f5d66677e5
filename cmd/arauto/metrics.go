package main

import (
	"context"
	"net/http"
	"net/http/pprof"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// metrics is what --metrics-addr serves. No label names a workspace or a
// destination, so the number of series is fixed.
type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	attempts *prometheus.CounterVec
	duration prometheus.Histogram
	latency  prometheus.Histogram
}

// outcomes labels an attempt by its delivery's next status.
var outcomes = map[model.Status]string{model.Succeeded: "succeeded", model.Pending: "retrying", model.Failed: "failed"}

func newMetrics(s *store.Store) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		queueCollector{s},
	)
	registered := promauto.With(registry)
	m := &metrics{registry: registry}
	m.requests = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "arauto_http_requests_total",
		Help: "Requests answered.",
	}, []string{"route", "status"})
	m.attempts = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "arauto_attempts_total",
		Help: "Attempts: succeeded, failed and retrying, or failed as the last of a cycle.",
	}, []string{"outcome"})
	m.duration = registered.NewHistogram(prometheus.HistogramOpts{
		Name:    "arauto_attempt_duration_seconds",
		Help:    "How long attempts took.",
		Buckets: prometheus.ExponentialBuckets(0.002, 3, 9),
	})
	m.latency = registered.NewHistogram(prometheus.HistogramOpts{
		Name:    "arauto_delivery_latency_seconds",
		Help:    "From receiving an event to the start of its first attempt.",
		Buckets: prometheus.ExponentialBuckets(0.001, 4, 11),
	})
	for _, outcome := range outcomes {
		m.attempts.WithLabelValues(outcome) // This makes each series start at zero.
	}
	return m
}

func (m *metrics) observeRequest(route string, status int) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
}

func (m *metrics) observeAttempt(r model.Result) {
	m.attempts.WithLabelValues(outcomes[r.Next]).Inc()
	m.duration.Observe(float64(r.Attempt.DurationMS) / 1000)
	isFirstOfLiveEvent := r.Claim.Cycle == 1 && r.Claim.Index == 1 && !r.Claim.Priority.IsBackground()
	if isFirstOfLiveEvent {
		m.latency.Observe(float64(r.Attempt.StartedAt-r.Claim.ReceivedAt) / 1000)
	}
}

// handler serves /metrics and profiles. It omits pprof's index and cmdline, which would show the flags' secrets.
func (m *metrics) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorHandling:       promhttp.ContinueOnError,
		MaxRequestsInFlight: 2,
	}))
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.Handle("GET /debug/pprof/heap", pprof.Handler("heap"))
	return mux
}

// queueCollector asks the database at each scrape, so every node reports the whole queue.
type queueCollector struct{ store *store.Store }

var (
	backlogSize = prometheus.NewDesc("arauto_backlog_deliveries",
		"Deliveries that are not finished.", []string{"status"}, nil)
	backlogAge = prometheus.NewDesc("arauto_oldest_due_delivery_age_seconds",
		"How long the oldest due delivery has waited; 0 if none is due.", nil, nil)
)

func (queueCollector) Describe(out chan<- *prometheus.Desc) {
	out <- backlogSize
	out <- backlogAge
}

func (c queueCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	totals, err := c.store.QueueTotals(ctx)
	if err != nil {
		out <- prometheus.NewInvalidMetric(backlogSize, err)
		return
	}
	var age time.Duration
	if totals.OldestDue.IsSet() {
		age = max(0, time.Since(totals.OldestDue.Time()))
	}
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	gauge(backlogSize, float64(totals.Pending), string(model.Pending))
	gauge(backlogSize, float64(totals.Held), string(model.Held))
	gauge(backlogAge, age.Seconds())
}
