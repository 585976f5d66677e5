package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// workspaceFields is what a statement selects of workspaces w for workspaceColumns.
const workspaceFields = `w.seq, w.id, w.name, w.name_key, w.time_zone, w.language, w.follows_browser, w.alert_email,
	w.requires_two_factor, w.created_at`

const selectWorkspaces = `SELECT ` + workspaceFields + ` FROM workspaces w`

func workspaceColumns(w *model.Workspace) []any {
	return []any{
		&w.Seq, &w.ID, &w.Name, &w.NameKey, &w.TimeZone, &w.Language, &w.FollowsBrowser, &w.AlertEmail,
		&w.RequiresTwoFactor, &w.CreatedAt,
	}
}

func findWorkspace(tx *db.Tx, seq int64) (model.Workspace, error) {
	return db.One(tx, workspaceColumns, selectWorkspaces+` WHERE seq = $1`, seq)
}

// ensureWorkspace returns the workspace that has w's name, adding w if there is none.
func ensureWorkspace(tx *db.Tx, w model.Workspace) (model.Workspace, error) {
	tx.Exec(`
		INSERT INTO workspaces (id, name, name_key, time_zone, language, follows_browser, alert_email, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
		w.ID, w.Name, w.NameKey, w.TimeZone, w.Language, w.FollowsBrowser, w.AlertEmail, w.CreatedAt)
	return db.One(tx, workspaceColumns, selectWorkspaces+` WHERE name_key = $1`, w.NameKey)
}

// CreateWorkspace adds a workspace, or returns model.ErrNameTaken.
func (s *Store) CreateWorkspace(ctx context.Context, w model.Workspace) (model.Workspace, error) {
	saved, err := db.Write(ctx, s.db, "create a workspace", func(tx *db.Tx) (model.Workspace, error) {
		return ensureWorkspace(tx, w)
	})
	if err != nil {
		return model.Workspace{}, err
	}
	if saved.ID != w.ID {
		return model.Workspace{}, model.ErrNameTaken
	}
	return saved, nil
}

// WorkspaceByID finds a workspace by its public id. Each event that the platform publishes needs this.
func (s *Store) WorkspaceByID(ctx context.Context, id string) (model.Workspace, error) {
	return db.ReadOne(ctx, s.db.ForServer, "find a workspace by its id", workspaceColumns,
		selectWorkspaces+` WHERE id = $1`, id)
}

// WorkspacesCalled returns the workspaces that have this id, or this NameKey.
func (s *Store) WorkspacesCalled(ctx context.Context, id, nameKey string) ([]model.Workspace, error) {
	return db.ReadAll(ctx, s.db.ForPages, "find a workspace by its name", workspaceColumns,
		selectWorkspaces+` WHERE id = $1 OR name_key = $2 ORDER BY seq`, id, nameKey)
}

// Workspace finds a workspace by its Seq.
func (s *Store) Workspace(ctx context.Context, seq int64) (model.Workspace, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a workspace", workspaceColumns, selectWorkspaces+` WHERE seq = $1`, seq)
}

var workspaceListing = listing[model.Workspace]{
	columns:     workspaceColumns,
	selectBySeq: selectWorkspaces + ` WHERE seq`,
	orderBy:     `ORDER BY created_at DESC, seq DESC`,
}

// Workspaces lists all workspaces.
func (s *Store) Workspaces(ctx context.Context, page model.Page) (model.List[model.Workspace], error) {
	all := db.NewQuery(`SELECT created_at AS at, seq FROM workspaces`)
	return db.Read(ctx, s.db.ForPages, "list workspaces", func(tx *db.Tx) (model.List[model.Workspace], error) {
		return workspaceListing.page(tx, page, model.Period{}, all)
	})
}

// WorkspaceSeqs returns the Seq of every workspace, for a job that visits them all.
func (s *Store) WorkspaceSeqs(ctx context.Context) ([]int64, error) {
	return db.ReadAll(ctx, s.db.ForServer, "list all workspaces", db.Scalar[int64], `SELECT seq FROM workspaces`)
}

// ChangeWorkspace saves and logs what edit does to the settings of the actor's workspace, or
// returns model.ErrNameTaken. Edit may run more than once. Another alert address starts with no refusal.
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
	before, err := findWorkspace(tx, actor.WorkspaceSeq)
	if err != nil {
		return err
	}
	w := before
	if err := edit(&w); err != nil || w == before {
		return err
	}
	saved, err := tx.Change(`
		UPDATE workspaces SET name = $2, name_key = $3, time_zone = $4, language = $5, follows_browser = $6,
			requires_two_factor = $7, alert_email = $8,
			alert_refusal_code = CASE WHEN alert_email = $8 THEN alert_refusal_code ELSE 0 END,
			alert_refused_at = CASE WHEN alert_email = $8 THEN alert_refused_at ELSE 0 END
		WHERE seq = $1 AND NOT EXISTS (SELECT 1 FROM workspaces WHERE name_key = $3 AND seq <> $1)`,
		w.Seq, w.Name, w.NameKey, w.TimeZone, w.Language, w.FollowsBrowser, w.RequiresTwoFactor, w.AlertEmail)
	if err != nil {
		return err
	}
	if saved == 0 {
		return model.ErrNameTaken
	}
	if changes := w.ChangesSince(before); len(changes) > 0 {
		audit(tx, model.AuditEntry{
			Action: model.ActionWorkspaceEdited, Actor: actor, Target: w.Target(), Changes: changes, At: now,
		})
	}
	return nil
}

// SetWorkspaceLanguage stores the language of a workspace's portal visitors.
func (s *Store) SetWorkspaceLanguage(ctx context.Context, workspace int64, language model.Language) error {
	return s.db.Exec(ctx, "set a workspace's language",
		`UPDATE workspaces SET language = $2, follows_browser = FALSE WHERE seq = $1`, workspace, language)
}
