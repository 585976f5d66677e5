package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// DeleteWorkspace ends every way into a workspace and all its sending, frees its names,
// and leaves the rest to an erasure. It is logged in the built-in workspace, by id alone.
func (s *Store) DeleteWorkspace(ctx context.Context, actor model.Actor, workspace int64, now model.Millis) error {
	return s.db.Write(ctx, "delete a workspace", func(tx *db.Tx) error {
		tx.Lock(db.PeopleLock())
		w, err := findWorkspace(tx, workspace)
		if err != nil {
			return err
		}
		if err := dissolveTeam(tx, workspace); err != nil {
			return err
		}
		tx.Lock(db.DestinationsLock(workspace))
		tx.Exec(`
			UPDATE workspaces SET deleted_at = $2, name = '', name_key = '', external_id = NULL, alert_email = ''
			WHERE seq = $1`,
			workspace, now)
		tx.Exec(`
			UPDATE destinations SET
				deleted_at = $2, paused_at = 0, url = '', description = '', filters = '', credentials = $3
			WHERE workspace_seq = $1`,
			workspace, now, []byte{})
		tx.Exec(`
			UPDATE recoveries SET phase = $3, finished_at = $2
			WHERE finished_at + 0 = 0 AND destination_seq IN (SELECT seq FROM destinations WHERE workspace_seq = $1)`,
			workspace, now, model.RecoveryCancelled)
		tx.Exec(`
			DELETE FROM alerts WHERE destination_seq IN (SELECT seq FROM destinations WHERE workspace_seq = $1)`,
			workspace)
		for _, table := range []string{"api_keys", "invitations", "links", "sign_ins", "operator_visits"} {
			tx.Exec(`DELETE FROM `+table+` WHERE workspace_seq = $1`, workspace)
		}
		forgetSubscribers(tx, workspace)

		actor.WorkspaceSeq = model.PlatformSeq
		target := model.Target{Kind: model.TargetWorkspace, ID: w.ID, Name: w.ID}
		audit(tx, model.AuditEntry{Action: model.ActionWorkspaceDeleted, Actor: actor, Target: target, At: now})
		_, err = insertErasure(tx, workspace, model.ObjectKey{}, now)
		return err
	})
}

// dissolveTeam also signs out those who have no other workspace, and deletes their accounts. An
// account stays if another workspace still lists it among those who know one of its secrets.
func dissolveTeam(tx *db.Tx, workspace int64) error {
	// Former members are found by the secrets that they saw, as those may be all that has kept their accounts.
	leavers, err := db.All(tx, db.Scalar[int64], `
		SELECT person_seq FROM (
			SELECT person_seq FROM memberships WHERE workspace_seq = $1
			UNION
			SELECT v.person_seq FROM destinations dest CROSS JOIN secret_views v
			WHERE dest.workspace_seq = $1 AND v.destination_seq = dest.seq) known
		WHERE NOT EXISTS (SELECT 1 FROM memberships m WHERE m.person_seq = known.person_seq AND m.workspace_seq <> $1)
		ORDER BY person_seq`,
		workspace)
	if err != nil {
		return err
	}
	tx.Exec(`DELETE FROM memberships WHERE workspace_seq = $1`, workspace)
	tx.Exec(`
		DELETE FROM secret_views WHERE destination_seq IN (SELECT seq FROM destinations WHERE workspace_seq = $1)`,
		workspace)
	for _, person := range leavers {
		tx.Lock(db.PasswordLock(person))
		tx.Exec(`DELETE FROM sign_ins WHERE person_seq = $1`, person)
		tx.Exec(`DELETE FROM links WHERE person_seq = $1`, person)
		tx.Exec(`
			DELETE FROM people WHERE seq = $1 AND NOT EXISTS (SELECT 1 FROM secret_views WHERE person_seq = $1)`,
			person)
	}
	if len(leavers) > 0 {
		// A set-up link is void only while there is an account, and must not work again after the last one.
		tx.Exec(`DELETE FROM links WHERE purpose = 'setup'`)
	}
	return nil
}
