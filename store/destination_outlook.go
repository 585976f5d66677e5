package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Outlook sums up what a destination has not received, and what will become of that.
func (s *Store) Outlook(ctx context.Context, d model.Destination, now model.Millis) (model.Outlook, error) {
	return db.Read(ctx, s.db.ForPages, "count undelivered events", func(tx *db.Tx) (model.Outlook, error) {
		return findOutlook(tx, d, now)
	})
}

func findOutlook(tx *db.Tx, d model.Destination, now model.Millis) (model.Outlook, error) {
	var canBringForward bool
	var probeAt model.Millis
	// The outage may have ended since d was read, which clears the next probe, so both are read together.
	columns := func(o *model.Outlook) []any {
		return []any{&o.Blocked, &o.Challenged, &o.ToCatchUp, &canBringForward, &probeAt, &d.Health.FailingSince}
	}
	outlook, err := db.One(tx, columns, `
		SELECT
			(SELECT count(*) FROM (
				SELECT 1 FROM deliveries
				WHERE destination_seq = $1 AND status = 'pending' AND epoch = dest.epoch
					AND priority >= `+minBlockedPriority+`
				LIMIT CAST($2 AS BIGINT)) blocked),
			(SELECT count(*) FROM (
				SELECT 1 FROM deliveries WHERE destination_seq = $1 AND challenged AND NOT arrived_before
				LIMIT CAST($2 AS BIGINT)) challenged),
			`+countToCatchUp+`,
			`+catchUpFrom+` IS NOT NULL AND EXISTS (
				SELECT 1 FROM deliveries
				WHERE destination_seq = $1 AND status = 'pending' AND failed_at <> 0 AND epoch + 0 = dest.epoch),
			`+nextProbeAt+`, h.failing_since
		FROM destinations dest CROSS JOIN destination_health h WHERE dest.seq = $1 AND h.destination_seq = $1`,
		d.Seq, model.CountCap)
	if err != nil {
		return model.Outlook{}, err
	}
	if outlook.ToCatchUp > 0 || canBringForward {
		outlook.CatchUp = d.CatchUpForecast(probeAt)
	}
	outlook.Retrying, err = countRetrying(tx, d, now)
	if err != nil {
		return model.Outlook{}, err
	}
	kept, err := findTotals(tx, d.WorkspaceSeq, d.ID)
	if err != nil {
		return model.Outlook{}, err
	}
	outlook.OnTheWay = kept.counts().OnTheWay
	outlook.Dropped = kept.dropped
	outlook.NeedResend = kept.owed - outlook.ToCatchUp
	if outlook.Challenged > 0 {
		outlook.LastChallenge, err = findLastChallenge(tx, d)
		if err != nil {
			return model.Outlook{}, err
		}
	}
	outlook.LastFailure, err = findLastFailure(tx, d)
	return outlook, err
}

// CountForMove counts what a failing destination would be sent once it works, if it had catch-up: an edit can turn that
// on as it moves the destination.
func (s *Store) CountForMove(ctx context.Context, d model.Destination) (int, error) {
	return db.ReadOne(ctx, s.db.ForPages, "count what failures have left", db.Scalar[int], `
		SELECT `+countToCatchUp+` + `+countPending+`
		FROM (SELECT seq, epoch, TRUE AS catch_up FROM destinations WHERE seq = $1) dest
		CROSS JOIN destination_health h WHERE h.destination_seq = $1`,
		d.Seq)
}

// countRetrying counts the events that wait for a retry and have not arrived, apart from tests, up to model.CountCap.
func countRetrying(tx *db.Tx, d model.Destination, now model.Millis) (int, error) {
	retrying := db.NewQuery(`
		SELECT 1 FROM deliveries
		WHERE destination_seq = ? AND status = 'pending' AND epoch = ? AND priority IN `+allPriorities+`
			AND due_at > ?`,
		d.Seq, d.Epoch, now)
	count := func(rows db.Query) (int, error) {
		query := rows.Limit(model.CountCap).Within(`SELECT count(*) FROM (`, `) retrying`)
		return db.One(tx, db.Scalar[int], query.Text, query.Args...)
	}
	all, err := count(retrying)
	// Recognising a test means reading its event, which is not worth it for a count that has stopped at its cap.
	if err != nil || all == 0 || all == model.CountCap {
		return all, err
	}
	return count(retrying.Add(` AND NOT arrived_before AND NOT ` + isTest))
}
