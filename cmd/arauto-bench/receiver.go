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
	"sync/atomic"
	"time"
)

// The receiver's paths. What arrives at hangingPath is never answered, and not counted.
const (
	fastPath    = "/fast"
	slowPath    = "/slow"
	flakyPath   = "/flaky"
	hangingPath = "/hanging"
)

const slowAnswer = 100 * time.Millisecond

// receiver plays every destination, over HTTP and over HTTPS.
type receiver struct {
	plain  *httptest.Server
	secure *httptest.Server
	// tally belongs to the load that is running.
	tally atomic.Pointer[tally]
}

// startReceiver starts both servers, and writes the certificate of the HTTPS one to rootsPath.
func startReceiver(rootsPath string) (*receiver, error) {
	r := &receiver{}
	r.plain = httptest.NewServer(r)
	r.secure = httptest.NewUnstartedServer(r)
	r.secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.secure.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.secure.Certificate().Raw})
	return r, os.WriteFile(rootsPath, certificate, 0o600)
}

func (r *receiver) close() {
	r.plain.Close()
	r.secure.Close()
}

// expect begins a new tally, which all later arrivals go to.
func (r *receiver) expect(arrivals int) *tally {
	t := newTally(arrivals)
	r.tally.Store(t)
	return t
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	delay := time.Since(publishedAt(body))
	switch request.URL.Path {
	case hangingPath:
		<-request.Context().Done()
		return
	case slowPath:
		time.Sleep(slowAnswer)
	case flakyPath:
		answerFlakily(w, body)
	}
	r.tally.Load().add(delay)
}

// publishedAt reads the stamp that load.body wrote. Searching for it spares the
// receiver, which shares its cores with the server, the parsing of JSON.
func publishedAt(body []byte) time.Time {
	_, rest, _ := bytes.Cut(body, []byte(sentField))
	digits := rest[:min(len(rest), sentDigits)]
	nanoseconds, _ := strconv.ParseInt(string(digits), 10, 64)
	return began.Add(time.Duration(nanoseconds))
}

func answerFlakily(w http.ResponseWriter, body []byte) {
	switch {
	case bytes.Contains(body, []byte(refusedMark)):
		http.Error(w, "out of order", http.StatusInternalServerError)
	case bytes.Contains(body, []byte(putOffMark)):
		w.Header().Set("Retry-After", "86400")
		http.Error(w, "come back tomorrow", http.StatusServiceUnavailable)
	}
}
