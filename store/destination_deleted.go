package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// maxDeletedListed caps the list of deleted destinations, to which the workspace's destination limit does not apply.
const maxDeletedListed = 200

// DeletedDestinations returns the destinations that were deleted last, and that retention has not yet removed.
func (s *Store) DeletedDestinations(ctx context.Context, workspace int64) ([]model.Destination, error) {
	return db.ReadAll(ctx, s.db.ForPages, "list deleted destinations", destinationColumns, selectDestinations+`
		WHERE workspace_seq = $1 AND deleted_at > 0
		ORDER BY deleted_at DESC, seq DESC LIMIT CAST($2 AS BIGINT)`,
		workspace, maxDeletedListed)
}
