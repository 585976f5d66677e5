package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// withKey gives the installation an owner, and serves it.
func (in *installation) withKey(flags ...string) caller {
	in.t.Helper()
	in.addOwner()
	return caller{in.serve(flags...), in.createKey()}
}

func (c caller) header() http.Header { return http.Header{"Authorization": {"Bearer " + c.key}} }

// reply is an answer to a request that may well fail. Its status is 0 if none came.
type reply struct {
	status     int
	retryAfter string
}

// crowd makes requests from many goroutines, over connections that it keeps.
type crowd struct{ *http.Client }

func newCrowd(t testing.TB) crowd {
	c := crowd{&http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64, ExpectContinueTimeout: deliverytest.Patience},
		Timeout:       deliverytest.Patience,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	t.Cleanup(c.CloseIdleConnections)
	return c
}

func (c crowd) post(address string, header http.Header, body io.Reader) reply {
	request, err := http.NewRequest(http.MethodPost, address, body)
	if err != nil {
		panic(err)
	}
	request.Header = header
	response, err := c.Do(request)
	if err != nil {
		return reply{}
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // the status line is the acknowledgement
	return reply{response.StatusCode, response.Header.Get("Retry-After")}
}

// flood makes total requests, atOnce at a time, and counts their replies.
func flood(total, atOnce int, request func(i int) reply) map[reply]int {
	var (
		group   sync.WaitGroup
		next    atomic.Int64
		mu      sync.Mutex
		replies = map[reply]int{}
	)
	for range atOnce {
		group.Go(func() {
			for i := int(next.Add(1)); i <= total; i = int(next.Add(1)) {
				got := request(i)
				mu.Lock()
				replies[got]++
				mu.Unlock()
			}
		})
	}
	group.Wait()
	return replies
}

// ledger publishes events under ids of its own, and remembers what each was answered.
type ledger struct {
	crowd
	last         atomic.Int64
	acknowledged atomic.Int64
	statuses     sync.Map
}

func newLedger(t testing.TB) *ledger { return &ledger{crowd: newCrowd(t)} }

func (l *ledger) publish(to caller) reply {
	id := fmt.Sprintf("evt_%x", l.last.Add(1))
	got := l.post(to.url+"/v1/events", to.header(), strings.NewReader(`{"id":"`+id+`",`+orderEvent[1:]))
	l.statuses.Store(id, got.status)
	if got.status == http.StatusCreated {
		l.acknowledged.Add(1)
	}
	return got
}

func (l *ledger) publishAll(to caller, n int) {
	to.t.Helper()
	deliverytest.Equal(to.t, "replies",
		flood(n, 32, func(int) reply { return l.publish(to) }), map[reply]int{{status: http.StatusCreated}: n})
}

// settle waits until nothing is left to send, and checks that every acknowledged
// event arrived and no refused one did. One that got no answer may do either.
func (l *ledger) settle(api caller, receiver *deliverytest.Receiver) (repeats int) {
	api.t.Helper()
	eventually(api.t, "the queue to empty", func() bool {
		return len(api.get("/v1/deliveries?status=pending&limit=1").list("data")) == 0
	})
	requests := receiver.Requests()
	arrived := map[string]bool{}
	for _, request := range requests {
		arrived[request.EventID()] = true
	}
	for id, status := range l.statuses.Range {
		if status != 0 && arrived[id.(string)] != (status == http.StatusCreated) {
			api.t.Errorf("%s was answered %d; arrived: %t", id, status, arrived[id.(string)])
		}
	}
	repeats = len(requests) - len(arrived)
	api.t.Logf("%d published, %d acknowledged, %d arrived, %d repeats", l.last.Load(), l.acknowledged.Load(),
		len(arrived), repeats)
	return repeats
}

// dial opens a connection to the server and writes the start of a request.
func (s running) dial(start string) net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(deliverytest.Patience)))
	_, err = io.WriteString(conn, start)
	must(s.t, err)
	return conn
}

// stall begins to publish, and returns once the server is waiting for the body.
func (c caller) stall(size int) net.Conn {
	c.t.Helper()
	conn := c.dial(fmt.Sprintf("POST /v1/events HTTP/1.1\r\nHost: arauto\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", c.key, size))
	line, err := bufio.NewReader(conn).ReadString('\n')
	must(c.t, err)
	if !strings.Contains(line, "100 Continue") {
		c.t.Fatalf("the server answered %q", line)
	}
	return conn
}

func (s running) health() int {
	s.t.Helper()
	status, _ := exchange(s.t, http.MethodGet, s.url+"/healthz", "", http.Header{})
	return status
}

func (p *process) awaitLog(text string) {
	p.t.Helper()
	eventually(p.t, text+" in the log", func() bool { return strings.Contains(p.stderr.String(), text) })
}
