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
	// A body up to smallBody needs no share of the budget, so clients that
	// trickle large ones cannot hold up ordinary events.
	smallBody  = 16 << 10
	bodyBudget = 6 << 20
	budgetWait = 5 * time.Second
)

// Gate bounds the requests being handled and the memory of their bodies. Past
// either bound it answers 503 and the caller tries again.
type Gate struct {
	mostRequests int32
	maxBody      int64
	open         atomic.Int32
	budget       *semaphore.Weighted
}

// NewGate returns a gate for bodies of up to maxBody bytes.
func NewGate(mostRequests int32, maxBody int64) *Gate {
	return &Gate{mostRequests: mostRequests, maxBody: maxBody, budget: semaphore.NewWeighted(bodyBudget)}
}

// Admit reads the request's body and passes it to handle.
func (g *Gate) Admit(c echo.Context, handle func(body []byte) error) error {
	defer g.open.Add(-1)
	if g.open.Add(1) > g.mostRequests {
		return problem.Overloaded.New()
	}
	r := c.Request()
	if r.ContentLength == 0 {
		return handle(nil)
	}
	if r.ContentLength > g.maxBody {
		return problem.TooLarge.At("body", g.maxBody>>10)
	}
	source := http.MaxBytesReader(c.Response().Writer, r.Body, g.maxBody)
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), smallBody)+bytes.MinRead))
	_, err := body.ReadFrom(io.LimitReader(source, smallBody+1))
	if err == nil && body.Len() > smallBody {
		size := r.ContentLength
		if size < 0 {
			size = g.maxBody // sent in chunks
		}
		wait, cancel := context.WithTimeout(r.Context(), budgetWait)
		defer cancel()
		if g.budget.Acquire(wait, size) != nil {
			return problem.Overloaded.New()
		}
		defer g.budget.Release(size)
		body.Grow(max(int(r.ContentLength)-body.Len(), 0) + bytes.MinRead)
		_, err = body.ReadFrom(source)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return problem.TooLarge.At("body", g.maxBody>>10)
	}
	if err != nil {
		return problem.Unreadable.At("body")
	}
	return handle(body.Bytes())
}
