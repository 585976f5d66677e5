package request

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	testSlots     = 2
	largeResponse = 1 << 20
)

// respond runs handle as the handler of a workspace's request.
func respond(t *testing.T, l *ResponseLimiter, workspace int64, method string, handle func(*Permit) error) error {
	c := echo.New().NewContext(httptest.NewRequest(method, "/", nil), httptest.NewRecorder())
	permit, err := l.Acquire(share.For(t.Context(), workspace), c)
	if err != nil {
		return err
	}
	defer permit.Release()
	return handle(permit)
}

// sending is a handler whose client needs so long to take a response of that size.
func sending(size int, takes time.Duration) func(*Permit) error {
	return func(permit *Permit) error {
		if err := permit.Reserve(size); err != nil {
			return err
		}
		time.Sleep(takes)
		return nil
	}
}

func TestStalledClientsGetOnlyTheirOwnWorkspacesLargeReadsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewResponseLimiter(testSlots)
		err := respond(t, limiter, 1, http.MethodGet, func(permit *Permit) error {
			if err := permit.Reserve(10 * responseBudget); err != nil {
				return err
			}
			err := respond(t, limiter, 1, http.MethodGet, sending(largeResponse, 0))
			if !errors.Is(err, problem.Overloaded) {
				t.Errorf("a further large read got %v", err)
			}
			return errors.Join(
				respond(t, limiter, 1, http.MethodGet, sending(smallResponse, 0)),
				respond(t, limiter, 1, http.MethodPatch, sending(largeResponse, 0)),
				respond(t, limiter, 2, http.MethodGet, sending(largeResponse, 0)),
			)
		})
		if err := errors.Join(err, respond(t, limiter, 1, http.MethodGet, sending(responseBudget, 0))); err != nil {
			t.Error(err)
		}
	})
}

func TestOnlyReadsWithASlotWaitWithAResponseInMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewResponseLimiter(testSlots)
		limiter.budget.TryTake(share.For(t.Context(), 1), responseBudget)
		began := time.Now()
		var built atomic.Int64
		var reads sync.WaitGroup
		for range 20 {
			reads.Go(func() {
				err := respond(t, limiter, 1, http.MethodGet, func(permit *Permit) error {
					built.Add(1)
					return permit.Reserve(largeResponse)
				})
				if !errors.Is(err, problem.Overloaded) {
					t.Errorf("a large read got %v", err)
				}
			})
		}
		synctest.Wait()
		if built.Load() != testSlots {
			t.Errorf("%d responses are in memory, want %d", built.Load(), testSlots)
		}
		longPoll := func(permit *Permit) error {
			permit.ReleaseSlot()
			return permit.Reserve(responseBudget)
		}
		if err := respond(t, limiter, 2, http.MethodGet, longPoll); !errors.Is(err, problem.Overloaded) {
			t.Errorf("a large read without a slot got %v", err)
		}
		err := respond(t, limiter, 2, http.MethodGet, sending(largeResponse, 0))
		if err != nil || time.Since(began) > 0 {
			t.Errorf("another workspace got %v after %v", err, time.Since(began))
		}
		err = respond(t, limiter, 1, http.MethodGet, sending(smallResponse, 0))
		if err != nil || time.Since(began) > budgetWait {
			t.Errorf("a small read behind them got %v after %v", err, time.Since(began))
		}
		reads.Wait()
	})
}

func TestABurstOfLargeReadsSucceedsWhileItsClientsKeepReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := NewResponseLimiter(testSlots)
		// An earlier stall is forgotten once a large response has been taken.
		limiter.stalled.Store(int64(1), true)
		if err := respond(t, limiter, 1, http.MethodGet, sending(largeResponse, 0)); err != nil {
			t.Fatal(err)
		}
		var reads sync.WaitGroup
		for range 1000 {
			reads.Go(func() {
				err := respond(t, limiter, 1, http.MethodGet, sending(largeResponse, 100*time.Millisecond))
				if err != nil {
					t.Error(err)
				}
			})
		}
		reads.Wait()
		if !limiter.budget.TryTake(share.For(t.Context(), 1), share.SizeFor(responseBudget)) {
			t.Error("the budget was not given back")
		}
	})
}
