package store

import (
	"bytes"
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/internal/settings"
	"github.com/arauto-webhooks/arauto/store/model"
)

var selectDestinations = `
	SELECT seq, id, workspace_seq, credentials, created_at, deleted_at, rotated_at,
		epoch, cutoff_at, failing_since, failures, last_failed_seq, exhausted_at, exhaustion_told_at, incident_at,
		held_until, challenged_at, wait_reason, wait_per_second, wait_noted_at, catch_up_declined_at, ended_outage_at,
		untried_since, came_back_at, catch_up_clock, ` + holdFields + `, ` + optionColumns + `
	FROM destinations dest JOIN destination_health ON destination_seq = seq`

func destinationColumns(d *model.Destination) []any {
	h := &d.Health
	columns := []any{
		&d.Seq, &d.ID, &d.WorkspaceSeq, &d.Credentials,
		&d.CreatedAt, &d.DeletedAt, &d.RotatedAt, &d.Epoch, &d.BacklogSkippedAt,
		&h.FailingSince, &h.Failures, &h.LastFailedSeq, &h.ExhaustedAt, &h.ExhaustionAlertedAt, &h.IncidentAt,
		&h.RetryAfterUntil, &h.ChallengedAt, &h.Wait.Reason, &h.Wait.PerSecond, &h.WaitNotedAt,
		&h.CatchUpDeclinedAt, &h.EndedOutageAt, &h.UntriedSince, &h.CameBackAt, &h.CatchUpClock,
	}
	return slices.Concat(columns, holdColumns(d), optionFields(&d.Options))
}

var selectDestinationByID = selectDestinations + ` WHERE id = $2 AND workspace_seq = $1`

func findDestination(tx *db.Tx, workspace int64, id string) (model.Destination, error) {
	return db.One(tx, destinationColumns, selectDestinationByID, workspace, id)
}

func findDestinationBySeq(tx *db.Tx, seq int64) (model.Destination, error) {
	return db.One(tx, destinationColumns, selectDestinations+` WHERE seq = $1`, seq)
}

// lockDestination returns a destination that will not change before tx ends, or model.ErrDestinationDeleted.
func lockDestination(tx *db.Tx, workspace int64, id string) (model.Destination, error) {
	tx.Lock(db.DestinationLock(id))
	d, err := findDestination(tx, workspace, id)
	if err != nil {
		return model.Destination{}, err
	}
	if d.IsDeleted() {
		return model.Destination{}, model.ErrDestinationDeleted
	}
	return d, nil
}

// lockDeliveriesOf returns a destination, with the locks for changing its deliveries.
func lockDeliveriesOf(tx *db.Tx, destination int64) (model.Destination, error) {
	// The lock is named by the destination's id, so the row is read once for the id and again under the lock.
	d, err := findDestinationBySeq(tx, destination)
	if err != nil {
		return model.Destination{}, err
	}
	tx.Lock(db.DestinationLock(d.ID), db.HistoryLock(d.WorkspaceSeq))
	return findDestinationBySeq(tx, destination)
}

// CreateDestination adds d to the actor's workspace and logs it with its options. It returns model.ErrLimitReached if
// the workspace already has limit destinations, and the earlier destination for a repeated idempotency key or
// external id.
func (s *Store) CreateDestination(
	ctx context.Context, actor model.Actor, d model.Destination, options model.FieldChanges, limit int,
	key model.IdempotencyKey, announcer model.Announcer,
) (saved model.Destination, how model.Creation, err error) {
	workspace := actor.WorkspaceSeq
	saved, err = db.Write(ctx, s.db, "create a destination", func(tx *db.Tx) (model.Destination, error) {
		earlier, err := findIDCreatedWithKey(tx, workspace, key)
		if err != nil {
			return model.Destination{}, err
		}
		how = model.RepeatedKey
		if earlier == "" {
			tx.Lock(db.DestinationsLock(workspace))
			how = model.KnownExternalID
			if earlier, err = findIDOfExternalID(tx, workspace, d.ExternalID); err != nil {
				return model.Destination{}, err
			}
		}
		if earlier != "" {
			return findDestination(tx, workspace, earlier)
		}
		how = model.Created
		err = db.CheckLimit(tx, limit,
			`SELECT count(*) FROM destinations WHERE workspace_seq = $1 AND deleted_at = 0`, workspace)
		if err != nil {
			return model.Destination{}, err
		}
		if err := settings.CheckKeyNotRetired(tx, d.Credentials); err != nil {
			return model.Destination{}, err
		}
		insert := db.NewQuery(`
			INSERT INTO destinations (id, workspace_seq, credentials, created_at, `+optionColumns+`)`).
			Add(` VALUES (?, ?, ?, ?, `, d.ID, workspace, d.Credentials, d.CreatedAt).
			Add(optionPlaceholders+`)`, optionFields(&d.Options)...)
		tx.Exec(insert.Text, insert.Args...)
		tx.Exec(`
			INSERT INTO destination_health (destination_seq, untried_since)
			SELECT seq, created_at FROM destinations WHERE id = $1`,
			d.ID)
		saved, err := findDestination(tx, workspace, d.ID)
		if err != nil {
			return model.Destination{}, err
		}
		created := model.Change{Action: model.ActionDestinationCreated, Fields: options}
		audit.RecordForDestination(tx, saved, actor, created, d.CreatedAt)
		saveIDCreatedWithKey(tx, workspace, key, d.ID, d.CreatedAt)
		tx.ClearCache()
		announcement := model.Announcement{Type: model.DestinationCreated, Destination: saved, At: d.CreatedAt}
		return saved, announce(tx, announcer, announcement)
	})
	return saved, how, err
}

