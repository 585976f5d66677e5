package store

import (
	"context"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// ErasurePass names a pass of an erasure whose rows are gone, and whose text may still be in the database's files. A
// workspace's erasure has two passes, and DueAt tells them apart.
type ErasurePass struct {
	Seq   int64
	DueAt model.Millis
}

// PassesToWipe returns the passes for which FinishWipe has yet to be called.
func (s *Store) PassesToWipe(ctx context.Context) ([]ErasurePass, error) {
	columns := func(p *ErasurePass) []any { return []any{&p.Seq, &p.DueAt} }
	return db.ReadAll(ctx, s.db.ForServer, "find ended erasures", columns,
		`SELECT seq, due_at FROM erasures WHERE left_traces`)
}

// Wipe overwrites what deleted rows have left in the database's pages.
// It takes as long as reading the whole file, and is many transactions.
func (s *Store) Wipe(ctx context.Context) error { return s.db.WipeUnusedSpace(ctx) }

// FinishWipe empties the WAL, which still has the old pages, and marks the passes as wiped. They must have ended before
// the last Wipe began. It reports false if a long read blocks it, and can then be called again.
func (s *Store) FinishWipe(ctx context.Context, passes []ErasurePass) (bool, error) {
	if isEmpty, err := s.db.TruncateWAL(); err != nil || !isEmpty {
		return false, err
	}
	for some := range slices.Chunk(passes, batchSize) {
		err := s.db.Write(ctx, "note that erased text is gone", func(tx *db.Tx) error {
			for _, pass := range some {
				tx.Exec(`UPDATE erasures SET left_traces = FALSE WHERE seq = $1 AND due_at = $2`, pass.Seq, pass.DueAt)
			}
			return nil
		})
		if err != nil {
			return false, err
		}
	}
	return true, nil
}
