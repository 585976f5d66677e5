package dispatch

import (
	"sync"

	"github.com/arauto-webhooks/arauto/store/model"
)

// inbox is how other goroutines reach the dispatcher. Posting to it never blocks,
// which a channel could not promise to a commit or an alarm.
type inbox struct {
	// hasMessages holds a token whenever something may have been posted.
	hasMessages chan struct{}

	mu      sync.Mutex
	waiting messages
}

type messages struct {
	// woken are the destinations that may have work, each with whether that is urgent.
	woken    map[int64]bool
	finished []model.Result
	// drains are closed once the dispatcher has nothing left to do.
	drains []chan struct{}
}

func newInbox() *inbox { return &inbox{hasMessages: make(chan struct{}, 1)} }

func (in *inbox) wake(notifications []model.Notification) {
	in.post(func(m *messages) {
		if m.woken == nil {
			m.woken = map[int64]bool{}
		}
		for _, notification := range notifications {
			destination := notification.DestinationSeq
			m.woken[destination] = m.woken[destination] || notification.Urgent
		}
	})
}

func (in *inbox) finish(result model.Result) {
	in.post(func(m *messages) { m.finished = append(m.finished, result) })
}

func (in *inbox) drain(drained chan struct{}) {
	in.post(func(m *messages) { m.drains = append(m.drains, drained) })
}

func (in *inbox) post(add func(*messages)) {
	in.mu.Lock()
	add(&in.waiting)
	in.mu.Unlock()
	in.signal()
}

// signal wakes the dispatcher, even if nothing was posted.
func (in *inbox) signal() {
	select {
	case in.hasMessages <- struct{}{}:
	default:
	}
}

// take empties the inbox.
func (in *inbox) take() messages {
	in.mu.Lock()
	defer in.mu.Unlock()
	taken := in.waiting
	in.waiting = messages{}
	return taken
}
