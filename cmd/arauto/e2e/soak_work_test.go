package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
)

const (
	publishers = 4
	// bulkEvents is more than a recovery or an erasure takes in one transaction.
	bulkEvents = 250
	// erasedText is in everything that gets erased, and in nothing else.
	erasedText = "sigiloso"
	// slowDestination keeps a backlog waiting for seconds, which an erasure has to stop.
	slowDestination = `,"rate_limit":20`
)

func (s *soak) killSingleEvents() bool {
	sh := s.newShop().subscribe("")
	return sh.killPublishing(func(name string, _ int) soakRequest { return orderCreated(name, "") })
}

func withIdempotencyKey(request soakRequest, name string, number int) soakRequest {
	request.idempotencyKey = fmt.Sprint(name, " ", number)
	return request
}

func (s *soak) killKeyedEvents() bool {
	sh := s.newShop().subscribe("")
	return sh.killPublishing(func(name string,
		n int) soakRequest {
		return withIdempotencyKey(orderCreated(name, ""), name, n)
	})
}

func (s *soak) killBatches() bool {
	sh := s.newShop().subscribe("")
	return sh.killPublishing(func(name string, n int) soakRequest {
		return withIdempotencyKey(batchOf(20, orderCreated(name, "")), name, n)
	})
}

func putOrder(order, state string) soakRequest {
	return soakRequest{method: http.MethodPut, path: "/v1/objects/order/" + order, body: state}
}

func (s *soak) killObjectWrites() bool { return s.newShop().subscribe("").killWritingVersions() }

func (s *soak) killOrderedWrites() bool {
	sh := s.newShop().subscribe(`,"ordered":true`)
	sh.inbox.wantsOrder.Store(true)
	return sh.killWritingVersions()
}

func (sh *shop) killWritingVersions() bool {
	var lastVersions sync.Map
	wasAtWork := sh.killPublishing(func(name string, n int) soakRequest {
		lastVersions.Store(name, strconv.Itoa(n))
		return withIdempotencyKey(putOrder(name, fmt.Sprintf(`{"version":%d}`, n)), name, n)
	})
	for name, version := range lastVersions.Range {
		stored := sh.call(http.StatusOK, soakRequest{path: fmt.Sprint("/v1/objects/order/", name)})
		deliverytest.Equal[any](sh.T, "the version of an object of "+sh.name, stored.Text("version"), version)
	}
	return wasAtWork
}

// publisher sends one request after another, until one is not acknowledged.
type publisher struct {
	requests   []soakRequest
	answers    []soakAnswer
	lastSentAt time.Time
}

func (a soakAnswer) isAcknowledgement() bool {
	return a.status == http.StatusOK || a.status == http.StatusCreated
}

func (p *publisher) run(sh *shop, name string, next func(name string, number int) soakRequest) {
	for {
		request := next(name, len(p.requests))
		p.lastSentAt = time.Now()
		answer := sh.send(request)
		p.requests = append(p.requests, request)
		p.answers = append(p.answers, answer)
		if !answer.isAcknowledgement() {
			return
		}
	}
}

func (sh *shop) killPublishing(next func(name string, number int) soakRequest) (wasAtWork bool) {
	// A node first wipes erased text when it is three seconds old, and some kills should fall into that.
	if sh.random.IntN(16) == 0 {
		time.Sleep(time.Until(sh.node.startedAt.Add(3 * time.Second)))
	}
	all := make([]publisher, publishers)
	var group sync.WaitGroup
	for i := range all {
		group.Go(func() { all[i].run(sh, fmt.Sprint("ord_", i), next) })
	}
	time.Sleep(sh.randomDuration(120 * time.Millisecond))
	sh.killNode()
	group.Wait()
	killedAt := sh.node.killedAt
	sh.startNode()
	for _, p := range all {
		wasAtWork = wasAtWork || p.lastSentAt.Before(killedAt)
		sh.retryLastRequest(p)
	}
	return wasAtWork
}

