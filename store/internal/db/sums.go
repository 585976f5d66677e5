package db

// Sums is what the writes of a transaction add up in memory, to be stored once for all of them.
//
// They are stored last, just before the commit. A row that many transactions add to is
// therefore locked only briefly, and never while its holder waits for another kind of row.
type Sums interface {
	Store(tx *Tx)
}

// SumsOf returns the transaction's sums, and calls start if it has none yet. A write must change a row before it adds
// to them, so that an error from it rolls back the transaction, and the sums with it.
func SumsOf[S Sums](tx *Tx, start func() S) S {
	if tx.sums == nil {
		tx.sums = start()
	}
	return tx.sums.(S)
}

// runAndStoreSums runs a transaction's function, and then writes the sums that it has accumulated.
func (tx *Tx) runAndStoreSums(fn func(*Tx) error) error {
	return tx.run(func(tx *Tx) error {
		if err := fn(tx); err != nil {
			return err
		}

		if tx.sums != nil {
			tx.sums.Store(tx)
		}
		return nil
	})
}
