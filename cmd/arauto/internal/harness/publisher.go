package harness

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// Publisher publishes events under ids of its own, and records the response status of each.
type Publisher struct {
	LoadClient
	Published    atomic.Int64
	acknowledged atomic.Int64
	Statuses     sync.Map
}

func NewPublisher(t testing.TB) *Publisher { return &Publisher{LoadClient: NewLoadClient(t)} }

func (p *Publisher) Publish(to APIClient) Reply {
	id := fmt.Sprintf("evt_%x", p.Published.Add(1))
	got := p.Send(to.URL+"/v1/events", to.AuthHeader(), strings.NewReader(`{"id":"`+id+`",`+OrderEvent[1:]))
	p.Statuses.Store(id, got.Status)
	if got.Status == http.StatusCreated {
		p.acknowledged.Add(1)
	}
	return got
}

func (p *Publisher) PublishAll(to APIClient, n int) {
	to.T.Helper()
	deliverytest.Equal(to.T, "replies",
		Flood(n, 32, func(int) Reply { return p.Publish(to) }), map[Reply]int{{Status: http.StatusCreated}: n})
}

// AwaitDelivered waits until nothing is left to send, and checks that every acknowledged event was delivered and no
// refused one was. An event whose publish got no response may or may not be delivered.
func (p *Publisher) AwaitDelivered(api APIClient, receiver *deliverytest.Receiver) (repeats int) {
	api.T.Helper()
	Eventually(api.T, "the queue to empty", func() bool {
		return len(api.Get("/v1/deliveries?status=pending&limit=1").List("data")) == 0
	})
	requests := receiver.Requests()
	arrived := map[string]bool{}
	for _, request := range requests {
		arrived[request.EventID()] = true
	}
	for id, status := range p.Statuses.Range {
		if status != 0 && arrived[id.(string)] != (status == http.StatusCreated) {
			api.T.Errorf("%s was answered %d; arrived: %t", id, status, arrived[id.(string)])
		}
	}
	repeats = len(requests) - len(arrived)
	api.T.Logf("%d published, %d acknowledged, %d arrived, %d repeats", p.Published.Load(), p.acknowledged.Load(),
		len(arrived), repeats)
	return repeats
}
