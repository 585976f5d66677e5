package store

// Result is a finished attempt and what follows from it.
type Result struct {
	Destination int64
	Claim       Claim
	Attempt     Attempt
	EndedAt     Millis
	// Next is Succeeded, Failed, or Pending until DueAt.
	Next  Status
	DueAt Millis
}

const (
	attemptFields = `attempts (delivery_seq, cycle, number, started_at, duration_ms, status_code, failure, error, url,
		request_headers, response_headers, response_body, truncated)`
	attemptValues = `$1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13`
)

// record stores the results of one destination.
func (t *tx) record(destination int64, results []Result) {
	if len(results) == 0 {
		return
	}
	// A failure that was overtaken says nothing of the destination's health now,
	// and no retry would follow to put that right.
	var current []Result
	for i, result := range results {
		t.recordAttempt(result, func(overtaken bool) {
			if !overtaken || result.Attempt.Succeeded() {
				current = append(current, result)
			}
			if i == len(results)-1 {
				t.recordHealth(destination, current)
			}
		})
	}
	t.recordRollups(destination, results)
}

// recordAttempt moves the delivery on only if it still stands where the claim
// found it. One that was skipped meanwhile stays so, unless the attempt got through.
func (t *tx) recordAttempt(r Result, then func(overtaken bool)) {
	a, finishedAt := r.Attempt, r.EndedAt
	if r.Next == Pending {
		finishedAt = 0
	}
	t.execThen(func(changed int64) {
		statement := `INSERT INTO ` + attemptFields + ` VALUES (` + attemptValues + `)`
		if changed == 0 {
			// A cycle that a resend replaced keeps its last attempt as history.
			// A claim that another node took over is counted in the roll-ups alone.
			statement = `INSERT INTO ` + attemptFields + ` SELECT ` + attemptValues + `
				WHERE EXISTS (SELECT 1 FROM deliveries WHERE seq = CAST($1 AS BIGINT) AND cycle > CAST($2 AS BIGINT)) ON CONFLICT DO NOTHING`
		}
		t.exec(statement, r.Claim.DeliverySeq, a.Cycle, a.Number, int64(a.StartedAt), a.DurationMS, a.StatusCode, string(a.Failure), a.Error,
			a.URL, a.RequestHeaders, a.ResponseHeaders, a.ResponseBody, a.Truncated)
		then(changed == 0)
	}, `UPDATE deliveries SET attempts = $3, lease_until = 0, last_status_code = $5, last_failure = $6, due_at = $7,
			status = CASE WHEN status = 'pending' OR $8 = 'succeeded' THEN $8 ELSE status END,
			finished_at = CASE WHEN status = 'pending' OR $8 = 'succeeded' THEN $9 ELSE finished_at END
		WHERE seq = $1 AND cycle = $2 AND attempts + 1 = $3 AND lease_until = $4`,
		r.Claim.DeliverySeq, a.Cycle, a.Number, int64(r.Claim.lease), a.StatusCode, string(a.Failure), int64(r.DueAt), string(r.Next), int64(finishedAt))
}
