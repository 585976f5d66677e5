// Package hold writes the platform's holds: a workspace's suspension, or the hold on all customers. Each is one row,
// however many destinations it stops. The store's queue_hold.go says how they are applied.
package hold

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Set starts or ends the hold on a workspace, or on model.AllCustomers, and reports whether that changed anything.
func Set(tx *db.Tx, workspace int64, isHeld bool, now model.Millis) (hasChanged bool, err error) {
	statement := `INSERT INTO holds (workspace_seq, started_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`
	if !isHeld {
		statement = `UPDATE holds SET ended_at = $2 WHERE workspace_seq = $1 AND ended_at = 0`
		tx.Notify(model.AnyDestination)
	}
	changed, err := tx.Change(statement, workspace, now)
	return changed > 0, err
}
