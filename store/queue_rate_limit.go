package store

import (
	"math"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// rateLimit is a destination's rate limiter within one transaction. The time of its next token is kept in a column, so
// the limit holds across restarts and across nodes.
type rateLimit struct {
	destination int64
	// limiter is nil for a destination that has no limit.
	limiter *model.RateLimiter
}

func lockRateLimit(tx *db.Tx, d model.Destination, now model.Millis) (rateLimit, error) {
	if d.RateLimit == 0 {
		return rateLimit{}, nil
	}
	tx.Lock(db.RateLimitLock(d.Seq))
	nextTokenAt, err := db.One(tx, db.Scalar[model.Micros], `SELECT rate_clock FROM destinations WHERE seq = $1`, d.Seq)
	if err != nil {
		return rateLimit{}, err
	}
	return rateLimit{destination: d.Seq, limiter: new(model.NewRateLimiter(d.RateLimit, nextTokenAt, now))}, nil
}

// available is how many attempts may start now.
func (l rateLimit) available() int {
	if l.limiter == nil {
		return math.MaxInt
	}
	return l.limiter.Available()
}

// take takes a token for each attempt. If that leaves none, it returns the time of the next one.
func (l rateLimit) take(tx *db.Tx, attempts int) model.Millis {
	if l.limiter == nil {
		return 0
	}
	if attempts > 0 {
		l.limiter.Take(attempts)
		tx.Exec(`UPDATE destinations SET rate_clock = $2 WHERE seq = $1`, l.destination, l.limiter.Next())
	}
	if l.limiter.Available() > 0 {
		return 0
	}
	return l.limiter.Next().RoundUp()
}
