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
	// challenged says that the attempt's 2xx came from a firewall.
	challenged bool
}

// arrived reports whether the result made its delivery one that the application has.
func (r recordedResult) arrived() bool {
	return r.Next == model.Succeeded && !r.challenged && !r.overtaken
}

// recordAttempts stores finished attempts and their effect on deliveries, and returns them by destination.
func recordAttempts(tx *db.Tx, results []model.Result) (map[int64][]recordedResult, error) {
	recorded := make([]recordedResult, len(results))
	for i := range results {
		recorded[i] = recordedResult{Result: &results[i], challenged: results[i].Attempt.StoppedAtFirewall()}
	}
	if err := moveDeliveriesOn(tx, recorded); err != nil {
		return nil, err
	}
	insertAttempts(tx, recorded)
	byDestination := map[int64][]recordedResult{}
	for _, result := range recorded {
		byDestination[result.DestinationSeq] = append(byDestination[result.DestinationSeq], result)
	}
	return byDestination, nil
}

// moveDeliveriesOn gives each delivery its next state, and marks the results that were overtaken.
//
// Nearly every result finds its delivery pending, and leaves it so or delivered. What that does to
// the tallies is known without reading the row, so only the other results pay for changeDeliveries.
func moveDeliveriesOn(tx *db.Tx, results []recordedResult) error {
	var usual, unusual []*recordedResult
	for i := range results {
		if result := &results[i]; result.Next == model.Failed || result.challenged {
			unusual = append(unusual, result)
		} else {
			usual = append(usual, result)
		}
	}
	if err := applyResults(tx, usual, true); err != nil {
		return err
	}
	for _, result := range usual {
		if result.Next == model.Pending {
			freshQueuesOf(tx).end(result.DestinationSeq)
		}
		if result.overtaken {
			unusual = append(unusual, result)
		} else if result.arrived() {
			talliesOf(tx).add(result.DestinationSeq, result.Claim.ReceivedAt, talliedDelivered, 1)
		}
	}

	seqs := make([]int64, len(unusual))
	for i, result := range unusual {
		seqs[i] = result.Claim.DeliverySeq
	}
	return changeDeliveries(tx, seqs, func() error { return applyResults(tx, unusual, false) })
}

// applyResults changes each delivery that still stands where its claim found it. A delivery that was
// skipped meanwhile stays skipped, unless the attempt got through. The retry of an urgent one is urgent no more.
func applyResults(tx *db.Tx, results []*recordedResult, onlyIfPending bool) error {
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
			string(result.Next), int64(finishedAt), result.challenged, onlyIfPending, // $8 to $11
		}
	}
	changed, err := tx.ChangeEach(`
		UPDATE deliveries SET
			attempts = $3, lease_until = 0, last_status_code = $5, last_failure = $6, due_at = $7,
			challenged = $10, priority = CASE WHEN priority = -1 THEN 0 ELSE priority END,
			status = CASE WHEN status = 'pending' OR $8 = 'succeeded' THEN $8 ELSE status END,
			finished_at = CASE WHEN status = 'pending' OR $8 = 'succeeded' THEN $9 ELSE finished_at END,
			skip_reason = CASE WHEN $8 = 'succeeded' THEN '' ELSE skip_reason END
		WHERE seq = $1 AND cycle = $2 AND attempts + 1 = $3 AND lease_until = $4 AND (status = 'pending' OR NOT $11)`,
		argSets)
	for i, rows := range changed {
		results[i].overtaken = rows == 0
	}
	return err
}
