package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// MaxSifted is how many rows of one range a page sifts.
const MaxSifted = paging.MaxScannedRows

// CountMatches is countDeliveries in a read of its own.
func (s *Store) CountMatches(workspace int64, filter model.DeliveryFilter, limit int) (int, error) {
	return db.Read(context.Background(), s.db.ForPages, "count for a test", func(tx *db.Tx) (int, error) {
		return countDeliveries(tx, workspace, filter, limit)
	})
}