// findIDOfExternalID returns the id of the workspace's destination that has an external id, or "". The caller holds
// db.DestinationsLock.
func findIDOfExternalID(tx *db.Tx, workspace int64, externalID string) (string, error) {
	return db.One(tx, db.Scalar[string], `
		SELECT COALESCE((
			SELECT id FROM destinations
			WHERE workspace_seq = $1 AND external_id = $2 AND external_id <> '' AND deleted_at = 0), '')`,
		workspace, externalID)
}

// checkEdit refuses an edit that skips more than was shown, takes another destination's external id, or was encrypted
// with a retired key.
func checkEdit(tx *db.Tx, before, after model.Destination, change model.Change) error {
	if err := checkBacklogWasShown(tx, before, change.SkipsOnly); err != nil {
		return err
	}
	if after.ExternalID != before.ExternalID {
		other, err := findIDOfExternalID(tx, after.WorkspaceSeq, after.ExternalID)
		if err != nil {
			return err
		}
		if other != "" {
			return model.ErrExternalIDTaken
		}
	}
	if bytes.Equal(after.Credentials, before.Credentials) {
		return nil
	}
	return settings.CheckKeyNotRetired(tx, after.Credentials)
}

// ChangeDestination applies edit to a destination, saves the result and logs the change that edit returns. If the
// change has no action, nothing is saved.
func (s *Store) ChangeDestination(
	ctx context.Context, actor model.Actor, id string, now model.Millis, announcer model.Announcer,
	edit func(*model.Destination) (model.Change, error),
) (model.Destination, error) {
	return db.Write(ctx, s.db, "change a destination", func(tx *db.Tx) (model.Destination, error) {
		tx.Lock(db.DestinationsLock(actor.WorkspaceSeq))
		d, err := lockDestination(tx, actor.WorkspaceSeq, id)
		if err != nil {
			return model.Destination{}, err
		}
		before := d
		change, err := edit(&d)
		if err != nil || change.Action == "" {
			return d, err
		}
		if err := checkEdit(tx, before, d, change); err != nil {
			return model.Destination{}, err
		}
		audit.RecordForDestination(tx, d, actor, change, now)
		tx.Lock(db.HistoryLock(d.WorkspaceSeq))
		if d.Epoch != before.Epoch {
			if err := stopRecoveries(tx, d, now); err != nil {
				return model.Destination{}, err
			}
		}
		// If the edit skipped the backlog, its first batch is marked at once. Most backlogs have no more.
		if _, err := markSkippedBacklog(tx, d); err != nil {
			return model.Destination{}, err
		}
		if change.MayFix {
			retryAfterFix(tx, d, now)
		} else if d.CatchUp && !before.CatchUp {
			probeNow(tx, d.Seq, now)
		}
		if change.HasNewAddress || change.MayFix && d.Health.FailingSince.IsSet() {
			markUntried(tx, d.Seq, now)
		}
		savePastSubscription(tx, before, d, now)
		updateDestination(tx, d)
		if before.Ordered && !d.Ordered {
			if _, err := endOrder(tx, d.Seq); err != nil {
				return model.Destination{}, err
			}
		}
		tx.ClearCache()
		tx.NotifyUrgently(d.Seq)
		announcement := model.Announcement{Type: change.EventType(), Destination: d, At: now}
		if announcement.Type == model.DestinationUpdated {
			announcement.Before = &before
		}
		return d, announce(tx, announcer, announcement)
	})
}

// updateDestination saves d, unless its row was deleted along with its workspace since it was read.
func updateDestination(tx *db.Tx, d model.Destination) {
	update := db.NewQuery(`UPDATE destinations SET credentials = ?,`, d.Credentials).
		Add(` paused_at = ?, pause_reason = ?,`, d.PausedAt, d.PauseReason).
		Add(` resumed_at = ?, deleted_at = ?,`, d.ResumedAt, d.DeletedAt).
		Add(` rotated_at = ?, epoch = ?, cutoff_at = ?,`, d.RotatedAt, d.Epoch, d.BacklogSkippedAt).
		Add(` (`+optionColumns+`) = (`+optionPlaceholders+`)`, optionFields(&d.Options)...).
		Add(` WHERE seq = ? AND deleted_at = 0`, d.Seq)
	tx.Exec(update.Text, update.Args...)
}

// Destination finds a destination, even a deleted one.
func (s *Store) Destination(ctx context.Context, workspace int64, id string) (model.Destination, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a destination", destinationColumns,
		selectDestinationByID, workspace, id)
}

var destinationListing = paging.Listing[model.Destination]{
	Columns:     destinationColumns,
	SelectBySeq: selectDestinations + ` WHERE seq`,
	OrderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Destinations lists a workspace's destinations that are not deleted.
func (s *Store) Destinations(
	ctx context.Context, workspace int64, page model.Page,
) (model.List[model.Destination], error) {
	notDeleted := db.NewQuery(
		`SELECT created_at AS at, seq FROM destinations WHERE workspace_seq = ? AND deleted_at = 0`, workspace)
	return db.Read(ctx, s.db.ForPages, "list destinations", func(tx *db.Tx) (model.List[model.Destination], error) {
		return destinationListing.Page(tx, page, model.Period{}, notDeleted)
	})
}

// AllDestinations returns all of a workspace's undeleted destinations. Its limit on destinations bounds the list.
func (s *Store) AllDestinations(ctx context.Context, workspace int64) ([]model.Destination, error) {
	return db.ReadAll(ctx, s.db.ForPages, "list all destinations", destinationColumns,
		selectDestinations+` WHERE workspace_seq = $1 AND deleted_at = 0 ORDER BY created_at DESC, seq DESC`, workspace)
}
