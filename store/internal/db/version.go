package db

// Version counts the commits after which something that was read before may no longer hold. Those are all but the
// ones of appends, of the dispatcher's rounds and of routine writes. It moves before the writer's caller is told.
// It knows only of this process.
func (d *DB) Version() int64 { return d.version.Load() }

// MarkRoutine keeps the current write from moving [DB.Version].
func (tx *Tx) MarkRoutine() { tx.isRoutine = true }

// AfterCommit has fn called if the transaction commits, before any listener or caller is told. It must not block.
func (tx *Tx) AfterCommit(fn func()) { tx.afterCommit = append(tx.afterCommit, fn) }

// notingChanges wraps an ordinary write.
func notingChanges(fn func(*Tx) error) func(*Tx) error {
	return func(tx *Tx) error {
		tx.isRoutine = false
		err := fn(tx)
		tx.movesVersion = tx.movesVersion || !tx.isRoutine
		return err
	}
}
