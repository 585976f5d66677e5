package people

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// WorkspacesMatching lists the customers' workspaces that isWanted accepts. Matching is done in Go, because the two
// databases have no common way to ignore accents.
func (s *Store) WorkspacesMatching(
	ctx context.Context, page model.Page, isWanted func(name, id, externalID string) bool,
) (model.List[model.Workspace], error) {
	_, newest := paging.Window{Page: page}.Bounds()
	return db.Read(ctx, s.db.ForPages, "search workspaces", func(tx *db.Tx) (model.List[model.Workspace], error) {
		var seqs []int64
		keep := func(w model.Workspace) bool {
			if isWanted(w.Name, w.ID, w.ExternalID) {
				seqs = append(seqs, w.Seq)
			}
			return len(seqs) <= page.Limit
		}
		columns := func(w *model.Workspace) []any { return []any{&w.Seq, &w.Name, &w.ID, &w.ExternalID} }
		err := db.Each(tx, columns, keep, `
			SELECT seq, name, id, COALESCE(external_id, '') FROM workspaces
			WHERE (created_at, seq) < ($1, $2) AND seq + 0 > 0 AND deleted_at = 0
			ORDER BY created_at DESC, seq DESC`,
			newest.At, newest.Seq)
		if err != nil {
			return model.List[model.Workspace]{}, err
		}
		found := db.NewQuery(`SELECT created_at + 0 AS at, seq FROM workspaces WHERE seq`).In(seqs)
		return workspaceListing.Page(tx, page, model.Period{}, found)
	})
}

// EnterWorkspace lets an operator into the workspace that the actor names, and records that in its audit log.
func (s *Store) EnterWorkspace(ctx context.Context, operator model.Actor, now model.Millis) error {
	return s.db.Write(ctx, "enter a workspace", func(tx *db.Tx) error {
		if err := lockTeam(tx, operator); err != nil {
			return err
		}
		w, err := FindWorkspace(tx, operator.WorkspaceSeq)
		if err != nil {
			return err
		}
		tx.Exec(`
			INSERT INTO operator_visits (person_seq, workspace_seq, expires_at) VALUES ($1, $2, $3)
			ON CONFLICT (person_seq, workspace_seq) DO UPDATE SET expires_at = excluded.expires_at`,
			operator.PersonSeq, w.Seq, now.Add(model.OperatorVisitTTL))
		audit.Record(tx, model.AuditEntry{
			Action: model.ActionOperatorEntered, Actor: operator, Target: w.Target(), At: now,
		})
		return nil
	})
}

// EnteredWorkspaces returns the workspaces that a person is visiting as an operator.
func (s *Store) EnteredWorkspaces(ctx context.Context, person int64, now model.Millis) ([]model.Workspace, error) {
	return db.ReadAll(ctx, s.db.ForPages, "list the workspaces that an operator has entered", workspaceColumns, `
		SELECT `+workspaceFields+` FROM operator_visits v CROSS JOIN workspaces w
		WHERE v.person_seq = $1 AND v.expires_at > $2 AND w.seq = v.workspace_seq`,
		person, now)
}

// BrakedWorkspaces lists the workspaces that are suspended or have a limit on events.
func (s *Store) BrakedWorkspaces(ctx context.Context, page model.Page) (model.List[model.Workspace], error) {
	braked := db.NewQuery(`
		SELECT created_at AS at, seq FROM workspaces w
		WHERE deleted_at = 0 AND (event_rate_limit > 0 OR ` + isSuspended + `)`)
	return db.Read(ctx, s.db.ForPages, "list braked workspaces", func(tx *db.Tx) (model.List[model.Workspace], error) {
		return workspaceListing.Page(tx, page, model.Period{}, braked)
	})
}
