package mail

import (
	"context"
	"log/slog"

	"github.com/arauto-webhooks/arauto/store/model"
)

const queueLength = 100

// Queue sends mail in the background, trying each message once and storing none.
// It is for mail that holds a token, which must not be stored and can be asked for again.
type Queue struct {
	mailer  *Mailer
	log     *slog.Logger
	waiting chan model.Email
}

// NewQueue returns a queue that sends nothing until Run.
func NewQueue(mailer *Mailer, log *slog.Logger) *Queue {
	return &Queue{mailer: mailer, log: log, waiting: make(chan model.Email, queueLength)}
}

// Add reports whether there was room for the message.
func (q *Queue) Add(email model.Email) bool {
	select {
	case q.waiting <- email:
		return true
	default:
		return false
	}
}

// Run sends messages one by one until ctx ends.
func (q *Queue) Run(ctx context.Context) {
	for {
		select {
		case email := <-q.waiting:
			if err := q.mailer.Send(ctx, email); err != nil {
				q.log.Warn("a message could not be mailed", "error", err)
			}
		case <-ctx.Done():
			return
		}
	}
}
