package store

import (
	"math"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// rateLimit is a destination's turns to send within one transaction. The time of the
// next turn is kept in a column, so the limit holds across restarts and across nodes.
type rateLimit struct {
	destination int64
	// turns is nil for a destination that has no limit.
	turns *model.Turns
}

func lockRateLimit(tx *db.Tx, d model.Destination, now model.Millis) (rateLimit, error) {
	if d.RateLimit == 0 {
		return rateLimit{}, nil
	}
	tx.Lock(db.RateLimitLock(d.Seq))
	nextTurn, err := db.One(tx, db.Scalar[model.Micros], `SELECT rate_clock FROM destinations WHERE seq = $1`, d.Seq)
	if err != nil {
		return rateLimit{}, err
	}
	return rateLimit{destination: d.Seq, turns: new(model.NewTurns(d.RateLimit, nextTurn, now))}, nil
}

// turnsNow is how many attempts may start now.
func (l rateLimit) turnsNow() int {
	if l.turns == nil {
		return math.MaxInt
	}
	return l.turns.Available()
}

// spend uses turns up. If that leaves none, it returns the time of the next one.
func (l rateLimit) spend(tx *db.Tx, attempts int) model.Millis {
	if l.turns == nil {
		return 0
	}
	if attempts > 0 {
		l.turns.Spend(attempts)
		tx.Exec(`UPDATE destinations SET rate_clock = $2 WHERE seq = $1`, l.destination, l.turns.Next())
	}
	if l.turns.Available() > 0 {
		return 0
	}
	return l.turns.Next().RoundUp()
}
