package store

import (
	"context"
	"time"
)

// Rollup counts a destination's attempts in one hour.
type Rollup struct {
	Hour              Millis
	Succeeded, Failed int64
	// Answered counts the attempts that got an HTTP status, which took AnswerMS in all.
	Answered, AnswerMS int64
}

// Plus returns r with other's attempts added.
func (r Rollup) Plus(other Rollup) Rollup {
	return Rollup{r.Hour, r.Succeeded + other.Succeeded, r.Failed + other.Failed, r.Answered + other.Answered, r.AnswerMS + other.AnswerMS}
}

func (t *tx) recordRollups(destination int64, results []Result) {
	hourOf := func(r Result) Millis { return At(r.EndedAt.Time().Truncate(time.Hour)) }
	var sum Rollup
	for i, r := range results {
		if r.Attempt.Succeeded() {
			sum.Succeeded++
		} else {
			sum.Failed++
		}
		if r.Attempt.StatusCode != 0 {
			sum.Answered++
			sum.AnswerMS += r.Attempt.DurationMS
		}
		if i+1 < len(results) && hourOf(results[i+1]) == hourOf(r) {
			continue
		}
		t.exec(`INSERT INTO rollups (destination_seq, hour, succeeded, failed, answered, answer_ms) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (destination_seq, hour) DO UPDATE SET succeeded = rollups.succeeded + excluded.succeeded, failed = rollups.failed + excluded.failed,
				answered = rollups.answered + excluded.answered, answer_ms = rollups.answer_ms + excluded.answer_ms`,
			destination, int64(hourOf(r)), sum.Succeeded, sum.Failed, sum.Answered, sum.AnswerMS)
		sum = Rollup{}
	}
}

// Rollups returns a destination's hours that had attempts, oldest first.
func (s *Store) Rollups(ctx context.Context, d Destination, since Millis) ([]Rollup, error) {
	return readMany(ctx, s, func(r *Rollup) []any { return []any{&r.Hour, &r.Succeeded, &r.Failed, &r.Answered, &r.AnswerMS} },
		`SELECT hour, succeeded, failed, answered, answer_ms FROM rollups WHERE destination_seq = $1 AND hour >= $2 ORDER BY hour`, d.Seq, since)
}
