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

// The receiver's paths. Requests to the last four are not counted, and neither are imported events.
const (
	fastPath      = "/fast"
	slowPath      = "/slow"
	cdnPath       = "/cdn"
	flakyPath     = "/flaky"
	pickyPath     = "/picky"
	hangingPath   = "/hanging"
	sluggishPath  = "/sluggish"
	uncountedPath = "/uncounted"
	outagePath    = "/outage"
)

const (
	slowAnswer     = 100 * time.Millisecond
	sluggishAnswer = 3 * time.Second
)

// receiver is the server behind every destination, over HTTP and over HTTPS.
type receiver struct {
	plain  *httptest.Server
	secure *httptest.Server
	// other is for a second workspace, so that the two workspaces share no connections.
	other *httptest.Server
	// ofShops has an HTTPS server for each shop of the real work, so that no two share a connection.
	ofShops []*httptest.Server
	// tally belongs to the load that is running.
	tally atomic.Pointer[tally]
	// While isDown, requests to outagePath get 500. outageRequests counts them all.
	isDown         atomic.Bool
	outageRequests atomic.Int64
}

// startReceiver starts the servers, and writes the certificate of the HTTPS ones to rootsPath.
func startReceiver(rootsPath string) (*receiver, error) {
	r := &receiver{}
	r.plain = httptest.NewServer(r)
	r.other = httptest.NewServer(r)
	r.secure = r.startHTTPS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.secure.Certificate().Raw})
	return r, os.WriteFile(rootsPath, certificate, 0o600)
}

// startHTTPS starts a server. All have the same certificate.
func (r *receiver) startHTTPS() *httptest.Server {
	server := httptest.NewUnstartedServer(r)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	return server
}

// shopAddresses starts the shops' servers when it is first called.
func (r *receiver) shopAddresses() []string {
	for len(r.ofShops) < realShops {
		r.ofShops = append(r.ofShops, r.startHTTPS())
	}
	addresses := make([]string, len(r.ofShops))
	for shop, server := range r.ofShops {
		addresses[shop] = server.URL + cdnPath
	}
	return addresses
}

func (r *receiver) close() {
	r.plain.Close()
	r.other.Close()
	r.secure.Close()
	for _, server := range r.ofShops {
		server.Close()
	}
}

// expect starts a new tally, which counts all later deliveries.
func (r *receiver) expect(arrivals int) *tally {
	t := newTally(arrivals)
	r.tally.Store(t)
	return t
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if path := request.URL.Path; path == hangingPath || path == sluggishPath || path == uncountedPath {
		respondUncounted(request)
		return
	}
	if request.URL.Path == outagePath {
		if r.isDown.Load() {
			w.WriteHeader(http.StatusInternalServerError)
		}
		r.outageRequests.Add(1)
		return
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	delay := time.Since(publishedAt(body))
	switch request.URL.Path {
	case cdnPath:
		respondLikeCDN(w)
	case slowPath:
		time.Sleep(slowAnswer)
		if bytes.Contains(body, []byte(importedMark)) {
			return
		}
	case pickyPath:
		if bytes.Contains(body, []byte(importedMark)) {
			http.Error(w, "no such order", http.StatusUnprocessableEntity)
			return
		}
	case flakyPath:
		if bytes.Contains(body, []byte(refusedMark)) {
			http.Error(w, "no such order", http.StatusUnprocessableEntity)
		}
	}
	r.tally.Load().add(delay)
}

// publishedAt reads the timestamp that load.body wrote. It searches the bytes to avoid parsing JSON, because the
// receiver shares its cores with the server.
func publishedAt(body []byte) time.Time {
	_, rest, _ := bytes.Cut(body, []byte(sentField))
	digits := rest[:min(len(rest), sentDigits)]
	nanoseconds, _ := strconv.ParseInt(string(digits), 10, 64)
	return began.Add(time.Duration(nanoseconds))
}

func respondUncounted(request *http.Request) {
	_, _ = io.Copy(io.Discard, request.Body) // net/http notices a disconnect only once the body is read.
	switch request.URL.Path {
	case hangingPath:
		<-request.Context().Done()
	case sluggishPath:
		time.Sleep(sluggishAnswer)
	}
}
