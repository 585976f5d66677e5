package store

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// AuditExport records in the audit log that deliveries were exported, and with which filters.
func (s *Store) AuditExport(
	ctx context.Context, actor model.Actor, filters model.FieldChanges, now model.Millis,
) error {
	return s.db.Write(ctx, "log an export", func(tx *db.Tx) error {
		w, err := people.FindWorkspace(tx, actor.WorkspaceSeq)
		if err != nil {
			return err
		}
		audit.Record(tx, model.AuditEntry{
			Action: model.ActionExported, Actor: actor, Target: w.Target(), Changes: filters, At: now,
		})
		return nil
	})
}

// AuditSigning records in the audit log that the actor was shown a request signed with a destination's secret.
func (s *Store) AuditSigning(
	ctx context.Context, actor model.Actor, d model.Destination, eventID string, now model.Millis,
) error {
	return s.db.Write(ctx, "log a signed request", func(tx *db.Tx) error {
		audit.RecordForDestination(tx, d, actor, model.Change{Action: model.ActionSignedByHand, Detail: eventID}, now)
		return nil
	})
}

var auditListing = paging.Listing[model.AuditEntry]{
	Columns: func(e *model.AuditEntry) []any {
		return []any{
			&e.Seq, &e.Action, &e.Actor.WorkspaceSeq, &e.Actor.Kind, &e.Actor.Name,
			&e.Target.Kind, &e.Target.ID, &e.Target.Name, &e.Detail, &e.Changes, &e.At,
		}
	},
	SelectBySeq: `
		SELECT seq, action, workspace_seq, actor_kind, actor_name, target_kind, target_id, target_name, detail,
			changes, created_at
		FROM audit_entries WHERE seq`,
	OrderBy: `ORDER BY created_at DESC, seq DESC`,
}

func findAuditPage(
	tx *db.Tx, page model.Page, period model.Period, indexRanges ...db.Query,
) (model.List[model.AuditEntry], error) {
	list, err := auditListing.Page(tx, page, period, indexRanges...)
	for i := 0; i < len(list.Rows) && err == nil; i++ {
		list.Rows[i].ReferenceStillExists, err = referenceStillExists(tx, list.Rows[i])
	}
	return list, err
}

// referenceStillExists reports whether the delivery or the event that an entry's Detail names can still be opened.
func referenceStillExists(tx *db.Tx, e model.AuditEntry) (bool, error) {
	if delivery, isDelivery := model.ParseDeliveryID(e.Detail); isDelivery {
		return db.One(tx, db.Scalar[bool], `SELECT EXISTS (SELECT 1 FROM deliveries WHERE seq = $1)`, delivery.Seq)
	}
	if !strings.HasPrefix(e.Detail, "evt_") {
		return false, nil
	}
	return db.One(tx, db.Scalar[bool], `SELECT EXISTS (SELECT 1 FROM events WHERE workspace_seq = $1 AND id = $2)`,
		e.Actor.WorkspaceSeq, e.Detail)
}

// AuditLog lists a workspace's log.
func (s *Store) AuditLog(
	ctx context.Context, workspace int64, filter model.AuditFilter, page model.Page,
) (model.List[model.AuditEntry], error) {
	ofWorkspace := db.NewQuery(`SELECT created_at AS at, seq FROM audit_entries WHERE workspace_seq = ?`, workspace)
	// One query for each action reads an index in order. With IN, the database would have to sort.
	var indexRanges []db.Query
	for _, action := range filter.Actions {
		indexRanges = append(indexRanges, ofWorkspace.Add(` AND action = ?`, action))
	}
	if len(indexRanges) == 0 {
		indexRanges = append(indexRanges, ofWorkspace)
	}
	return db.Read(ctx, s.db.ForPages, "list the audit log", func(tx *db.Tx) (model.List[model.AuditEntry], error) {
		return findAuditPage(tx, page, filter.Period, indexRanges...)
	})
}

// DestinationAuditLog lists the part of the log that is about one destination.
func (s *Store) DestinationAuditLog(
	ctx context.Context, d model.Destination, page model.Page,
) (model.List[model.AuditEntry], error) {
	ofDestination := db.NewQuery(`SELECT created_at AS at, seq FROM audit_entries WHERE destination_seq = ?`, d.Seq)
	return db.Read(ctx, s.db.ForPages, "list activities", func(tx *db.Tx) (model.List[model.AuditEntry], error) {
		return findAuditPage(tx, page, model.Period{}, ofDestination)
	})
}
