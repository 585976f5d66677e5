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

// WipedPasses has passes whose text is gone from the database's pages, each with the generation that the WAL had by
// then. That generation can still hold the old pages, or keep the wiped ones from the database file.
type WipedPasses map[ErasurePass]db.WALGeneration

// PassesToWipe returns the passes that FinishWipe has yet to finish.
func (s *Store) PassesToWipe(ctx context.Context) ([]ErasurePass, error) {
	columns := func(p *ErasurePass) []any { return []any{&p.Seq, &p.DueAt} }
	return db.ReadAll(ctx, s.db.ForServer, "find ended erasures", columns,
		`SELECT seq, due_at FROM erasures WHERE left_traces`)
}

// Wipe overwrites what the passes have left in the database's pages, and adds them to wiped.
// It reads the whole file, in many transactions, and returns the file's size.
func (s *Store) Wipe(ctx context.Context, passes []ErasurePass, wiped WipedPasses) (bytesRead int64, err error) {
	bytesRead, err = s.db.WipeUnusedSpace(ctx)
	if err != nil {
		return 0, err
	}
	generation, err := s.db.WALGeneration()
	if err != nil {
		return 0, err
	}
	for _, pass := range passes {
		wiped[pass] = generation
	}
	return bytesRead, nil
}

// FinishWipe purges the WAL, marks the passes whose text is then gone, and removes those from wiped. Any others wait
// for a long read to end, or for Litestream's next checkpoint.
func (s *Store) FinishWipe(ctx context.Context, wiped WipedPasses) error {
	remaining, err := s.db.PurgeWAL()
	if err != nil {
		return err
	}
	var finished []ErasurePass
	for pass, generation := range wiped {
		if remaining == db.EmptyWAL || remaining != generation {
			finished = append(finished, pass)
		}
	}
	for some := range slices.Chunk(finished, batchSize) {
		err := s.db.Write(ctx, "note that erased text is gone", func(tx *db.Tx) error {
			for _, pass := range some {
				tx.Exec(`UPDATE erasures SET left_traces = FALSE WHERE seq = $1 AND due_at = $2`, pass.Seq, pass.DueAt)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for _, pass := range some {
			delete(wiped, pass)
		}
	}
	return nil
}
