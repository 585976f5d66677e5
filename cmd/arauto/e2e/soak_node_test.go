package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
)

const soakToken = "a-platform-token-that-is-only-for-the-soak"

// soakNode is one life of the server.
type soakNode struct {
	harness.Server
	client    *http.Client
	startedAt time.Time
	// dialling keeps requests away from the port of a node that has been killed.
	dialling sync.RWMutex
	killedAt time.Time
}

// startNode starts one that retries at once, and takes any run of failures for an outage.
func (s *soak) startNode() {
	server := s.Serve("--log-level", "error", "--platform-token", soakToken, "--secret-key", s.secretKey,
		"--retry-schedule", "1ms", "--alert-after", "1ms", "--attempt-timeout", "5s")
	n := &soakNode{Server: server, startedAt: time.Now()}
	n.client = &http.Client{
		Transport: &http.Transport{DialContext: n.dial, MaxIdleConnsPerHost: publishers},
		Timeout:   deliverytest.WaitTimeout,
	}
	s.node = n
}

func (n *soakNode) dial(ctx context.Context, network, address string) (net.Conn, error) {
	n.dialling.RLock()
	defer n.dialling.RUnlock()
	if !n.killedAt.IsZero() {
		return nil, errors.New("the node was killed")
	}
	return (&net.Dialer{}).DialContext(ctx, network, address)
}

func (s *soak) killNode() {
	n := s.node
	if n.HasExited() {
		s.T.Fatal("the node ended by itself")
	}
	n.dialling.Lock()
	n.killedAt = time.Now()
	n.Kill()
	n.dialling.Unlock()
	n.expectNoErrorInLog()
	s.kills++
}

func (n *soakNode) stop() {
	n.client.CloseIdleConnections()
	n.Stop()
}

func (n *soakNode) expectNoErrorInLog() {
	if log := n.Stderr.String(); strings.Contains(log, "level=ERROR") {
		n.T.Errorf("a node logged %s", log)
	}
}

// soakRequest is a GET unless it says otherwise.
type soakRequest struct{ method, path, body, idempotencyKey string }

// soakAnswer has a status of 0 if none came.
type soakAnswer struct {
	status int
	body   harness.Object
	// eventIDs are those of the events that the answer acknowledges.
	eventIDs []string
}

func (n *soakNode) send(workspace string, r soakRequest) soakAnswer {
	request, err := http.NewRequest(cmp.Or(r.method, http.MethodGet), n.URL+r.path, strings.NewReader(r.body))
	if err != nil {
		panic(err)
	}
	request.Header.Set("Authorization", "Bearer "+soakToken)
	if !strings.HasPrefix(r.path, "/v1/workspaces") {
		request.Header.Set("X-Hubfy-Workspace-Id", workspace)
	}
	if r.idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", r.idempotencyKey)
	}
	response, err := n.client.Do(request)
	if err != nil {
		return soakAnswer{}
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	answer := soakAnswer{status: response.StatusCode}
	if err != nil || json.Unmarshal(content, &answer.body) != nil {
		return soakAnswer{}
	}
	switch r.path {
	case "/v1/events":
		answer.eventIDs = []string{answer.body.Text("id")}
	case "/v1/events/batch":
		for _, event := range answer.body.List("data") {
			answer.eventIDs = append(answer.eventIDs, event.Text("id"))
		}
	default:
		answer.eventIDs = response.Header.Values(signature.EventIDHeader)
	}
	return answer
}

// shop is a workspace with one destination.
type shop struct {
	*soak
	name        string
	id          string
	destination string
	inbox       *inbox
	// acknowledged are the events that must arrive. Unanswered counts the requests that may each have made one more.
	acknowledged []string
	unanswered   int
	isDeleted    bool
	// expectErased is set once something of the shop is erased.
	expectErased func()
}

func (s *soak) newShop() *shop {
	sh := &shop{soak: s, name: fmt.Sprint("shop_", len(s.shops))}
	s.shops = append(s.shops, sh)
	body := fmt.Sprintf(`{"external_id":%q,"name":%[1]q}`, sh.name)
	sh.id = sh.call(http.StatusCreated, post("/v1/workspaces", body)).Text("id")
	return sh
}

func post(path, body string) soakRequest {
	return soakRequest{method: http.MethodPost, path: path, body: body}
}

func (sh *shop) send(request soakRequest) soakAnswer { return sh.node.send(sh.name, request) }

func (sh *shop) expect(wantStatus int, request soakRequest) soakAnswer {
	sh.T.Helper()
	answer := sh.send(request)
	if answer.status != wantStatus {
		sh.T.Fatalf("in %s, %s %s answered %d, want %d: %.300v",
			sh.name, request.method, request.path, answer.status, wantStatus, fmt.Sprint(answer.body))
	}
	return answer
}

func (sh *shop) call(wantStatus int, request soakRequest) harness.Object {
	sh.T.Helper()
	return sh.expect(wantStatus, request).body
}

// subscribe takes further fields of the destination, each with a comma before it.
func (sh *shop) subscribe(fields string) *shop {
	body := fmt.Sprintf(`{"url":"%s/%s","event_types":["*"],"headers":{"X-Shop":%[2]q}%[3]s}`,
		sh.receiver.URL, sh.name, fields)
	created := sh.call(http.StatusCreated, post("/v1/destinations", body))
	sh.destination = "/v1/destinations/" + created.Text("id")
	sh.inbox = &inbox{secret: created.Text("secret"), accepted: map[string]bool{}}
	sh.receiver.inboxes.Store("/"+sh.name, sh.inbox)
	return sh
}

