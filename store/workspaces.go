package store

import (
	"context"
	"errors"
)

// Errors of names that must be unique.
var (
	ErrNameTaken  = errors.New("the workspace name is taken")
	ErrEmailTaken = errors.New("the e-mail is taken")
)

// Language is one of the dashboard's languages.
type Language string

// The languages, as BCP 47 tags.
const (
	Portuguese Language = "pt-BR"
	English    Language = "en"
)

// Workspace is one customer of the platform. Every other row belongs to one.
type Workspace struct {
	Seq  int64
	ID   string
	Name string
	// NameKey is Name with letter case folded away.
	NameKey  string
	TimeZone string
	// Language is for people without an account: portal visitors and AlertEmail.
	Language   Language
	AlertEmail string
	CreatedAt  Millis
}

const workspaceFields = `w.seq, w.id, w.name, w.name_key, w.time_zone, w.language, w.alert_email, w.created_at`

func workspaceColumns(w *Workspace) []any {
	return []any{&w.Seq, &w.ID, &w.Name, &w.NameKey, &w.TimeZone, &w.Language, &w.AlertEmail, &w.CreatedAt}
}

const selectWorkspace = `SELECT ` + workspaceFields + ` FROM workspaces w WHERE `

// ensureWorkspace returns the workspace with w's name, which is w if it is new.
func (t *tx) ensureWorkspace(w Workspace) (Workspace, error) {
	t.exec(`INSERT INTO workspaces (id, name, name_key, time_zone, language, alert_email, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
		w.ID, w.Name, w.NameKey, w.TimeZone, w.Language, w.AlertEmail, w.CreatedAt)
	return one(t, workspaceColumns, selectWorkspace+`name_key = $1`, w.NameKey)
}

// CreateWorkspace adds a workspace, or returns ErrNameTaken.
func (s *Store) CreateWorkspace(ctx context.Context, w Workspace) (Workspace, error) {
	saved, err := write(ctx, s, func(t *tx) (Workspace, error) { return t.ensureWorkspace(w) })
	if err == nil && saved.ID != w.ID {
		return Workspace{}, ErrNameTaken
	}
	return saved, err
}

// WorkspaceByID finds a workspace by its public id.
func (s *Store) WorkspaceByID(ctx context.Context, id string) (Workspace, error) {
	return readOne(ctx, s, workspaceColumns, selectWorkspace+`id = $1`, id)
}

// WorkspaceByName finds a workspace by its NameKey.
func (s *Store) WorkspaceByName(ctx context.Context, nameKey string) (Workspace, error) {
	return readOne(ctx, s, workspaceColumns, selectWorkspace+`name_key = $1`, nameKey)
}

// Workspace finds a workspace by its sequence number.
func (s *Store) Workspace(ctx context.Context, seq int64) (Workspace, error) {
	return readOne(ctx, s, workspaceColumns, selectWorkspace+`seq = $1`, seq)
}

// Workspaces lists all workspaces.
func (s *Store) Workspaces(ctx context.Context, page Page) (List[Workspace], error) {
	return snapshot(ctx, s, func(t *tx) (List[Workspace], error) {
		return listing[Workspace]{workspaceColumns, selectWorkspace + `seq`, `created_at DESC, seq DESC`}.
			page(t, page, Period{}, newQuery(`SELECT created_at AS at, seq FROM workspaces`))
	})
}

// SavePreferences stores w's time zone, language and alert address.
func (s *Store) SavePreferences(ctx context.Context, w Workspace) error {
	return s.exec(ctx, `UPDATE workspaces SET time_zone = $2, language = $3, alert_email = $4 WHERE seq = $1`,
		w.Seq, w.TimeZone, w.Language, w.AlertEmail)
}
