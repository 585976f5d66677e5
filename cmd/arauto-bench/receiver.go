package main

import (
	"bytes"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// The receiver's paths. Only the first three are counted.
const (
	fastPath    = "/fast"
	slowPath    = "/slow"
	flakyPath   = "/flaky"
	hangingPath = "/hanging"
)

const slowAnswer = 100 * time.Millisecond

// receiver plays every destination, over HTTP and over HTTPS.
type receiver struct {
	plain, secure *httptest.Server
	tally         atomic.Pointer[tally]
}

// tally counts arrivals up to a number.
type tally struct {
	mu       sync.Mutex
	wanted   int
	delaysMS []float64
	complete chan struct{}
}

func startReceiver(rootsPath string) (*receiver, error) {
	r := &receiver{}
	r.plain, r.secure = httptest.NewServer(r), httptest.NewUnstartedServer(r)
	r.secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.secure.StartTLS()
	return r, os.WriteFile(rootsPath, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.secure.Certificate().Raw}), 0o600)
}

func (r *receiver) close() {
	r.plain.Close()
	r.secure.Close()
}

func (r *receiver) expect(arrivals int) *tally {
	t := &tally{wanted: arrivals, delaysMS: make([]float64, 0, arrivals), complete: make(chan struct{})}
	r.tally.Store(t)
	return t
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	_, stamp, _ := bytes.Cut(body, []byte(sentField))
	sent, _ := strconv.ParseInt(string(stamp[:min(len(stamp), sentDigits)]), 10, 64) // the publisher wrote it
	delay := time.Since(began) - time.Duration(sent)
	switch request.URL.Path {
	case hangingPath:
		<-request.Context().Done()
		return
	case slowPath:
		time.Sleep(slowAnswer)
	case flakyPath:
		if bytes.Contains(body, []byte(refusedMark)) {
			http.Error(w, "out of order", http.StatusInternalServerError)
		} else if bytes.Contains(body, []byte(putOffMark)) {
			w.Header().Set("Retry-After", "86400")
			http.Error(w, "come back tomorrow", http.StatusServiceUnavailable)
		}
	}
	t := r.tally.Load()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.delaysMS = append(t.delaysMS, delay.Seconds()*1000); len(t.delaysMS) == t.wanted {
		close(t.complete)
	}
}

func (t *tally) arrived() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.delaysMS)
}
