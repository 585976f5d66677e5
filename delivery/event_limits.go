package delivery

import (
	"math"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// eventLimits applies the platform's limits on workspaces' events. They are kept in memory, and so count on each node,
// because a refusal must cost the database nothing. The zero value is ready for use.
type eventLimits struct {
	mu          sync.Mutex
	byWorkspace map[int64]eventLimit
}

type eventLimit struct {
	perSecond float64
	next      model.Micros
}

// take takes a token for each event that the actor is about to publish, or says how long to wait.
func (l *eventLimits) take(actor model.Actor, events int, now model.Millis) (err error) {
	l.update(actor, now, func(limiter *model.RateLimiter) {
		wait := limiter.WaitFor(events)
		if wait == 0 {
			limiter.Take(events)
			return
		}
		seconds := int(math.Ceil(wait.Seconds()))
		err = problem.EventRateLimited.After(time.Duration(seconds)*time.Second, actor.Brakes.EventRateLimit, seconds)
	})
	return err
}

// refund returns the tokens of events that were not stored after all, such as repeats.
func (l *eventLimits) refund(actor model.Actor, events int, now model.Millis) {
	l.update(actor, now, func(limiter *model.RateLimiter) { limiter.Take(-events) })
}

// update calls change if the actor's workspace has a limit. A new limit starts with a full bucket.
func (l *eventLimits) update(actor model.Actor, now model.Millis, change func(*model.RateLimiter)) {
	perSecond := actor.Brakes.EventRateLimit
	if perSecond == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byWorkspace == nil {
		l.byWorkspace = map[int64]eventLimit{}
	}
	limit := l.byWorkspace[actor.WorkspaceSeq]
	if limit.perSecond != perSecond {
		limit.next = 0
	}
	limiter := model.NewEventLimiter(perSecond, MaxBatchEvents, limit.next, now)
	change(&limiter)
	l.byWorkspace[actor.WorkspaceSeq] = eventLimit{perSecond: perSecond, next: limiter.Next()}
}
