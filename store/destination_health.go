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
	// wasTested and wasProbed say that such an attempt was a test or a probe, which ends an outage however short.
	wasTested, wasProbed bool
	// hasProbeResult says that a probe has ended, however it went.
	hasProbeResult bool
	// firstFailureAt is the earliest start of a failed attempt whose delivery a catch-up may send.
	firstFailureAt model.Millis
	// triedAddress is the UntriedSince of a new address that has now had an attempt, or 0.
	triedAddress model.Millis
	// since accumulates the results after the last successful attempt.
	since model.Health
}

func (c *healthChange) add(result recordedResult) {
	isProbe := result.Claim.Kind == model.Probe
	c.hasProbeResult = c.hasProbeResult || isProbe
	c.since.ProbeAt = max(c.since.ProbeAt, result.NextProbeAt)
	if result.Attempt.Failure.IsPlatformFault() {
		// The request never reached the receiver, so it is neither tried nor failing. Its owner has nothing to fix.
		return
	}
	if result.Attempt.Failure == model.TemplateFailed {
		// Nor did this one, but the owner has a template to fix, and has to hear of that.
		c.since.LastFailedSeq = result.Claim.DeliverySeq
		if !result.Claim.IsTest {
			c.since.ExhaustedAt = result.EndedAt
		}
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
		c.wasTested = c.wasTested || result.Claim.IsTest
		c.wasProbed = c.wasProbed || isProbe
		c.since.FailingSince = 0
		c.since.Failures = 0
		c.since.ChallengedAt = 0
	case result.isSuperseded:
		// No retry follows this failure, so counting it could leave a healthy destination shown as failing.
	default:
		c.since.FailingSince = model.Earliest(c.since.FailingSince, result.Attempt.StartedAt)
		c.since.Failures++
		if result.CatchUp.FailedAt.IsSet() {
			c.firstFailureAt = model.Earliest(c.firstFailureAt, result.Attempt.StartedAt)
		}
		c.since.LastFailedSeq = result.Claim.DeliverySeq
		if result.Next == model.Failed {
			c.since.ExhaustedAt = result.EndedAt
		}
	}
}

// findUnhealthy returns those of some destinations that have a run of failures, or a firewall in the way.
func findUnhealthy(tx *db.Tx, destinations []int64) ([]int64, error) {
	return db.AllForRows(tx, db.Scalar[int64], `
		WITH given (seq) AS (:rows)
		SELECT seq FROM given
		WHERE (SELECT failures > 0 OR challenged_at > 0 FROM destination_health WHERE destination_seq = given.seq)`,
		db.RowsOf(destinations))
}

// recordHealth updates a destination's health: a success ends its run of failures, and later results are added.
func recordHealth(tx *db.Tx, destination int64, isUnhealthy bool, results []recordedResult, now model.Millis) {
	var change healthChange
	for _, result := range results {
		change.add(result)
	}
	if change.triedAddress.IsSet() {
		// If the address was changed again while the attempt ran, the newer one is still untried.
		tx.Exec(`UPDATE destination_health SET untried_since = 0 WHERE destination_seq = $1 AND untried_since = $2`,
			destination, change.triedAddress)
	}
	if change.succeeded && (isUnhealthy || change.wasTested) {
		endFailures(tx, destination, change, now)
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
	if change.firstFailureAt.IsSet() {
		// An attempt that began in an outage can fail after its end. A catch-up leaves out what is in flight.
		tx.Exec(`
			UPDATE destination_health SET ended_outage_at = $2
			WHERE destination_seq = $1 AND came_back_at > $2 AND ended_outage_at = 0`,
			destination, change.firstFailureAt)
	}
	if since.ProbeAt.IsSet() {
		// A later time stays, since it may come from a Retry-After. A probe replaces the time that its claim has set.
		tx.Exec(`
			UPDATE destination_health SET probe_at = $2
			WHERE destination_seq = $1 AND failing_since > 0 AND (probe_at < $2 OR $3)`,
			destination, since.ProbeAt, change.hasProbeResult)
	}
	if since.RetryAfterUntil.IsSet() {
		// A later Retry-After time stays, unless it exceeds the maximum, which means that the clock went backwards.
		tx.Exec(`
			UPDATE destination_health SET held_until = $2
			WHERE destination_seq = $1 AND held_until NOT BETWEEN $2 AND $3`,
			destination, since.RetryAfterUntil, now.Add(model.MaxRetryAfter))
	}
	if since.ChallengedAt.IsSet() {
		tx.Exec(`UPDATE destination_health SET challenged_at = $2 WHERE destination_seq = $1`,
			destination, since.ChallengedAt)
	}
}

// endFailures resets a destination's run of failures. The run was an outage if the destination was failing by
// model.Health.IsFailing, or if a probe, a test or an owner's fix ended it. A test ends one even without such a run,
// since retries may be waiting. An outage's end is recorded in the same transaction as the success, so that its
// catch-up is neither lost nor duplicated.
func endFailures(tx *db.Tx, destination int64, change healthChange, now model.Millis) {
	const endsOutage = `($3 OR failures > 0 AND (
		$4 OR mended OR failures >= $5 OR incident_at > 0 OR exhausted_at >= failing_since))`
	tx.Exec(`
		UPDATE destination_health SET
			ended_outage_at = CASE
				WHEN ended_outage_at = 0 AND `+endsOutage+` THEN COALESCE(NULLIF(failing_since, 0), $2)
				ELSE ended_outage_at
			END,
			came_back_at = CASE WHEN `+endsOutage+` THEN $2 ELSE came_back_at END,
			catch_up_clock = CASE WHEN $3 OR mended THEN 0 ELSE catch_up_clock END,
			failing_since = 0, failures = 0, mended = FALSE, challenged_at = 0, probe_at = 0, probes_ended_at = 0
		WHERE destination_seq = $1 AND (failures > 0 OR challenged_at > 0 OR $3)`,
		destination, int64(now), change.wasTested, change.wasProbed, model.FailingThreshold)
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
