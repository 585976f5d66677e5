package store

import "context"

// Health is how a destination's latest attempts went.
type Health struct {
	// FailingSince is the first failed attempt after the last good one, or 0.
	FailingSince Millis
	// Failures counts the attempts that failed since then.
	Failures int
	// ExhaustedAt is when a delivery last ran out of attempts, and
	// ExhaustionToldAt the last such time that an alert covered.
	ExhaustedAt, ExhaustionToldAt Millis
	// IncidentAt is the start of the outage that owners were told of, until it ends.
	IncidentAt    Millis
	lastFailedSeq int64
}

func (t *tx) recordHealth(destination int64, results []Result) {
	var streak Health
	answered := false
	for _, r := range results {
		if r.Attempt.Succeeded() {
			answered, streak.FailingSince, streak.Failures = true, 0, 0
			continue
		}
		streak.FailingSince = earliest(streak.FailingSince, r.Attempt.StartedAt)
		streak.Failures++
		streak.lastFailedSeq = r.Claim.DeliverySeq
		if r.Next == Failed {
			streak.ExhaustedAt = r.EndedAt
		}
	}
	if answered {
		// The condition spares a healthy destination's row a write for every turn.
		t.exec(`UPDATE destination_health SET failing_since = 0, failures = 0 WHERE destination_seq = $1 AND failures > 0`, destination)
	}
	if streak.lastFailedSeq != 0 {
		t.exec(`UPDATE destination_health SET failing_since = COALESCE(NULLIF(failing_since, 0), $2), failures = failures + $3,
				last_failed_seq = $4, exhausted_at = COALESCE(NULLIF(CAST($5 AS BIGINT), 0), exhausted_at) WHERE destination_seq = $1`,
			destination, streak.FailingSince, streak.Failures, streak.lastFailedSeq, streak.ExhaustedAt)
	}
}

// BacklogCap is where the counts of a Condition stop, so that a page costs the
// same whatever the backlog.
const BacklogCap = 1000

// Condition is what is wrong with a destination, if anything.
type Condition struct {
	// Waiting counts pending or held deliveries, and Retrying those among them
	// whose next attempt lies ahead. All three stop at BacklogCap.
	Waiting, Retrying, Failed int
	// LastFailure is the latest failed attempt, if it is still kept.
	LastFailure *Attempt
}

// Condition looks at a destination's deliveries.
func (s *Store) Condition(ctx context.Context, d Destination, now Millis) (Condition, error) {
	capped := func(condition string) string {
		return `(SELECT count(*) FROM (SELECT 1 FROM deliveries WHERE destination_seq = $1 AND ` + condition + ` LIMIT CAST($3 AS BIGINT)) capped)`
	}
	const waiting = `status = 'pending' AND epoch = $2 AND priority IN (0, 1)`
	return read(ctx, s, func(t *tx) (Condition, error) {
		c, err := one(t, func(c *Condition) []any { return []any{&c.Waiting, &c.Retrying, &c.Failed} },
			`SELECT `+capped(waiting)+`, `+capped(waiting+` AND due_at > $4`)+`, `+capped(`status = 'failed'`), d.Seq, d.epoch, BacklogCap, now)
		if err != nil || d.Health.lastFailedSeq == 0 {
			return c, err
		}
		// SQLite gives a pruned row's seq to a new one, perhaps of another workspace.
		c.LastFailure, err = optional(one(t, attemptColumns, selectAttempt+` AND status_code NOT BETWEEN 200 AND 299
			AND EXISTS (SELECT 1 FROM deliveries WHERE seq = $1 AND destination_seq = $2)
			ORDER BY cycle DESC, number DESC LIMIT 1`, d.Health.lastFailedSeq, d.Seq))
		return c, err
	})
}
