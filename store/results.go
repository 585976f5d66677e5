package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// recordedResult is a result, with what the database made of it.
type recordedResult struct {
	*model.Result
	// overtaken says that a resend or another node moved the delivery on while the attempt ran.
	overtaken bool
}

// recordAttempts stores finished attempts and their effect on deliveries, and returns them by destination.
func recordAttempts(tx *db.Tx, results []model.Result) (map[int64][]recordedResult, error) {
	changed, err := moveDeliveriesOn(tx, results)
	if err != nil {
		return nil, err
	}
	byDestination := map[int64][]recordedResult{}
	for i := range results {
		result := recordedResult{Result: &results[i], overtaken: changed[i] == 0}
		if result.overtaken {
			insertOvertakenAttempt(tx, result.Claim.DeliverySeq, result.Attempt)
		} else {
			insertAttempt(tx, result.Claim.DeliverySeq, result.Attempt)
		}
		byDestination[result.DestinationSeq] = append(byDestination[result.DestinationSeq], result)
	}
	return byDestination, nil
}

// moveDeliveriesOn gives each delivery its next state, if it still stands where its
// claim found it, and returns 1 for each that did. A delivery that was skipped
// meanwhile stays skipped, unless the attempt got through.
func moveDeliveriesOn(tx *db.Tx, results []model.Result) ([]int64, error) {
	argSets := make([][]any, len(results))
	for i, result := range results {
		finishedAt := result.EndedAt
		if result.Next == model.Pending {
			finishedAt = 0
		}
		claim := result.Claim
		attempt := result.Attempt
		argSets[i] = []any{
			claim.DeliverySeq, attempt.Cycle, attempt.Number, int64(claim.LeaseUntil), // $1 to $4
			attempt.StatusCode, string(attempt.Failure), int64(result.DueAt), // $5 to $7
			string(result.Next), int64(finishedAt), // $8 and $9
		}
	}
	return tx.ChangeEach(`
		UPDATE deliveries SET
			attempts = $3, lease_until = 0, last_status_code = $5, last_failure = $6, due_at = $7,
			status = CASE WHEN status = 'pending' OR $8 = 'succeeded' THEN $8 ELSE status END,
			finished_at = CASE WHEN status = 'pending' OR $8 = 'succeeded' THEN $9 ELSE finished_at END
		WHERE seq = $1 AND cycle = $2 AND attempts + 1 = $3 AND lease_until = $4`,
		argSets)
}

// recordHealth ends a destination's run of failures at a success, and adds the failures that came after it.
func recordHealth(tx *db.Tx, destination int64, results []recordedResult) {
	var failing model.Health
	anySucceeded := false
	for _, result := range results {
		switch {
		case result.Attempt.Succeeded():
			anySucceeded = true
			failing.FailingSince = 0
			failing.Failures = 0
		case result.overtaken:
			// No retry follows this failure, so counting it could leave a healthy destination shown as failing.
		default:
			failing.FailingSince = model.Earliest(failing.FailingSince, result.Attempt.StartedAt)
			failing.Failures++
			failing.LastFailedSeq = result.Claim.DeliverySeq
			if result.Next == model.Failed {
				failing.ExhaustedAt = result.EndedAt
			}
		}
	}
	if anySucceeded {
		// "failures > 0" spares a healthy destination's row a write in every round.
		tx.Exec(`
			UPDATE destination_health SET failing_since = 0, failures = 0
			WHERE destination_seq = $1 AND failures > 0`,
			destination)
	}
	if failing.LastFailedSeq != 0 {
		tx.Exec(`
			UPDATE destination_health SET
				failing_since = COALESCE(NULLIF(failing_since, 0), $2),
				failures = failures + $3,
				last_failed_seq = $4,
				exhausted_at = COALESCE(NULLIF(CAST($5 AS BIGINT), 0), exhausted_at)
			WHERE destination_seq = $1`,
			destination, failing.FailingSince, failing.Failures, failing.LastFailedSeq, failing.ExhaustedAt)
	}
}
