package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// destinationsPerBatch is how many destinations one transaction counts, or starts or cancels the recoveries of.
const destinationsPerBatch = 40

// massRecoveryJob is a mass recovery, without its figures, and with the state of its job.
type massRecoveryJob struct {
	model.MassRecovery
	// cursor is the last destination that has been looked at.
	cursor  int64
	hasWork bool
}

// MassRecoveriesWithWork returns the ids of the mass recoveries for which AdvanceMassRecovery has something to do.
func (s *Store) MassRecoveriesWithWork(ctx context.Context) ([]string, error) {
	return db.ReadAll(ctx, s.db.ForServer, "find mass recoveries to go on with", db.Scalar[string],
		`SELECT id FROM mass_recoveries WHERE has_work`)
}

// AdvanceMassRecovery starts or cancels a mass recovery's next recoveries, and reports whether there may be more. newID
// makes a recovery's id.
func (s *Store) AdvanceMassRecovery(
	ctx context.Context, id string, newID func() string, now model.Millis,
) (more bool, err error) {
	columns := func(m *massRecoveryJob) []any {
		return []any{&m.Seq, &m.Since, &m.Until, &m.CreatedAt, &m.CancelledAt, &m.cursor, &m.hasWork}
	}
	m, err := db.ReadOne(ctx, s.db.ForServer, "read a mass recovery", columns,
		`SELECT seq, since, until, created_at, cancelled_at, cursor_seq, has_work FROM mass_recoveries WHERE id = $1`,
		id)
	switch {
	case err != nil || !m.hasWork:
		return false, err
	case m.CancelledAt.IsSet():
		return s.cancelNextRecoveries(ctx, m, now)
	}
	return s.startNextRecoveries(ctx, m, newID, now)
}

func (s *Store) startNextRecoveries(
	ctx context.Context, m massRecoveryJob, newID func() string, now model.Millis,
) (more bool, err error) {
	lacking, err := s.countByDestination(ctx, m.MassRecovery, m.cursor, now)
	if err != nil {
		return false, err
	}
	reached := m.cursor
	more = len(lacking) == destinationsPerBatch
	if more {
		reached = lacking[destinationsPerBatch-1].Seq
	}
	lacking = slices.DeleteFunc(lacking, func(d destinationCount) bool { return d.total == 0 })
	return more, s.db.Write(ctx, "start a mass recovery's recoveries", func(tx *db.Tx) error {
		var locks []db.Lock
		for _, d := range lacking {
			locks = append(locks, db.DestinationLock(d.ID))
		}
		tx.Lock(locks...)
		// The request that started it and the job may both be advancing it, and it may have been cancelled.
		isCurrent, err := tx.Change(`
			UPDATE mass_recoveries SET cursor_seq = $3, has_work = $4
			WHERE seq = $1 AND cursor_seq = $2 AND cancelled_at = 0`,
			m.Seq, m.cursor, reached, more)
		if err != nil || isCurrent == 0 {
			return err
		}
		for _, found := range lacking {
			d, err := db.Optional(findDestinationBySeq(tx, found.Seq))
			if err != nil {
				return err
			}
			if d != nil && !d.IsDeleted() {
				r := recoveryOf(m.MassRecovery)
				r.ID = newID()
				r.Total = found.total
				insertRecovery(tx, model.Platform(), *d, r)
			}
		}
		return nil
	})
}

func (s *Store) cancelNextRecoveries(ctx context.Context, m massRecoveryJob, now model.Millis) (more bool, err error) {
	return db.Write(ctx, s.db, "cancel a mass recovery's recoveries", func(tx *db.Tx) (bool, error) {
		destinations, err := db.All(tx, destinationColumns, selectDestinations+` WHERE seq IN (
			SELECT destination_seq FROM recoveries WHERE mass_seq = $1 AND mass_seq <> 0 AND finished_at = 0
			LIMIT CAST($2 AS BIGINT))`,
			m.Seq, destinationsPerBatch)
		if err != nil {
			return false, err
		}
		var locks []db.Lock
		for _, d := range destinations {
			locks = append(locks, db.DestinationLock(d.ID), db.HistoryLock(d.WorkspaceSeq))
		}
		tx.Lock(locks...)
		restored := 0
		for _, d := range destinations {
			r, err := db.One(tx, recoveryColumns,
				selectRecoveries+` WHERE destination_seq = $1 AND mass_seq + 0 = $2`, d.Seq, m.Seq)
			if err == nil && !r.IsFinished() && restored < batchSize {
				restored += r.Queued - r.Sent
				err = cancelRecovery(tx, model.Platform(), d, r, now)
			}
			if err != nil {
				return false, err
			}
		}
		if len(destinations) == 0 {
			tx.Exec(`UPDATE mass_recoveries SET has_work = FALSE WHERE seq = $1`, m.Seq)
		}
		return len(destinations) > 0, nil
	})
}