// retryLastRequest does what a careful publisher does after a crash: it repeats a request that has a key.
func (sh *shop) retryLastRequest(p publisher) {
	last := len(p.requests) - 1
	if refusal := p.answers[last]; refusal.status != 0 {
		sh.T.Fatalf("in %s, publishing was answered %d: %v", sh.name, refusal.status, refusal.body)
	}
	for _, answer := range p.answers[:last] {
		sh.acknowledged = append(sh.acknowledged, answer.eventIDs...)
	}
	if p.requests[last].idempotencyKey == "" {
		sh.unanswered++
		return
	}
	answer := sh.send(p.requests[last])
	if !answer.isAcknowledgement() {
		sh.T.Fatalf("in %s, a repeat was answered %d: %v", sh.name, answer.status, answer.body)
	}
	sh.acknowledged = append(sh.acknowledged, answer.eventIDs...)
	if last > 0 {
		again := sh.expect(http.StatusOK, p.requests[last-1])
		deliverytest.Equal(sh.T, "the events of a repeat", again.eventIDs, p.answers[last-1].eventIDs)
	}
}

// failBulk leaves the shop with failed deliveries, and a receiver that works again.
func (sh *shop) failBulk() {
	sh.goDown()
	sh.inbox.isDown.Store(false)
}

func (sh *shop) goDown() {
	sh.inbox.isDown.Store(true)
	sh.publish(batchOf(bulkEvents, orderCreated("ord_1", "")))
	harness.Eventually(sh.T, "the deliveries to fail", sh.hasNothingPending)
}

func (s *soak) killRecovery() bool {
	sh := s.newShop()
	if s.random.IntN(2) == 0 {
		sh.subscribe("").failBulk()
	} else {
		sh.publish(batchOf(bulkEvents, orderCreated("ord_1", "")))
		sh.subscribe("")
	}
	sh.call(http.StatusAccepted, post(sh.destination+"/recover", `{"since":"2020-01-01T00:00:00Z","missed":true}`))
	return sh.killResending()
}

func (s *soak) killCatchUp() bool {
	sh := s.newShop().subscribe(`,"catch_up":true`)
	sh.failBulk()
	sh.publish(orderCreated("ord_2", ""))
	sh.awaitArrivals(1)
	return sh.killResending()
}

// killProbes kills during an outage, which then ends with no new event. Only a probe can find that out.
func (s *soak) killProbes() bool {
	sh := s.newShop().subscribe(`,"catch_up":true`)
	sh.goDown()
	refusals := sh.inbox.refusals.Load()
	harness.Poll(s.T, time.Millisecond, "a probe of "+sh.name, func() bool { return sh.inbox.refusals.Load() > refusals })
	time.Sleep(s.randomDuration(10 * time.Millisecond))
	s.killNode()
	sh.inbox.isDown.Store(false)
	s.startNode()
	return true
}

func (sh *shop) awaitArrivals(count int) {
	harness.Poll(sh.T, time.Millisecond, "arrivals at "+sh.name, func() bool { return sh.inbox.count() >= count })
}

// killResending kills when a random part has arrived, or one time in four while the resending is being prepared.
func (sh *shop) killResending() (wasAtWork bool) {
	arrivals := 2 + sh.random.IntN(bulkEvents-2)
	if sh.random.IntN(4) == 0 {
		time.Sleep(sh.randomDuration(200 * time.Millisecond))
	} else {
		sh.awaitArrivals(arrivals)
	}
	sh.killNode()
	wasAtWork = !sh.inbox.hasAll(sh.acknowledged)
	sh.startNode()
	return wasAtWork
}

// killDuring kills the node at a random moment of a request, or just after its answer.
func (sh *shop) killDuring(work string, request soakRequest) (wasAnswered bool) {
	var answer soakAnswer
	ended := make(chan struct{})
	go func() {
		answer = sh.send(request)
		close(ended)
	}()
	sh.sleepIntoWork(work, ended)
	sh.killNode()
	<-ended
	sh.startNode()
	if answer.status != 0 && answer.status != http.StatusOK {
		sh.T.Fatalf("in %s, %s answered %d: %v", sh.name, request.path, answer.status, answer.body)
	}
	return answer.status != 0
}

// storeSecrets gives an order much to erase, and returns the requests that did so.
func (sh *shop) storeSecrets() []soakRequest {
	requests := []soakRequest{
		withIdempotencyKey(putOrder("ord_erased", `{"note":"`+erasedText+`"}`), "put", 1),
		withIdempotencyKey(orderCreated("ord_erased", erasedText), "event", 1),
		withIdempotencyKey(batchOf(2*bulkEvents, orderCreated("ord_erased", erasedText)), "batch", 1),
	}
	for _, request := range requests {
		sh.expect(http.StatusCreated, request)
	}
	sh.awaitArrivals(1)
	return requests
}

