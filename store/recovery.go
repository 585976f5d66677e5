package store

import (
	"context"
	"slices"
	"strconv"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

const selectRecoveries = `
	SELECT seq, id, destination_seq, epoch, since, until, retrying, missed, phase, cursor_at, cursor_seq,
		total, queued, sent, created_at, finished_at, kind, failed_since, dropped, counted_at, delivered, overtaken,
		past_recipients, mass_seq
	FROM recoveries`

func recoveryColumns(r *model.Recovery) []any {
	return []any{
		&r.Seq, &r.ID, &r.DestinationSeq, &r.Epoch, &r.Since, &r.Until, &r.Retrying, &r.Missed,
		&r.Phase, &r.Reached.At, &r.Reached.Seq, &r.Total, &r.Queued, &r.Sent, &r.CreatedAt, &r.FinishedAt,
		&r.Kind, &r.FailedSince, &r.Dropped, &r.CountedAt, &r.Delivered, &r.Overtaken, &r.PastRecipients, &r.MassSeq,
	}
}

const selectRecoveryByID = selectRecoveries + ` WHERE id = $1 AND destination_seq = $2`

func findRecovery(tx *db.Tx, d model.Destination, id string) (model.Recovery, error) {
	return db.One(tx, recoveryColumns, selectRecoveryByID, id, d.Seq)
}

// Recovery finds one of a destination's recoveries.
func (s *Store) Recovery(ctx context.Context, d model.Destination, id string) (model.Recovery, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a recovery", recoveryColumns, selectRecoveryByID, id, d.Seq)
}

var recoveryListing = paging.Listing[model.Recovery]{
	Columns:     recoveryColumns,
	SelectBySeq: selectRecoveries + ` WHERE seq`,
	OrderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Recoveries lists a destination's recoveries.
func (s *Store) Recoveries(
	ctx context.Context, d model.Destination, page model.Page,
) (model.List[model.Recovery], error) {
	ofDestination := db.NewQuery(`SELECT created_at AS at, seq FROM recoveries WHERE destination_seq = ?`, d.Seq)
	return db.Read(ctx, s.db.ForPages, "list recoveries", func(tx *db.Tx) (model.List[model.Recovery], error) {
		return recoveryListing.Page(tx, page, model.Period{}, ofDestination)
	})
}

// RecentRecoveries returns a destination's running recoveries, and its latest one if that ended after endedAfter.
func (s *Store) RecentRecoveries(
	ctx context.Context, d model.Destination, endedAfter model.Millis,
) ([]model.Recovery, error) {
	return db.ReadAll(ctx, s.db.ForPages, "list recent recoveries", recoveryColumns, selectRecoveries+`
		WHERE destination_seq = $1 AND (
			finished_at = 0
			OR (finished_at > $2 AND seq = (SELECT max(seq) FROM recoveries WHERE destination_seq = $1)))
		ORDER BY seq`,
		d.Seq, endedAfter)
}

// RunningRecovery identifies a recovery, with enough data to tell whether it may have made progress.
type RunningRecovery struct {
	ID             string
	DestinationSeq int64
	// RecentAttempts is how many attempts its destination has had since a given hour.
	RecentAttempts int64
}

// OldestRunningRecoveries returns each destination's oldest running recovery. Later recoveries wait for it, so that
// they pick up whatever it leaves unsent if it is cancelled.
func (s *Store) OldestRunningRecoveries(ctx context.Context, sinceHour model.Millis) ([]RunningRecovery, error) {
	columns := func(r *RunningRecovery) []any { return []any{&r.ID, &r.DestinationSeq, &r.RecentAttempts} }
	return db.ReadAll(ctx, s.db.ForServer, "find running recoveries", columns, `
		SELECT id, destination_seq, (
			SELECT CAST(COALESCE(sum(succeeded + failed), 0) AS BIGINT) FROM tallies
			WHERE destination_seq = r.destination_seq AND hour >= $1)
		FROM recoveries r
		WHERE seq IN (SELECT min(seq) FROM recoveries WHERE finished_at = 0 GROUP BY destination_seq + 0)`,
		sinceHour)
}

// StartRecovery stores r, or returns model.ErrLimitReached if the destination already has limit running recoveries. For
// a model.RecoverChosen, chosen lists the seqs of the deliveries.
func (s *Store) StartRecovery(
	ctx context.Context, actor model.Actor, destinationID string, r model.Recovery, chosen []int64, limit int,
	key model.IdempotencyKey,
) (model.Recovery, error) {
	return db.Write(ctx, s.db, "start a recovery", func(tx *db.Tx) (model.Recovery, error) {
		earlier, err := findIDCreatedWithKey(tx, actor.WorkspaceSeq, key)
		if err != nil {
			return model.Recovery{}, err
		}
		d, err := lockDestination(tx, actor.WorkspaceSeq, destinationID)
		if err != nil {
			return model.Recovery{}, err
		}
		if earlier != "" {
			return findRecovery(tx, d, earlier)
		}
		err = db.CheckLimit(tx, limit,
			`SELECT count(*) FROM recoveries WHERE destination_seq = $1 AND finished_at = 0`, d.Seq)
		if err != nil {
			return model.Recovery{}, err
		}
		insertRecovery(tx, actor, d, r)
		saveIDCreatedWithKey(tx, actor.WorkspaceSeq, key, r.ID, r.CreatedAt)
		for some := range slices.Chunk(chosen, batchSize) {
			insert := db.NewQuery(`
				INSERT INTO recovery_choices (recovery_seq, received_at, delivery_seq)
				SELECT (SELECT seq FROM recoveries WHERE id = ?), received_at, seq FROM deliveries
				WHERE destination_seq + 0 = ? AND seq`, r.ID, d.Seq).In(some)
			tx.ExecForRows(len(some), insert.Text, insert.Args...)
		}
		return findRecovery(tx, d, r.ID)
	})
}

func insertRecovery(tx *db.Tx, actor model.Actor, d model.Destination, r model.Recovery) {
	tx.Exec(`
		INSERT INTO recoveries (
			id, destination_seq, epoch, kind, since, until, retrying, missed, dropped, failed_since, counted_at,
			phase, total, created_at, past_recipients, mass_seq)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)`,
		r.ID, d.Seq, d.Epoch, r.Kind, r.Since, r.Until, r.Retrying, r.Missed, r.Dropped, r.FailedSince, r.CountedAt,
		model.RecoveryResending, r.Total, r.CreatedAt, r.PastRecipients, r.MassSeq)
	change := model.Change{Action: model.ActionRecovered, Detail: strconv.Itoa(r.Total)}
	audit.RecordForDestination(tx, d, actor, change, r.CreatedAt)
}

func updateRecovery(tx *db.Tx, r model.Recovery) {
	tx.Exec(`
		UPDATE recoveries
		SET phase = $2, cursor_at = $3, cursor_seq = $4, queued = $5, sent = $6, finished_at = $7, overtaken = $8
		WHERE seq = $1`,
		r.Seq, r.Phase, r.Reached.At, r.Reached.Seq, r.Queued, r.Sent, r.FinishedAt, r.Overtaken)
}
