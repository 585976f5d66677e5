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

// Publisher publishes events under ids of its own, and remembers what each was answered.
type Publisher struct {
	LoadClient
	Published    atomic.Int64
	acknowledged atomic.Int64
	Statuses     sync.Map
}

func NewPublisher(t testing.TB) *Publisher { return &Publisher{LoadClient: NewLoadClient(t)} }

func (l *Publisher) Publish(to APIClient) Reply {
	id := fmt.Sprintf("evt_%x", l.Published.Add(1))
	got := l.Send(to.URL+"/v1/events", to.AuthHeader(), strings.NewReader(`{"id":"`+id+`",`+OrderEvent[1:]))
	l.Statuses.Store(id, got.Status)
	if got.Status == http.StatusCreated {
		l.acknowledged.Add(1)
	}
	return got
}

func (l *Publisher) PublishAll(to APIClient, n int) {
	to.T.Helper()
	deliverytest.Equal(to.T, "replies",
		Flood(n, 32, func(int) Reply { return l.Publish(to) }), map[Reply]int{{Status: http.StatusCreated}: n})
}

// AwaitDelivered waits until nothing is left to send, and checks that every acknowledged
// event arrived and no refused one did. One that got no answer may do either.
func (l *Publisher) AwaitDelivered(api APIClient, receiver *deliverytest.Receiver) (repeats int) {
	api.T.Helper()
	Eventually(api.T, "the queue to empty", func() bool {
		return len(api.Get("/v1/deliveries?status=pending&limit=1").List("data")) == 0
	})
	requests := receiver.Requests()
	arrived := map[string]bool{}
	for _, request := range requests {
		arrived[request.EventID()] = true
	}
	for id, status := range l.Statuses.Range {
		if status != 0 && arrived[id.(string)] != (status == http.StatusCreated) {
			api.T.Errorf("%s was answered %d; arrived: %t", id, status, arrived[id.(string)])
		}
	}
	repeats = len(requests) - len(arrived)
	api.T.Logf("%d published, %d acknowledged, %d arrived, %d repeats", l.Published.Load(), l.acknowledged.Load(),
		len(arrived), repeats)
	return repeats
}
