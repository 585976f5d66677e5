package people

import (
	"context"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/hold"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// workspaceFields is what a statement selects of workspaces w for workspaceColumns.
const workspaceFields = `w.seq, w.id, w.name, w.name_key, w.time_zone, w.language, w.follows_browser, w.alert_email,
	w.requires_two_factor, w.created_at, COALESCE(w.external_id, ''), ` + brakeFields

// brakeFields is what a statement selects of workspaces w for model.Brakes.
const brakeFields = isSuspended + `, w.event_rate_limit`

const isSuspended = `(SELECT 1 FROM holds WHERE holds.workspace_seq = w.seq AND ended_at = 0) IS NOT NULL`

// selectWorkspaces selects the workspaces that are not deleted. Further conditions follow it with AND.
const selectWorkspaces = `SELECT ` + workspaceFields + ` FROM workspaces w WHERE w.deleted_at = 0`

func workspaceColumns(w *model.Workspace) []any {
	return []any{
		&w.Seq, &w.ID, &w.Name, &w.NameKey, &w.TimeZone, &w.Language, &w.FollowsBrowser, &w.AlertEmail,
		&w.RequiresTwoFactor, &w.CreatedAt, &w.ExternalID, &w.IsSuspended, &w.EventRateLimit,
	}
}

// FindWorkspace finds a workspace that is not deleted, within a transaction of the caller.
func FindWorkspace(tx *db.Tx, seq int64) (model.Workspace, error) {
	return db.One(tx, workspaceColumns, selectWorkspaces+` AND seq = $1`, seq)
}

// selectWorkspaceByID selects the workspace that has an id or an external id. The two cannot be confused.
func selectWorkspaceByID(id string) db.Query {
	if strings.HasPrefix(id, "wsp_") {
		return db.NewQuery(selectWorkspaces+` AND id = ?`, id)
	}
	return db.NewQuery(selectWorkspaces+` AND external_id = ?`, id)
}

func findWorkspaceByID(tx *db.Tx, id string) (*model.Workspace, error) {
	query := selectWorkspaceByID(id)
	return db.Optional(db.One(tx, workspaceColumns, query.Text, query.Args...))
}

func findWorkspacesByName(tx *db.Tx, nameKey string) ([]model.Workspace, error) {
	return db.All(tx, workspaceColumns, selectWorkspaces+` AND name_key = $1 AND name_key <> ''`, nameKey)
}

// checkUnique returns an error if another workspace has w's external id or, if w has none, its name. The
// caller holds db.PeopleLock.
func checkUnique(tx *db.Tx, w model.Workspace) error {
	if w.ExternalID != "" {
		other, err := findWorkspaceByID(tx, w.ExternalID)
		if other != nil && other.Seq != w.Seq {
			return model.ErrExternalIDTaken
		}
		return err
	}
	sameName, err := findWorkspacesByName(tx, w.NameKey)
	if slices.ContainsFunc(sameName, func(other model.Workspace) bool { return other.Seq != w.Seq }) {
		return model.ErrNameTaken
	}
	return err
}

func insertWorkspace(tx *db.Tx, w model.Workspace) (model.Workspace, error) {
	if err := checkUnique(tx, w); err != nil {
		return model.Workspace{}, err
	}
	tx.Exec(`
		INSERT INTO workspaces (
			id, external_id, name, name_key, time_zone, language, follows_browser, alert_email, created_at)
		VALUES ($1, NULLIF($2, ''), $3, $4, $5, $6, $7, $8, $9)`,
		w.ID, w.ExternalID, w.Name, w.NameKey, w.TimeZone, w.Language, w.FollowsBrowser, w.AlertEmail, w.CreatedAt)
	return db.One(tx, workspaceColumns, selectWorkspaces+` AND id = $1`, w.ID)
}

// ensureWorkspace returns the one workspace that has w's name, adding w if there is none.
func ensureWorkspace(tx *db.Tx, w model.Workspace) (model.Workspace, error) {
	sameName, err := findWorkspacesByName(tx, w.NameKey)
	if err != nil {
		return model.Workspace{}, err
	}
	if len(sameName) == 1 {
		return sameName[0], nil
	}
	return insertWorkspace(tx, w)
}

// CreateWorkspace adds w, or returns model.ErrNameTaken. If a workspace has w's external id, it is returned instead.
func (s *Store) CreateWorkspace(ctx context.Context, actor model.Actor, w model.Workspace) (model.Workspace, error) {
	return db.Write(ctx, s.db, "create a workspace", func(tx *db.Tx) (model.Workspace, error) {
		tx.Lock(db.PeopleLock())
		existing, err := findWorkspaceByID(tx, w.ExternalID)
		if err != nil {
			return model.Workspace{}, err
		}
		if existing != nil {
			return *existing, nil
		}
		saved, err := insertWorkspace(tx, w)
		if err != nil {
			return model.Workspace{}, err
		}
		saved.Brakes = w.Brakes
		return saved, saveBrakes(tx, actor, saved, model.Brakes{}, w.CreatedAt)
	})
}

// WorkspaceByID finds a workspace by its id or its external id. Each event that the platform publishes needs this.
func (s *Store) WorkspaceByID(ctx context.Context, id string) (model.Workspace, error) {
	query := selectWorkspaceByID(id)
	return db.ReadOne(ctx, s.db.ForServer, "find a workspace by its id", workspaceColumns, query.Text, query.Args...)
}

// WorkspacesByNameOrID returns the workspaces that have this id or external id, or this NameKey.
func (s *Store) WorkspacesByNameOrID(ctx context.Context, id, nameKey string) ([]model.Workspace, error) {
	query := selectWorkspaceByID(id).
		Add(` UNION `+selectWorkspaces+` AND name_key = ? AND name_key <> '' ORDER BY 1`, nameKey)
	return db.ReadAll(ctx, s.db.ForPages, "find a workspace by its name", workspaceColumns, query.Text, query.Args...)
}

// Workspace finds a workspace by its Seq.
func (s *Store) Workspace(ctx context.Context, seq int64) (model.Workspace, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a workspace", workspaceColumns, selectWorkspaces+` AND seq = $1`, seq)
}

var workspaceListing = paging.Listing[model.Workspace]{
	Columns:     workspaceColumns,
	SelectBySeq: selectWorkspaces + ` AND seq`,
	OrderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Workspaces lists the customers' workspaces.
func (s *Store) Workspaces(ctx context.Context, page model.Page) (model.List[model.Workspace], error) {
	all := db.NewQuery(`SELECT created_at AS at, seq FROM workspaces WHERE seq + 0 > 0 AND deleted_at = 0`)
	return db.Read(ctx, s.db.ForPages, "list workspaces", func(tx *db.Tx) (model.List[model.Workspace], error) {
		return workspaceListing.Page(tx, page, model.Period{}, all)
	})
}

// ChangeWorkspace applies edit to the actor's workspace, then saves and logs the result, or returns checkUnique's
// error. edit may run more than once. Changing the alert address clears its recorded mail refusal.
func (s *Store) ChangeWorkspace(
	ctx context.Context, actor model.Actor, now model.Millis, edit func(*model.Workspace) error,
) error {
	return s.db.Write(ctx, "change a workspace", func(tx *db.Tx) error {
		if err := lockTeam(tx, actor); err != nil {
			return err
		}
		return changeWorkspace(tx, actor, now, edit)
	})
}

func changeWorkspace(tx *db.Tx, actor model.Actor, now model.Millis, edit func(*model.Workspace) error) error {
	before, err := FindWorkspace(tx, actor.WorkspaceSeq)
	if err != nil {
		return err
	}
	w := before
	if err := edit(&w); err != nil || w == before {
		return err
	}
	if w.NameKey != before.NameKey || w.ExternalID != before.ExternalID {
		if err := checkUnique(tx, w); err != nil {
			return err
		}
	}
	tx.Exec(`
		UPDATE workspaces SET name = $2, name_key = $3, time_zone = $4, language = $5, follows_browser = $6,
			requires_two_factor = $7, alert_email = $8, external_id = NULLIF($9, ''),
			alert_refusal_code = CASE WHEN alert_email = $8 THEN alert_refusal_code ELSE 0 END,
			alert_refused_at = CASE WHEN alert_email = $8 THEN alert_refused_at ELSE 0 END
		WHERE seq = $1`,
		w.Seq, w.Name, w.NameKey, w.TimeZone, w.Language, w.FollowsBrowser, w.RequiresTwoFactor, w.AlertEmail,
		w.ExternalID)
	if w.TimeZone != before.TimeZone {
		invalidateFilters(tx, w.Seq)
	}
	if changes := w.ChangesSince(before); len(changes) > 0 {
		audit.Record(tx, model.AuditEntry{
			Action: model.ActionWorkspaceEdited, Actor: actor, Target: w.Target(), Changes: changes, At: now,
		})
	}
	return saveBrakes(tx, actor, w, before.Brakes, now)
}

// saveBrakes saves w's brakes if they have changed, and logs that for the operators.
func saveBrakes(tx *db.Tx, actor model.Actor, w model.Workspace, before model.Brakes, now model.Millis) error {
	if w.Brakes == before {
		return nil
	}
	tx.Exec(`UPDATE workspaces SET event_rate_limit = $2 WHERE seq = $1`, w.Seq, w.EventRateLimit)
	audit.RecordForPlatform(tx, model.AuditEntry{
		Action: model.ActionWorkspaceEdited, Actor: actor, Target: w.TargetByID(),
		Changes: w.Brakes.ChangesSince(before), At: now,
	})
	_, err := hold.Set(tx, w.Seq, w.IsSuspended, now)
	return err
}

// invalidateFilters makes every node reload the workspace's filters, whose times depend on its time zone.
func invalidateFilters(tx *db.Tx, workspace int64) {
	tx.Exec(`
		UPDATE destinations SET filters_version = filters_version + 1
		WHERE workspace_seq = $1 AND deleted_at = 0 AND filters <> ''`,
		workspace)
	tx.ClearCache()
}