func orderCreated(order, note string) soakRequest {
	return post("/v1/events",
		fmt.Sprintf(`{"type":"order.created","data":{"object":{"id":%q,"note":%q}}}`, order, note))
}

func batchOf(count int, event soakRequest) soakRequest {
	return post("/v1/events/batch", `{"events":[`+event.body+strings.Repeat(","+event.body, count-1)+`]}`)
}

func (sh *shop) publish(request soakRequest) {
	sh.T.Helper()
	sh.acknowledged = append(sh.acknowledged, sh.expect(http.StatusCreated, request).eventIDs...)
}

func (sh *shop) list(path string) []harness.Object {
	sh.T.Helper()
	return sh.call(http.StatusOK, soakRequest{path: path}).List("data")
}

func (sh *shop) hasNothingPending() bool {
	return len(sh.list("/v1/deliveries?status=pending&limit=1")) == 0
}

// awaitIdle waits until everything has arrived and is recorded.
func (sh *shop) awaitIdle() {
	harness.Eventually(sh.T, "all of "+sh.name+" to arrive", func() bool { return sh.inbox.hasAll(sh.acknowledged) })
	harness.Eventually(sh.T, sh.name+" to rest", func() bool {
		for _, recovery := range sh.list(sh.destination + "/recoveries") {
			if recovery.Text("status") == "running" {
				return false
			}
			if recovery.Text("delivered") != recovery.Text("total") {
				return false
			}
		}
		return sh.hasNothingPending()
	})
}

// soakReceiver has an inbox at each shop's path. It keeps no requests, as there are hundreds of thousands.
type soakReceiver struct {
	*httptest.Server
	t       *testing.T
	inboxes sync.Map
	repeats atomic.Int64
}

// inbox is what one destination has accepted.
type inbox struct {
	secret   string
	isDown   atomic.Bool
	refusals atomic.Int64
	// wantsOrder makes it check that each object's versions come one after the other. versions has the last of each.
	wantsOrder     atomic.Bool
	seen, versions sync.Map
	// erasedAt is the second in which an erasure was acknowledged, or 0.
	erasedAt atomic.Int64

	mu       sync.Mutex
	accepted map[string]bool
}

func newSoakReceiver(t *testing.T) *soakReceiver {
	r := &soakReceiver{t: t}
	r.Server = httptest.NewServer(r)
	t.Cleanup(r.Close)
	return r
}

func (r *soakReceiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	found, isKnown := r.inboxes.Load(request.URL.Path)
	id := request.Header.Get(signature.EventIDHeader)
	if !isKnown || found.(*inbox).refuses(id) {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	box := found.(*inbox)
	signed := request.Header.Get(signature.Header)
	err = signature.Verify(box.secret, body, signed, time.Now())
	if err != nil || "/"+request.Header.Get("X-Shop") != request.URL.Path || !strings.Contains(string(body), id) {
		r.t.Errorf("%s came to %s with a wrong signature, header or body (%v)", id, request.URL.Path, err)
	}
	if strings.Contains(string(body), erasedText) {
		// The signature tells when a request began. One that was open at the erasure may still arrive.
		var signedAt int64
		_, _ = fmt.Sscanf(signed, "t=%d", &signedAt) // It was verified above.
		if erasedAt := box.erasedAt.Load(); erasedAt != 0 && signedAt > erasedAt {
			r.t.Errorf("%s was sent to %s after its erasure", id, request.URL.Path)
			box.erasedAt.Store(0) // One report is enough.
		}
		_, _ = io.WriteString(w, erasedText) // The answer is stored, and has to be erased too.
	}
	if box.accept(id) {
		r.repeats.Add(1)
	} else if box.wantsOrder.Load() && !box.isNextVersion(body) {
		r.t.Errorf("%s came to %s out of order: %s", id, request.URL.Path, body)
	}
}

// refuses reports whether an event is refused. An inbox that wants order refuses a quarter of its events once.
func (b *inbox) refuses(id string) bool {
	isRefused := b.isDown.Load()
	if b.wantsOrder.Load() && strings.ContainsAny(id[len(id)-1:], "0123") {
		_, wasSeen := b.seen.LoadOrStore(id, true)
		isRefused = !wasSeen
	}
	if isRefused {
		b.refusals.Add(1)
	}
	return isRefused
}

// isNextVersion reports whether an event has the version of its object that follows the last one.
func (b *inbox) isNextVersion(body []byte) bool {
	var event struct {
		Data struct {
			Object struct {
				ID      string
				Version int
			}
		}
	}
	err := json.Unmarshal(body, &event)
	object := event.Data.Object
	last, isKnown := b.versions.Swap(object.ID, object.Version)
	return err == nil && (!isKnown && object.Version == 0 || last == object.Version-1)
}

func (b *inbox) accept(id string) (isRepeat bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	isRepeat = b.accepted[id]
	b.accepted[id] = true
	return isRepeat
}

func (b *inbox) has(id string) bool { return b.hasAll([]string{id}) }

func (b *inbox) hasAll(ids []string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range ids {
		if !b.accepted[id] {
			return false
		}
	}
	return true
}

func (b *inbox) count() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.accepted)
}
