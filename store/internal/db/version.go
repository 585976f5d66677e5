package db

// Version counts the commits after which something that was read before may no longer hold. Those are all but the ones
// of appends, of the dispatcher's rounds and of writes that call [Tx.KeepVersion]. It is bumped before the write
// returns, and knows only of this process.
func (d *DB) Version() int64 { return d.version.Load() }

// KeepVersion keeps the current write from moving [DB.Version].
func (tx *Tx) KeepVersion() { tx.keepsVersion = true }

// AfterCommit has fn called if the transaction commits, before any listener or caller is told. It must not block.
func (tx *Tx) AfterCommit(fn func()) { tx.afterCommit = append(tx.afterCommit, fn) }

// bumpingVersion wraps an ordinary write.
func bumpingVersion(fn func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		tx.keepsVersion = false
		err := fn(tx)
		tx.bumpsVersion = tx.bumpsVersion || !tx.keepsVersion
		return err
	}
}
