package db

// Gathering is what appends have handed over, to be stored for all of them by a few statements.
// That happens before any other kind of write runs in their transaction, and before it commits.
type Gathering interface {
	Store(tx *Tx) error
}

// Gather returns the transaction's gathering, and calls start if it has none. Only a function
// that was given to [DB.Append] may call it, and that function must not fail afterwards.
// Work is what the caller is about to add, as rows and pages, by which its workspace's turn is measured.
func Gather[G Gathering](tx *Tx, work int, start func() G) G {
	tx.work += work
	if tx.gathering == nil {
		tx.gathering = start()
	}
	return tx.gathering.(G)
}

func (tx *Tx) storeGathering() error {
	gathering := tx.gathering
	if gathering == nil {
		return nil
	}
	tx.gathering = nil
	tx.lastLock = Lock{}
	return tx.run(gathering.Store)
}
