package request

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

const (
	// A body of up to smallBody needs no share of the budget, so clients that
	// trickle large ones cannot hold up ordinary events.
	smallBody = 16 << 10
	// bodyBudget is how many bytes of larger bodies may be in memory at once, and
	// budgetWait is how long a request waits for its share of that.
	bodyBudget = 6 << 20
	budgetWait = 5 * time.Second
)

// Gate bounds the requests being handled and the memory of their bodies. Past
// either bound it answers 503, and the caller tries again.
type Gate struct {
	maxRequests int32
	maxBody     int64
	open        atomic.Int32
	budget      *semaphore.Weighted
}

// NewGate returns a gate for bodies of up to maxBody bytes.
func NewGate(maxRequests int32, maxBody int64) *Gate {
	return &Gate{maxRequests: maxRequests, maxBody: maxBody, budget: semaphore.NewWeighted(bodyBudget)}
}

// Admit reads the request's body and passes it to handle.
func (g *Gate) Admit(c echo.Context, handle func(body []byte) error) error {
	open := g.open.Add(1)
	defer g.open.Add(-1)
	if open > g.maxRequests {
		return problem.Overloaded.New()
	}
	r := c.Request()
	if r.ContentLength == 0 {
		return handle(nil)
	}
	if r.ContentLength > g.maxBody {
		return g.tooLarge()
	}

	// A body that is sent in chunks announces no length.
	announced := int(max(r.ContentLength, 0))
	source := http.MaxBytesReader(c.Response().Writer, r.Body, g.maxBody)
	// ReadFrom wants MinRead to spare, or it would grow the buffer just to find the end.
	body := bytes.NewBuffer(make([]byte, 0, min(announced, smallBody)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(source, smallBody+1)); err != nil {
		return g.readProblem(err)
	}
	if body.Len() <= smallBody {
		return handle(body.Bytes())
	}

	share, err := g.takeShare(r)
	if err != nil {
		return err
	}
	defer g.budget.Release(share)
	body.Grow(max(announced-body.Len(), 0) + bytes.MinRead)
	if _, err := body.ReadFrom(source); err != nil {
		return g.readProblem(err)
	}
	return handle(body.Bytes())
}

// takeShare waits until the budget has room for the body, which is taken to be the largest if its length is unknown.
func (g *Gate) takeShare(r *http.Request) (int64, error) {
	share := r.ContentLength
	if share < 0 {
		share = g.maxBody
	}
	waiting, cancel := context.WithTimeout(r.Context(), budgetWait)
	defer cancel()
	if err := g.budget.Acquire(waiting, share); err != nil {
		return 0, problem.Overloaded.New()
	}
	return share, nil
}

func (g *Gate) readProblem(err error) error {
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return g.tooLarge()
	}
	return problem.Unreadable.At("body")
}

func (g *Gate) tooLarge() error { return problem.TooLarge.At("body", g.maxBody>>10) }
