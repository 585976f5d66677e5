package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

const objectFields = `seq, kind, id, created_at, updated_at, deleted_at, last_event_at`

func objectColumns(o *model.Object) []any {
	return []any{&o.Seq, &o.Kind, &o.ID, &o.CreatedAt, &o.UpdatedAt, &o.DeletedAt, &o.LastEventAt}
}

func objectColumnsWithState(o *model.Object) []any { return append(objectColumns(o), &o.State) }

const selectObjectByKey = `
	SELECT ` + objectFields + `, state FROM objects WHERE workspace_seq = $1 AND id = $2 AND kind = $3`

// Object finds an object, even a deleted one.
func (s *Store) Object(ctx context.Context, workspace int64, key model.ObjectKey) (model.Object, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find an object", objectColumnsWithState,
		selectObjectByKey, workspace, key.ID, key.Kind)
}

var objectListing = paging.Listing[model.Object]{
	Columns:     objectColumns,
	SelectBySeq: `SELECT ` + objectFields + ` FROM objects WHERE seq`,
	OrderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Objects lists the objects of one kind that are not deleted, without their states.
func (s *Store) Objects(
	ctx context.Context, workspace int64, kind string, page model.Page,
) (model.List[model.Object], error) {
	ofKind := db.NewQuery(
		`SELECT created_at AS at, seq FROM objects WHERE workspace_seq = ? AND kind = ? AND deleted_at = 0`,
		workspace, kind)
	return db.Read(ctx, s.db.ForPages, "list objects", func(tx *db.Tx) (model.List[model.Object], error) {
		return objectListing.Page(tx, page, model.Period{}, ofKind)
	})
}

// ObjectsByID finds the objects of any kind that have an id, without their states.
func (s *Store) ObjectsByID(ctx context.Context, workspace int64, id string) ([]model.Object, error) {
	return db.ReadAll(ctx, s.db.ForPages, "find objects by their id", objectColumns,
		`SELECT `+objectFields+` FROM objects WHERE workspace_seq = $1 AND id = $2 ORDER BY kind`, workspace, id)
}