func (s *soak) killObjectErasure() bool {
	sh := s.newShop().subscribe(slowDestination)
	stored := sh.storeSecrets()
	sh.publish(orderCreated("ord_kept", ""))
	read := soakRequest{path: "/v1/objects/order/ord_erased"}
	erase := post(read.path+"/erase", "")
	sh.expectErased = func() {
		sh.expect(http.StatusNotFound, read)
		for _, path := range []string{"/v1/events", "/v1/deliveries"} {
			deliverytest.Equal(s.T, "what is left in "+path, len(sh.list(path+"?object_id=ord_erased")), 0)
		}
		for _, request := range stored {
			sh.expect(http.StatusGone, request)
		}
	}

	wasAnswered := sh.killDuring("object erasure", erase)
	// An erasure that has begun must end without being asked again.
	hadBegun := sh.send(read).status == http.StatusNotFound
	if !wasAnswered && !hadBegun {
		// On PostgreSQL, the dead node's last commit may have come in between.
		if status := sh.send(erase).status; status != http.StatusOK {
			s.T.Fatalf("in %s, erasing again answered %d", sh.name, status)
		}
	}
	sh.inbox.erasedAt.Store(time.Now().Unix())
	if wasAnswered {
		sh.expectErased()
	}
	return hadBegun && !wasAnswered
}

func (s *soak) killWorkspaceErasure() (wasAtWork bool) {
	sh := s.newShop().subscribe(slowDestination)
	sh.storeSecrets()
	read := soakRequest{path: "/v1/workspaces/" + sh.id}
	remove := soakRequest{method: http.MethodDelete, path: read.path}
	sh.isDeleted = true
	sh.expectErased = func() {
		sh.expect(http.StatusNotFound, read)
		sh.expect(http.StatusNotFound, soakRequest{path: "/v1/events"})
	}
	defer sh.expectErased()

	if s.random.IntN(4) == 0 {
		wasAnswered := sh.killDuring("workspace deletion", remove)
		if !wasAnswered {
			sh.send(remove)
		}
		sh.inbox.erasedAt.Store(time.Now().Unix())
		return !wasAnswered
	}

	// No route shows how far the erasure of a workspace has come.
	seq := s.query(`SELECT seq FROM workspaces WHERE id = '` + sh.id + `'`)[0]
	countEvents := func() int { return len(s.query(`SELECT 'one' FROM events WHERE workspace_seq = ` + seq)) }
	before := countEvents()
	sh.expect(http.StatusOK, remove)
	sh.inbox.erasedAt.Store(time.Now().Unix())
	harness.Eventually(s.T, "the erasure to begin", func() bool { return countEvents() < before })
	time.Sleep(s.randomDuration(20 * time.Millisecond))
	s.killNode()
	s.startNode()
	return countEvents() > 0
}

// killRekey keeps the key in its file on SQLite, and in flags on PostgreSQL.
func (s *soak) killRekey() (wasAtWork bool) {
	s.node.stop()
	s.node.expectNoErrorInLog()
	newKey := secret.NewKey().Encode()
	command := []string{"rekey", "--secret-key", newKey, "--previous-secret-key", s.secretKey}
	rekey := s.startRekey(command)
	s.sleepIntoWork("rekey", rekey.Exited)
	rekey.Kill()
	if rekey.Cmd.ProcessState.Exited() {
		rekey.ExpectSuccess()
	} else {
		s.kills++
		// The command's last line says that it has done everything.
		wasAtWork = !strings.Contains(rekey.Stdout.String(), "Only backups")
		s.Run("", command...).ExpectSuccess()
	}
	if s.secretKey != "" {
		s.secretKey = newKey
	}
	s.startNode()
	return wasAtWork
}

// startRekey returns at the command's first write. Most of its life is before that, where a kill would prove little.
func (s *soak) startRekey(command []string) *harness.Process {
	db := s.connect()
	defer db.Close()
	readSettings := func() []string { return queryTexts(s.T, db, `SELECT value FROM settings ORDER BY name`) }
	before := readSettings()
	rekey := s.Run("", command...)
	harness.Poll(s.T, time.Millisecond, "the change of key to begin", func() bool {
		return rekey.HasExited() || !slices.Equal(readSettings(), before)
	})
	return rekey
}
