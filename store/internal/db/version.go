package db

// Version counts the commits that may have invalidated earlier reads. That is every commit except for appends,
// dispatcher rounds and writes that call [Tx.KeepVersion]. It is bumped before the write returns, and counts
// only this process's commits.
func (d *DB) Version() int64 { return d.version.Load() }

// KeepVersion keeps the current write from bumping [DB.Version].
func (tx *Tx) KeepVersion() { tx.keepsVersion = true }

// AfterCommit calls fn if the transaction commits, before listeners run and the write returns. fn must not block.
func (tx *Tx) AfterCommit(fn func()) { tx.afterCommit = append(tx.afterCommit, fn) }

// bumpingVersion wraps an ordinary write so that its commit bumps the version, unless it calls KeepVersion.
func bumpingVersion(fn func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		tx.keepsVersion = false
		err := fn(tx)
		tx.bumpsVersion = tx.bumpsVersion || !tx.keepsVersion
		return err
	}
}
