package store

import "math"

// pace is a destination's rate limit within one transaction. Its clock is a
// column, so the limit holds across restarts and across nodes.
type pace struct {
	// allowed is how many attempts may start now.
	allowed     int
	destination int64
	// Both in microseconds: the next attempt's turn, and the gap between turns.
	clock, interval int64
}

func (t *tx) pace(destination int64, perSecond float64, at Millis) (pace, error) {
	if perSecond == 0 {
		return pace{allowed: math.MaxInt}, nil
	}
	t.lock("pace ", destination)
	clock, err := one(t, scalar[int64], `SELECT rate_clock FROM destinations WHERE seq = $1`, destination)
	const second = 1_000_000
	now, interval := int64(at)*1000, int64(math.Ceil(second/perSecond))
	if clock > now+interval+second {
		clock = now // the time was set back, or the limit was raised
	}
	// Up to a tenth of a second's turns are saved up, which makes good a late timer.
	p := pace{destination: destination, clock: max(clock, now-second/10), interval: interval}
	if p.clock <= now {
		p.allowed = int((now-p.clock)/interval) + 1
	}
	return p, err
}

// spend uses up turns. If that leaves none, it returns the time of the next.
func (p pace) spend(t *tx, attempts int) Millis {
	if p.interval == 0 {
		return 0
	}
	p.clock += int64(attempts) * p.interval
	if attempts > 0 {
		t.exec(`UPDATE destinations SET rate_clock = $2 WHERE seq = $1`, p.destination, p.clock)
	}
	if attempts < p.allowed {
		return 0
	}
	return Millis((p.clock + 999) / 1000)
}
