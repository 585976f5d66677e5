package store

import (
	"context"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SealedColumn is a column whose values are encrypted under the secret key.
type SealedColumn struct {
	// list takes a seq and a limit, and selects the rows after that seq. replace takes a seq, the
	// old value and the new value.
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

// SealedValues returns the next batch of a column's values, from the rows whose seq is above after.
// At the end it returns none.
func (s *Store) SealedValues(ctx context.Context, column SealedColumn, after int64) ([]model.SealedValue, error) {
	columns := func(v *model.SealedValue) []any { return []any{&v.Seq, &v.BoundTo, &v.Bytes} }
	values, err := db.ReadAll(ctx, s.db.ForServer, "read encrypted values", columns, column.list, after, batchSize)
	for i, value := range values {
		values[i].BoundTo = column.boundTo(value.Seq, value.BoundTo)
	}
	return values, err
}

// Resealed pairs a stored value with its re-encrypted replacement.
type Resealed struct {
	Old model.SealedValue
	New []byte
}

// ReplaceSealedValues stores re-encrypted values. It skips any that changed since it was read, so it undoes no edit.
func (s *Store) ReplaceSealedValues(ctx context.Context, column SealedColumn, values []Resealed) error {
	return s.db.Write(ctx, "replace encrypted values", func(tx *db.Tx) error {
		for _, value := range values {
			tx.Exec(column.replace, value.Old.Seq, value.Old.Bytes, value.New)
		}
		return nil
	})
}
