package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// healthChange is what a round's results mean for one destination's health.
type healthChange struct {
	// succeeded says that an attempt reached the application, which ends a run of failures.
	succeeded bool
	// triedAddress is the UntriedSince of a new address that has now had an attempt, or 0.
	triedAddress model.Millis
	// since accumulates the results after the last successful attempt.
	since model.Health
}

func (c *healthChange) add(result recordedResult) {
	if result.Attempt.Failure.IsProxyFault() {
		// The request never reached the receiver, so it is neither tried nor failing. Its owner has nothing to fix.
		return
	}
	c.triedAddress = max(c.triedAddress, result.Claim.UntriedSince)
	c.since.RetryAfterUntil = max(c.since.RetryAfterUntil, result.RetryAfterUntil)
	switch {
	case result.challenged:
		// The delivery counts as succeeded, but says nothing of whether the application works.
		c.since.ChallengedAt = result.EndedAt
	case result.Attempt.Succeeded():
		c.succeeded = true
		c.since.FailingSince = 0
		c.since.Failures = 0
		c.since.ChallengedAt = 0
	case result.isSuperseded:
		// No retry follows this failure, so counting it could leave a healthy destination shown as failing.
	default:
		c.since.FailingSince = model.Earliest(c.since.FailingSince, result.Attempt.StartedAt)
		c.since.Failures++
		c.since.LastFailedSeq = result.Claim.DeliverySeq
		if result.Next == model.Failed {
			c.since.ExhaustedAt = result.EndedAt
		}
	}
}

// recordHealth updates a destination's health: a success ends its run of failures, and later results are added.
func recordHealth(tx *db.Tx, destination int64, results []recordedResult, round Round) {
	var change healthChange
	for _, result := range results {
		change.add(result)
	}
	if change.triedAddress.IsSet() {
		// If the address was changed again while the attempt ran, the newer one is still untried.
		tx.Exec(`UPDATE destination_health SET untried_since = 0 WHERE destination_seq = $1 AND untried_since = $2`,
			destination, change.triedAddress)
	}
	if change.succeeded {
		endFailures(tx, destination, round.Now.Add(-round.OutageAfter), round.Now)
	}
	since := change.since
	if since.LastFailedSeq != 0 {
		tx.Exec(`
			UPDATE destination_health SET
				failing_since = COALESCE(NULLIF(failing_since, 0), $2),
				failures = failures + $3,
				last_failed_seq = $4,
				exhausted_at = COALESCE(NULLIF(CAST($5 AS BIGINT), 0), exhausted_at)
			WHERE destination_seq = $1`,
			destination, since.FailingSince, since.Failures, since.LastFailedSeq, since.ExhaustedAt)
	}
	if since.RetryAfterUntil.IsSet() {
		// A later Retry-After time stays, unless it exceeds the maximum, which means that the clock went backwards.
		tx.Exec(`
			UPDATE destination_health SET held_until = $2
			WHERE destination_seq = $1 AND held_until NOT BETWEEN $2 AND $3`,
			destination, since.RetryAfterUntil, round.Now.Add(model.MaxRetryAfter))
	}
	if since.ChallengedAt.IsSet() {
		tx.Exec(`UPDATE destination_health SET challenged_at = $2 WHERE destination_seq = $1`,
			destination, since.ChallengedAt)
	}
}

// endFailures resets a destination's run of failures. The run was an outage if it began by outageBy, or if the owner
// had to fix something. An outage's end is recorded in the same transaction as the success, so that its catch-up is
// neither lost nor duplicated. The last condition avoids writing a healthy destination's row.
func endFailures(tx *db.Tx, destination int64, outageBy, now model.Millis) {
	tx.Exec(`
		UPDATE destination_health SET
			ended_outage_at = CASE
				WHEN ended_outage_at = 0 AND (mended OR failing_since <= $2) THEN failing_since
				ELSE ended_outage_at
			END,
			came_back_at = CASE WHEN failures > 0 AND (mended OR failing_since <= $2) THEN $3 ELSE came_back_at END,
			failing_since = 0, failures = 0, mended = FALSE, challenged_at = 0
		WHERE destination_seq = $1 AND (failures > 0 OR challenged_at > 0)`,
		destination, int64(outageBy), int64(now))
}

// markUntried marks a destination as untried until its next attempt.
func markUntried(tx *db.Tx, destination int64, now model.Millis) {
	tx.Exec(`UPDATE destination_health SET untried_since = $2 WHERE destination_seq = $1`, destination, now)
}

func recordWaitNote(tx *db.Tx, destination int64, note model.WaitNote, now model.Millis) {
	tx.Exec(`
		UPDATE destination_health SET wait_reason = $2, wait_per_second = $3, wait_noted_at = $4
		WHERE destination_seq = $1`,
		destination, note.Reason, note.PerSecond, now)
}

// pauseIfRequested pauses the results' destination if one of them asks for that. A result counts only if the
// destination's credentials are unchanged, since its owner may have fixed them meanwhile.
func pauseIfRequested(tx *db.Tx, results []recordedResult) error {
	for _, result := range results {
		if result.PauseFor == "" {
			continue
		}
		paused, err := tx.Change(`
			UPDATE destinations SET paused_at = $3, pause_reason = $4
			WHERE seq = $1 AND credentials = $2 AND paused_at = 0 AND deleted_at = 0`,
			result.DestinationSeq, result.Credentials, result.EndedAt, result.PauseFor)
		if err != nil {
			return err
		}
		if paused == 0 {
			continue
		}
		d, err := findDestinationBySeq(tx, result.DestinationSeq)
		if err != nil {
			return err
		}
		audit.RecordForDestination(tx, d, model.Arauto(), model.Change{Action: model.ActionPaused}, result.EndedAt)
	}
	return nil
}
