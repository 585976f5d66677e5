// Package audit writes the audit log. The function that makes a change also writes
// its entry, in the same transaction, so that there is never one without the other.
package audit

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Record adds an entry to the log of its actor's workspace. It is called in the transaction of the change itself.
func Record(tx *db.Tx, e model.AuditEntry) { insert(tx, e, 0) }

// RecordForPlatform adds an entry to the built-in workspace's log, wherever its actor acts.
func RecordForPlatform(tx *db.Tx, e model.AuditEntry) {
	e.Actor.WorkspaceSeq = model.PlatformSeq
	insert(tx, e, 0)
}

// RecordForDestination adds an entry about d to its workspace's log. The destination's activity list shows it too.
func RecordForDestination(tx *db.Tx, d model.Destination, actor model.Actor, change model.Change, now model.Millis) {
	actor.WorkspaceSeq = d.WorkspaceSeq
	entry := model.AuditEntry{
		Action: change.Action, Actor: actor, Target: d.Target(), Detail: change.Detail, Changes: change.Fields, At: now,
	}
	insert(tx, entry, d.Seq)
}

func insert(tx *db.Tx, e model.AuditEntry, destination int64) {
	tx.Exec(`
		INSERT INTO audit_entries (
			workspace_seq, destination_seq, action, actor_kind, actor_name, target_kind, target_id, target_name,
			detail, changes, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		e.Actor.WorkspaceSeq, destination, e.Action, e.Actor.Kind, e.Actor.Name,
		e.Target.Kind, e.Target.ID, e.Target.Name, e.Detail, e.Changes, e.At)
}
