package store

import (
	"context"
	"errors"
	"math"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxCatchUps is how many catch-ups may resend one delivery. At a quiet destination, an event that always fails looks
// like an outage by itself, and would be resent after every successful event, forever.
const maxCatchUps = 3

// outage selects the deliveries of one destination whose last attempt failed within a period,
// and those that failed in it and then got no further than a firewall's challenge.
type outage struct {
	destination model.Destination
	period      model.Period
	// A delivery that waits for a retry is selected only if that is due after this time.
	dueAfter model.Millis
}

// where adds the selection to a query on deliveries, as a condition that follows WHERE or AND.
func (o outage) where(query db.Query) db.Query {
	return query.
		Add(` catch_ups < ? AND NOT `+isTest, maxCatchUps).
		Add(` AND (status || '' = 'failed' AND finished_at BETWEEN ? AND ?`, o.period.Since, o.period.Until).
		Add(` OR status || '' = 'pending' AND epoch + 0 = ? AND due_at + 0 > ? AND EXISTS (
			SELECT 1 FROM attempts a
			WHERE a.delivery_seq = deliveries.seq AND a.cycle = deliveries.cycle AND a.number = deliveries.attempts
				AND a.started_at + a.duration_ms >= ? AND a.started_at <= ?)`,
			o.destination.Epoch, o.dueAfter, o.period.Since, o.period.Until).
		Add(` OR challenged AND finished_at <= ? AND EXISTS (
			SELECT 1 FROM attempts a
			WHERE a.delivery_seq = deliveries.seq AND a.status_code NOT BETWEEN 200 AND 299
				AND a.started_at + a.duration_ms >= ?))`,
			o.period.Until, o.period.Since)
}

// selectAll returns a query for the seq of every selected delivery.
func (o outage) selectAll() db.Query {
	undelivered := o.where(db.NewQuery(
		`SELECT seq FROM deliveries WHERE destination_seq = ? AND status IN ('failed', 'pending') AND`,
		o.destination.Seq))
	return o.where(undelivered.Add(
		` UNION ALL SELECT seq FROM deliveries WHERE challenged AND destination_seq = ? AND`, o.destination.Seq))
}

// CatchUp handles a destination's ended outage, if it has one. If the destination has catch-up enabled and a delivery
// failed, it starts a recovery with the given id. It does so once for each outage.
func (s *Store) CatchUp(ctx context.Context, destination int64, id string, now model.Millis) error {
	var d model.Destination
	recovery := model.Recovery{ID: id, CreatedAt: now}
	recovery.Kind = model.RecoverOutage
	total, err := db.Read(ctx, s.db.ForServer, "count what an outage left", func(tx *db.Tx) (count int, err error) {
		d, err = findDestinationBySeq(tx, destination)
		if err != nil || !d.CatchUp || !d.Health.EndedOutageAt.IsSet() {
			return 0, err
		}
		recovery.FailedSince = d.Health.CatchUpFrom(d.Health.EndedOutageAt)
		query := outageOf(recovery, d, now).selectAll().Within(`SELECT count(*) FROM (`, `) counted`)
		return db.One(tx, db.Scalar[int], query.Text, query.Args...)
	})
	if err != nil {
		return err
	}
	recovery.Total = total

	err = s.db.Write(ctx, "start a catch-up", func(tx *db.Tx) error {
		locked, err := lockDestination(tx, d.WorkspaceSeq, d.ID)
		if err != nil {
			return err
		}
		cleared, err := tx.Change(`
			UPDATE destination_health SET ended_outage_at = 0 WHERE destination_seq = $1 AND ended_outage_at = $2`,
			d.Seq, d.Health.EndedOutageAt)
		if cleared > 0 && recovery.Total > 0 {
			insertRecovery(tx, model.Arauto(), locked, recovery)
		}
		return err
	})
	if errors.Is(err, model.ErrDestinationDeleted) {
		return nil
	}
	return err
}

func outageOf(catchUp model.Recovery, d model.Destination, now model.Millis) outage {
	period := model.Period{Since: catchUp.FailedSince, Until: catchUp.CreatedAt}
	return outage{destination: d, period: period, dueAfter: now}
}

// catchUpLateFailures resends the deliveries whose last attempt began in an outage, and has failed only now that the
// outage is over. The catch-up skipped them, because it ignores deliveries in flight.
func catchUpLateFailures(tx *db.Tx, destination int64, results []recordedResult, now model.Millis) error {
	var seqs []int64
	var rows db.Rows
	for _, result := range results {
		if result.Next == model.Failed && !result.isSuperseded {
			seqs = append(seqs, result.Claim.DeliverySeq)
			rows = append(rows,
				[]any{result.Claim.DeliverySeq, int64(result.Attempt.StartedAt), int64(now), int64(maxCatchUps)})
		}
	}
	return changeDeliveries(tx, seqs, func() error {
		resent, err := db.AllForRows(tx, db.Scalar[int64], `
			WITH r (delivery, began, due, most_catch_ups) AS (:rows)
			UPDATE deliveries SET `+newCycle+`,
				due_at = r.due, priority = 1, recovery_seq = 0, catch_ups = catch_ups + 1
			FROM r
			WHERE seq = r.delivery AND status || '' = 'failed' AND catch_ups < r.most_catch_ups AND NOT `+isTest+`
				AND EXISTS (
					SELECT 1 FROM destinations dest CROSS JOIN destination_health h
					WHERE dest.seq = deliveries.destination_seq AND h.destination_seq = dest.seq
						AND dest.catch_up AND dest.epoch = deliveries.epoch AND h.came_back_at > r.began)
			RETURNING seq`,
			rows)
		if len(resent) > 0 {
			tx.Notify(destination)
		}
		return err
	})
}

// CatchUpAfter returns the first catch-up that was started at a destination since an incident began, or nil.
func (s *Store) CatchUpAfter(
	ctx context.Context, d model.Destination, incidentAt model.Millis,
) (*model.Recovery, error) {
	return db.Optional(db.ReadOne(ctx, s.db.ForPages, "find a catch-up", recoveryColumns, selectRecoveries+`
		WHERE destination_seq = $1 AND kind = $2 AND created_at > $3 ORDER BY seq + 0 LIMIT 1`,
		d.Seq, model.RecoverOutage, incidentAt))
}

// CountForCatchUp counts the deliveries that a failing destination would be sent once it works: all pending ones, and
// those that have run out of attempts since the failures began.
func (s *Store) CountForCatchUp(ctx context.Context, d model.Destination, now model.Millis) (int, error) {
	// No retry is due after math.MaxInt64, so this selects only deliveries that have no retry left.
	failed := presentOutage(d, now)
	failed.dueAfter = math.MaxInt64
	query := failed.selectAll().Within(`SELECT (SELECT count(*) FROM (`, `) failed)`).
		Add(` + (SELECT count(*) FROM deliveries
			WHERE destination_seq = ? AND status = 'pending' AND epoch = ? AND priority IN `+allPriorities+`)`,
			d.Seq, d.Epoch)
	return db.ReadOne(ctx, s.db.ForPages, "count what failures have left", db.Scalar[int], query.Text, query.Args...)
}

func presentOutage(d model.Destination, now model.Millis) outage {
	return outage{destination: d, period: model.Period{Since: d.Health.CatchUpFrom(d.Health.FailingSince), Until: now}}
}

// retryAfterFix runs after an edit that may have fixed a destination, and clears the old receiver's Retry-After. If the
// destination is failing and has catch-up enabled, one delivery is retried at once, and the next success ends an outage
// however short the run of failures was.
func retryAfterFix(tx *db.Tx, d model.Destination, now model.Millis) error {
	catchesUp := d.CatchUp && d.Health.FailingSince.IsSet()
	if catchesUp {
		if err := resendOneOfOutage(tx, d, now); err != nil {
			return err
		}
	}
	tx.Exec(`
		UPDATE destination_health SET held_until = 0, mended = (failures > 0 AND $2), catch_up_declined_at = $3
		WHERE destination_seq = $1`,
		d.Seq, catchesUp, d.Health.CatchUpDeclinedAt)
	return nil
}

// resendOneOfOutage resends one delivery of the current outage. If it can, it avoids the delivery that failed last,
// whose event may always fail.
func resendOneOfOutage(tx *db.Tx, d model.Destination, now model.Millis) error {
	query := presentOutage(d, now).selectAll().Limit(2).
		Within(`SELECT received_at, seq FROM deliveries WHERE seq IN (`, `)`).
		Add(` ORDER BY seq = ? LIMIT 1`, d.Health.LastFailedSeq)
	position, err := db.Optional(db.One(tx, paging.PositionColumns, query.Text, query.Args...))
	if err != nil || position == nil {
		return err
	}
	_, err = resendUrgently(tx, model.Arauto(), model.Delivery{Position: *position}, d, 0, now)
	return err
}
