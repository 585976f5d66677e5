package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	pacedBacklog   = 1500
	takenPerSecond = 100
	// leastTime is the shortest possible time to deliver the backlog: the first hundred are accepted at once.
	leastTime = (pacedBacklog/takenPerSecond - 1) * time.Second
)

// overloaded is a receiver that accepts a hundred requests a second, and refuses the rest in a given way.
type overloaded struct {
	name string
	// admit returns true once the request has been processed, or false at once if it is refused.
	admit  func() bool
	refuse http.HandlerFunc
}

func refuseWith(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		w.WriteHeader(status)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// eachSecond admits takenPerSecond requests in each wall-clock second.
func eachSecond() func() bool {
	var mu sync.Mutex
	var second int64
	count := 0
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		if now := time.Now().Unix(); now != second {
			second = now
			count = 0
		}
		count++
		return count <= takenPerSecond
	}
}

// workers simulates a pool of count workers, and admits a request only if one is free.
func workers(count int) func() bool {
	busy := make(chan struct{}, count)
	return func() bool {
		select {
		case busy <- struct{}{}:
			time.Sleep(time.Duration(count) * time.Second / takenPerSecond)
			<-busy
			return true
		default:
			return false
		}
	}
}

func (b *bench) pace() error {
	for _, receiver := range []overloaded{
		{"429 with Retry-After: 1", eachSecond(), refuseWith(http.StatusTooManyRequests, "1")},
		{"429 alone", eachSecond(), refuseWith(http.StatusTooManyRequests, "")},
		{"503", eachSecond(), refuseWith(http.StatusServiceUnavailable, "")},
		{"503 while its 5 workers are busy", workers(5), refuseWith(http.StatusServiceUnavailable, "")},
		{"a closed connection while its 5 workers are busy", workers(5), hangUp},
	} {
		if err := b.resumeBacklog(receiver); err != nil {
			return fmt.Errorf("%s: %w", receiver.name, err)
		}
	}
	return nil
}

// resumeBacklog resumes a paused destination whose receiver cannot take the whole backlog at once, and times it.
func (b *bench) resumeBacklog(receiver overloaded) error {
	var refusals atomic.Int64
	limited := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if receiver.admit() {
			b.receiver.ServeHTTP(w, request)
			return
		}
		refusals.Add(1)
		receiver.refuse(w, request)
	}))
	defer limited.Close()
	s, _, err := b.serveOn(sqlite, []string{"--retry-schedule", strings.Repeat("100ms,", 7)})
	if err != nil {
		return err
	}
	defer s.stop()
	ids, err := s.subscribe(b.ctx, "order.*", limited.URL+fastPath)
	if err != nil {
		return err
	}
	destination := "/v1/destinations/" + ids[0]
	if _, err := s.call(b.ctx, http.MethodPost, destination+"/pause", nil); err != nil {
		return err
	}
	if _, err := b.drive(load{events: pacedBacklog, types: []string{"order.created"}}, s); err != nil {
		return err
	}

	tally := b.receiver.expect(pacedBacklog)
	start := time.Now()
	if _, err := s.call(b.ctx, http.MethodPost, destination+"/resume", nil); err != nil {
		return err
	}
	if err := tally.await(b.ctx); err != nil {
		return err
	}
	took := time.Since(start)
	progress("%s: %d refusals in %.1f s", receiver.name, refusals.Load(), took.Seconds())
	b.report("1,500 at 100/s, the rest refused by "+receiver.name, "under 300, and 1.6 times",
		"all arrived after %d refusals, in %.2f times the least time",
		refusals.Load(), took.Seconds()/leastTime.Seconds())
	return nil
}
