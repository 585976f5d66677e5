package dispatch

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Schedule holds the waits between a cycle's attempts.
type Schedule []time.Duration

// Published is the schedule of the webhook contract.
var Published = Schedule{time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour, 24 * time.Hour, 24 * time.Hour}

// Attempts is how many attempts a cycle has.
func (s Schedule) Attempts() int { return len(s) + 1 }

// judge decides what follows an attempt whose receiver asked for a wait.
func (s Schedule) judge(attempt model.Attempt, asked time.Duration, endedAt time.Time) model.Result {
	result := model.Result{Attempt: attempt, EndedAt: model.At(endedAt)}
	switch {
	case attempt.Succeeded():
		result.Next = model.Succeeded
	case attempt.Number >= s.Attempts():
		result.Next = model.Failed
	default:
		result.Next, result.DueAt = model.Pending, result.EndedAt.Add(max(s[attempt.Number-1], asked))
	}
	return result
}

const maxRetryAfter = 24 * time.Hour

// retryAfter is the wait that a 429 or 503 asks for, or 0.
func retryAfter(response *http.Response, now time.Time) time.Duration {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return 0
	}
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	if date, err := http.ParseTime(value); err == nil {
		return min(date.Sub(now), maxRetryAfter)
	}
	return 0
}
