package store

import (
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// recordedResult is a result, with what was found out while recording it.
type recordedResult struct {
	*model.Result
	// isSuperseded says that a resend or another node changed the delivery while the attempt ran.
	isSuperseded bool
	// challenged says that the attempt's 2xx came from a firewall.
	challenged bool
}

// isDelivered reports whether the result marked its delivery as delivered: succeeded, and not by a firewall's
// challenge.
func (r recordedResult) isDelivered() bool {
	return r.Next == model.Succeeded && !r.challenged && !r.isSuperseded
}

// recordAttempts stores finished attempts and their effect on deliveries, and returns them by destination.
func recordAttempts(tx *db.Tx, results []model.Result) (map[int64][]recordedResult, error) {
	recorded := make([]recordedResult, 0, len(results))
	for i := range results {
		if result := &results[i]; result.IsWithdrawn {
			if err := releaseClaim(tx, *result); err != nil {
				return nil, err
			}
		} else {
			recorded = append(recorded, recordedResult{Result: result, challenged: result.Attempt.StoppedAtFirewall()})
		}
	}
	if err := updateDeliveryStates(tx, recorded); err != nil {
		return nil, err
	}
	if err := insertAttempts(tx, recorded); err != nil {
		return nil, err
	}
	byDestination := map[int64][]recordedResult{}
	for _, result := range recorded {
		byDestination[result.DestinationSeq] = append(byDestination[result.DestinationSeq], result)
	}
	return byDestination, nil
}

// updateDeliveryStates gives each delivery its next state, and marks the results that were superseded.
//
// Nearly every result finds its delivery pending, and leaves it pending or delivered. The effect on the tallies is then
// known without reading the row, so only the other results pay for changeDeliveries.
func updateDeliveryStates(tx *db.Tx, results []recordedResult) error {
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
		if result.isSuperseded {
			unusual = append(unusual, result)
		} else if result.isDelivered() {
			talliesOf(tx).add(result.DestinationSeq, result.Claim.ReceivedAt, talliedDelivered, 1)
		}
	}

	seqs := make([]int64, len(unusual))
	for i, result := range unusual {
		seqs[i] = result.Claim.DeliverySeq
	}
	return changeDeliveries(tx, seqs, func() error { return applyResults(tx, unusual, false) })
}

// applyResults updates each delivery that is unchanged since its claim, and marks the other results as superseded. A
// delivery that was skipped meanwhile stays skipped, unless the attempt succeeded. An urgent delivery becomes live.
func applyResults(tx *db.Tx, results []*recordedResult, onlyIfPending bool) error {
	rows := make(db.Rows, len(results))
	for i, result := range results {
		finishedAt := result.EndedAt
		if result.Next == model.Pending {
			finishedAt = 0
		}
		claim := result.Claim
		attempt := result.Attempt
		rows[i] = []any{
			claim.DeliverySeq, int64(attempt.Cycle), int64(attempt.Number), int64(claim.LeaseUntil), onlyIfPending,
			int64(attempt.StatusCode), string(attempt.Failure), result.challenged,
			string(result.Next), int64(result.DueAt), int64(finishedAt),
		}
	}
	columns := func(k *model.CycleKey) []any { return []any{&k.DeliverySeq, &k.Cycle} }
	changed, err := db.AllForRows(tx, columns, `
		WITH r (delivery, of_cycle, number, lease, only_if_pending, code, failure, by_firewall, next, due, finished)
			AS (:rows)
		UPDATE deliveries SET
			attempts = r.number, lease_until = 0, last_status_code = r.code, last_failure = r.failure, due_at = r.due,
			challenged = r.by_firewall, priority = CASE WHEN priority = -1 THEN 0 ELSE priority END,
			status = CASE WHEN status = 'pending' OR r.next = 'succeeded' THEN r.next ELSE status END,
			finished_at = CASE WHEN status = 'pending' OR r.next = 'succeeded' THEN r.finished ELSE finished_at END,
			skip_reason = CASE WHEN r.next = 'succeeded' THEN '' ELSE skip_reason END
		FROM r
		WHERE seq = r.delivery AND cycle = r.of_cycle AND attempts + 1 = r.number AND lease_until = r.lease
			AND (status = 'pending' OR NOT r.only_if_pending)
		RETURNING seq, cycle`,
		rows)
	for _, result := range results {
		result.isSuperseded = !slices.Contains(changed, result.Claim.CycleKey)
	}
	return err
}
