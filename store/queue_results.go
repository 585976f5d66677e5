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
	lockChainsOf(tx, results)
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
	saveCatchUpStates(tx, recorded)
	if err := recordLateArrivals(tx, recorded); err != nil {
		return nil, err
	}
	if err := updateChains(tx, chainPositionsOf(recorded)); err != nil {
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
	var usual, unusual, failedExtra []*recordedResult
	for i := range results {
		switch result := &results[i]; {
		case result.Claim.Kind != model.Scheduled && result.Next == model.Pending:
			failedExtra = append(failedExtra, result)
		case result.Next == model.Failed || result.challenged:
			unusual = append(unusual, result)
		default:
			usual = append(usual, result)
		}
	}
	if err := applyFailedExtraAttempts(tx, failedExtra); err != nil {
		return err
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
		if result.Next == model.Succeeded {
			recountRecallsOf(tx, result.Claim.EventSeq)
		}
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
			claim.DeliverySeq, int64(claim.Cycle), int64(claim.Index), int64(claim.LeaseUntil), onlyIfPending,
			int64(attempt.StatusCode), string(attempt.Failure), result.challenged,
			string(result.Next), int64(result.DueAt), int64(finishedAt),
		}
	}
	return applyUnlessSuperseded(tx, results, `
		WITH r (delivery, of_cycle, number, lease, only_if_pending, code, failure, by_firewall, next, due, finished)
			AS (:rows)
		UPDATE deliveries SET
			attempts = r.number, lease_until = 0, last_status_code = r.code, last_failure = r.failure, due_at = r.due,
			challenged = r.by_firewall, priority = CASE WHEN priority = -1 THEN 0 ELSE priority END,
			status = CASE WHEN status = 'pending' OR r.next = 'succeeded' THEN r.next ELSE status END,
			finished_at = CASE WHEN status = 'pending' OR r.next = 'succeeded' THEN r.finished ELSE finished_at END,
			skip_reason = CASE WHEN r.next = 'succeeded' THEN '' ELSE skip_reason END,
			arrived_before = arrived_before AND (r.next <> 'succeeded' OR r.by_firewall)
		FROM r
		WHERE seq = r.delivery AND cycle = r.of_cycle AND attempts + 1 = r.number AND lease_until = r.lease
			AND (status = 'pending' AND NOT arrived_before OR NOT r.only_if_pending)
		RETURNING seq, cycle`,
		rows)
}

// applyFailedExtraAttempts counts probes, and retries that were brought forward, and leaves all else as it was before.
func applyFailedExtraAttempts(tx *db.Tx, results []*recordedResult) error {
	rows := make(db.Rows, len(results))
	for i, result := range results {
		claim := result.Claim
		rows[i] = []any{
			claim.DeliverySeq, int64(claim.Cycle), int64(claim.Index), int64(claim.LeaseUntil), int64(result.DueAt),
		}
	}
	return applyUnlessSuperseded(tx, results, `
		WITH r (delivery, of_cycle, number, lease, due) AS (:rows)
		UPDATE deliveries SET
			attempts = r.number, lease_until = 0, due_at = CASE WHEN status = 'pending' THEN r.due ELSE due_at END
		FROM r
		WHERE seq = r.delivery AND cycle = r.of_cycle AND attempts + 1 = r.number AND lease_until = r.lease
		RETURNING seq, cycle`,
		rows)
}

// applyUnlessSuperseded runs a statement that returns the cycles that it has changed, and marks the other results.
func applyUnlessSuperseded(tx *db.Tx, results []*recordedResult, statement string, rows db.Rows) error {
	columns := func(k *model.CycleKey) []any { return []any{&k.DeliverySeq, &k.Cycle} }
	changed, err := db.AllForRows(tx, columns, statement, rows)
	for _, result := range results {
		result.isSuperseded = !slices.Contains(changed, result.Claim.CycleKey)
	}
	return err
}

// saveCatchUpStates stores what only matters for a delivery that has failed, which a first success has no need of. An
// event that has arrived before, or that a later one has overtaken, is not for a catch-up to send.
func saveCatchUpStates(tx *db.Tx, results []recordedResult) {
	var rows db.Rows
	for _, result := range results {
		claim := result.Claim
		state := result.CatchUp
		isUnchanged := state == claim.CatchUp && claim.Kind == model.Scheduled && !claim.ScheduledAt.IsSet()
		if result.isSuperseded || isUnchanged {
			continue
		}
		rows = append(rows, []any{
			claim.DeliverySeq, int64(claim.Index - claim.Number()),
			int64(state.FailedAt), state.MayHaveActed, int64(state.RiskyProbes),
		})
	}
	tx.ExecRows(`
		WITH r (delivery, extra, failed, acted, probes) AS (:rows)
		UPDATE deliveries AS d SET
			extra_attempts = r.extra, scheduled_at = 0, may_have_acted = r.acted, risky_probes = r.probes,
			failed_at = CASE WHEN arrived_before OR `+isOvertaken+` THEN 0 ELSE r.failed END
		FROM r WHERE seq = r.delivery`,
		rows)
}

// recordLateArrivals notes the events that arrived by an attempt which a resend had superseded.
func recordLateArrivals(tx *db.Tx, results []recordedResult) error {
	var seqs []int64
	for _, result := range results {
		if result.isSuperseded && result.Attempt.Arrived() {
			seqs = append(seqs, result.Claim.DeliverySeq)
		}
	}
	return markArrivedBefore(tx, seqs)
}

// markArrivedBefore records that deliveries have arrived, unless their current cycle says so itself.
func markArrivedBefore(tx *db.Tx, seqs []int64) error {
	return updateDeliveries(tx, seqs, db.NewQuery(`
		UPDATE deliveries SET arrived_before = TRUE, failed_at = 0
		WHERE (status || '' <> 'succeeded' OR challenged) AND seq`))
}

func chainPositionsOf(results []recordedResult) []chainPosition {
	var positions []chainPosition
	for _, result := range results {
		if claim := &result.Claim; claim.OrderKey != "" {
			positions = append(positions, chainPosition{result.DestinationSeq, claim.OrderKey, claim.EventSeq})
		}
	}
	return positions
}
