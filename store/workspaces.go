package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const selectWorkspaces = `
	SELECT seq, id, name, name_key, time_zone, language, follows_browser, alert_email, created_at FROM workspaces`

func workspaceColumns(w *model.Workspace) []any {
	return []any{
		&w.Seq, &w.ID, &w.Name, &w.NameKey, &w.TimeZone, &w.Language, &w.FollowsBrowser, &w.AlertEmail, &w.CreatedAt,
	}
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

// WorkspaceByName finds a workspace by its NameKey.
func (s *Store) WorkspaceByName(ctx context.Context, nameKey string) (model.Workspace, error) {
	return db.ReadOne(ctx, s.db.ForPages, "find a workspace by its name", workspaceColumns,
		selectWorkspaces+` WHERE name_key = $1`, nameKey)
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

// SavePreferences stores w's time zone, language and alert address. Another address starts with no refusal.
// Unless seen is nil, it returns model.ErrOutOfDate if it would replace a value that was not seen.
func (s *Store) SavePreferences(ctx context.Context, w model.Workspace, seen *model.SeenPreferences) error {
	update := db.NewQuery(`
		UPDATE workspaces SET time_zone = ?, language = ?, follows_browser = ?, alert_email = ?,
			alert_refusal_code = CASE WHEN alert_email = ? THEN alert_refusal_code ELSE 0 END,
			alert_refused_at = CASE WHEN alert_email = ? THEN alert_refused_at ELSE 0 END
		WHERE seq = ?`,
		w.TimeZone, w.Language, w.FollowsBrowser, w.AlertEmail, w.AlertEmail, w.AlertEmail, w.Seq)
	if seen != nil {
		update = update.Add(` AND time_zone IN (?, ?) AND alert_email IN (?, ?)`,
			seen.TimeZone, w.TimeZone, seen.AlertEmail, w.AlertEmail)
	}
	return s.db.Write(ctx, "save a workspace's preferences", func(tx *db.Tx) error {
		saved, err := tx.Change(update.Text, update.Args...)
		if err == nil && saved == 0 {
			return model.ErrOutOfDate
		}
		return err
	})
}

// SetWorkspaceLanguage stores the language of a workspace's portal visitors.
func (s *Store) SetWorkspaceLanguage(ctx context.Context, workspace int64, language model.Language) error {
	return s.db.Exec(ctx, "set a workspace's language",
		`UPDATE workspaces SET language = $2, follows_browser = FALSE WHERE seq = $1`, workspace, language)
}
