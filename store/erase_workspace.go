package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/audit"
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/people"
)

// DeleteWorkspace revokes all access to a workspace, stops its sending, frees its name and external id, and starts an
// erasure of the rest. It is logged in the built-in workspace, by id only.
func (s *Store) DeleteWorkspace(ctx context.Context, actor model.Actor, workspace int64, now model.Millis) error {
	return s.db.Write(ctx, "delete a workspace", func(tx *db.Tx) error {
		tx.Lock(db.PeopleLock())
		w, err := people.FindWorkspace(tx, workspace)
		if err != nil {
			return err
		}
		if err := people.DissolveTeam(tx, workspace); err != nil {
			return err
		}
		tx.Lock(db.DestinationsLock(workspace))
		tx.Exec(`
			UPDATE workspaces SET deleted_at = $2, name = '', name_key = '', external_id = NULL, alert_email = ''
			WHERE seq = $1`,
			workspace, now)
		tx.Exec(`
			UPDATE destinations SET
				deleted_at = $2, paused_at = 0, pause_reason = '',
				url = '', description = '', filters = '', external_id = '', credentials = $3
			WHERE workspace_seq = $1`,
			workspace, now, []byte{})
		tx.Exec(`
			UPDATE recoveries SET phase = $3, finished_at = $2
			WHERE finished_at + 0 = 0 AND destination_seq IN (SELECT seq FROM destinations WHERE workspace_seq = $1)`,
			workspace, now, model.RecoveryCancelled)
		tx.Exec(`
			DELETE FROM alerts WHERE destination_seq IN (SELECT seq FROM destinations WHERE workspace_seq = $1)`,
			workspace)
		tables := []string{"api_keys", "invitations", "links", "sign_ins", "operator_visits", "holds", "recalls"}
		for _, table := range tables {
			tx.Exec(`DELETE FROM `+table+` WHERE workspace_seq = $1`, workspace)
		}
		tx.ClearCache()

		audit.RecordForPlatform(tx, model.AuditEntry{
			Action: model.ActionWorkspaceDeleted, Actor: actor, Target: w.TargetByID(), At: now,
		})
		_, err = insertErasure(tx, workspace, model.ObjectKey{}, now)
		return err
	})
}
