package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SealedColumn is a column whose values are encrypted under the secret key.
type SealedColumn struct {
	// list takes a seq and a limit, and gives the rows after that seq. Replace takes a seq, the old value and the new.
	list, replace string
	boundTo       func(seq int64, id string) string
}

// SealedColumns has every such column. A new one must be added here, or changing the key would leave it behind.
var SealedColumns = []SealedColumn{
	{
		list: `
			SELECT seq, id, credentials FROM destinations
			WHERE seq > $1 AND length(credentials) > 0 ORDER BY seq LIMIT CAST($2 AS BIGINT)`,
		replace: `UPDATE destinations SET credentials = $3 WHERE seq = $1 AND credentials = $2`,
		boundTo: func(_ int64, id string) string { return id },
	},
	{
		list: `
			SELECT person_seq, '', secret FROM authenticators
			WHERE person_seq > $1 ORDER BY person_seq LIMIT CAST($2 AS BIGINT)`,
		replace: `UPDATE authenticators SET secret = $3 WHERE person_seq = $1 AND secret = $2`,
		boundTo: func(person int64, _ string) string { return model.AuthenticatorName(person) },
	},
}

// SealedValues returns the batch of a column's values that follows the row with a seq, or none at its end.
func (s *Store) SealedValues(ctx context.Context, column SealedColumn, after int64) ([]model.SealedValue, error) {
	columns := func(v *model.SealedValue) []any { return []any{&v.Seq, &v.BoundTo, &v.Bytes} }
	values, err := db.ReadAll(ctx, s.db.ForServer, "read encrypted values", columns, column.list, after, batchSize)
	for i, value := range values {
		values[i].BoundTo = column.boundTo(value.Seq, value.BoundTo)
	}
	return values, err
}

// Resealed is a value that was read, with the same text encrypted anew.
type Resealed struct {
	Old model.SealedValue
	New []byte
}

// ReplaceSealedValues leaves alone each value that has changed since it was read, so it undoes nobody's edit.
func (s *Store) ReplaceSealedValues(ctx context.Context, column SealedColumn, values []Resealed) error {
	return s.db.Write(ctx, "replace encrypted values", func(tx *db.Tx) error {
		for _, value := range values {
			tx.Exec(column.replace, value.Old.Seq, value.Old.Bytes, value.New)
		}
		return nil
	})
}
