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
	// woken are the destinations that may have work.
	woken    model.Notifications
	finished []model.Result
	// uploaded are the attempts that no longer need their large body.
	uploaded []attemptKey
	// drains are closed once the dispatcher has nothing left to do.
	drains []chan struct{}
}

type attemptKey struct {
	destination int64
	model.CycleKey
}

func newInbox() *inbox { return &inbox{hasMessages: make(chan struct{}, 1)} }

func (in *inbox) wake(notifications []model.Notification) {
	in.post(func(m *messages) {
		if m.woken == nil {
			m.woken = model.Notifications{}
		}
		m.woken.Add(notifications...)
	})
}

func (in *inbox) finish(result model.Result) {
	in.post(func(m *messages) { m.finished = append(m.finished, result) })
}

func (in *inbox) markUploaded(attempt attemptKey) {
	in.post(func(m *messages) { m.uploaded = append(m.uploaded, attempt) })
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
