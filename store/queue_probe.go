package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A failing destination with catch-up has the time of its next probe in destination_health.probe_at. Each failed
// attempt moves that time on, and a success clears it. So a probe is made only where nothing else has been tried, and
// until then a destination costs nothing. The sweep finds due probes, and a claim makes one like any other attempt.

// nextToProbe is the seq of the delivery that would serve for a probe of dest, whose health is h, or NULL. It is the
// one that failed longest ago, so the deliveries take turns.
const nextToProbe = `(
	SELECT candidates.seq FROM (
		SELECT (
			SELECT d.seq FROM deliveries d CROSS JOIN events e
			WHERE d.destination_seq = dest.seq AND d.status = statuses.column1 AND d.failed_at <> 0
				AND d.failed_at >= ` + catchUpFrom + ` AND d.attempts > 0 AND d.risky_probes < ` + maxRiskyProbes + `
				AND (d.status || '' <> 'pending' OR d.epoch + 0 = dest.epoch) AND NOT ` + hasEarlier + `
				AND e.seq = d.event_seq AND NOT ` + isBeingErased + ` AND NOT ` + isRecalled + `
			ORDER BY d.failed_at LIMIT 1) AS seq
		FROM (VALUES ('pending'), ('failed'), ('succeeded')) statuses) candidates
	CROSS JOIN deliveries chosen WHERE chosen.seq = candidates.seq ORDER BY chosen.failed_at, chosen.seq + 0 LIMIT 1)`

// maxRiskyProbes is model.MaxRiskyProbes.
const maxRiskyProbes = `3`

// nextProbeAt is when dest, whose health is h, will be probed, or 0 if it will not.
const nextProbeAt = `CASE WHEN h.probe_at > 0 AND dest.catch_up AND ` + nextToProbe + ` IS NOT NULL
	THEN h.probe_at ELSE 0 END`

// claimProbe adds a probe to an empty batch, or ends the destination's probes if no delivery can serve for one.
func (c *claimer) claimProbe(batch *batchBuilder) error {
	destination := batch.Destination
	now := c.round.Now
	// Moving the time on is what makes one node's claim win. If that node dies, the probe is due again after a lease.
	retryAt := now.Add(c.round.Lease)
	// Waiting for a node that is recording a result there could deadlock.
	won, err := c.tx.Change(`
		UPDATE destination_health SET probe_at = $3 WHERE destination_seq = (
			SELECT destination_seq FROM destination_health WHERE destination_seq = $1 AND probe_at = $2
			FOR UPDATE SKIP LOCKED)`,
		destination.Seq, destination.Health.ProbeAt, retryAt)
	if err != nil || won == 0 {
		return err
	}
	delivery, err := db.One(c.tx, db.Scalar[int64], `
		SELECT COALESCE(`+nextToProbe+`, 0) FROM destinations dest CROSS JOIN destination_health h
		WHERE dest.seq = $1 AND h.destination_seq = $1`,
		destination.Seq)
	if err != nil {
		return err
	}
	if delivery == 0 {
		endProbes(c.tx, destination.Seq, now)
		return nil
	}
	// The delivery may be in flight, which is as good as a probe.
	candidates, err := c.due(batch).findProbe(c.tx, delivery)
	if err != nil {
		return err
	}
	c.take(batch, candidates, 1)
	if batch.Shortage == model.OutOfSlots {
		batch.Shortage = model.NoShortage
	}
	return nil
}

// endProbes stops a destination's probes. If deliveries still await a catch-up, it leaves a note for the alerts.
func endProbes(tx *db.Tx, destination int64, now model.Millis) {
	tx.Exec(`
		UPDATE destination_health AS h SET probe_at = 0, probes_ended_at = CASE
			WHEN (SELECT `+countToCatchUp+` FROM destinations dest WHERE dest.seq = $1) > 0 THEN $2 ELSE probes_ended_at
		END
		WHERE destination_seq = $1`,
		destination, now)
}

// probeNow makes a probe due at once, if the destination is failing.
func probeNow(tx *db.Tx, destination int64, now model.Millis) {
	tx.Exec(`UPDATE destination_health SET probe_at = $2 WHERE destination_seq = $1 AND failing_since > 0`,
		destination, now)
	tx.NotifyUrgently(destination)
}
