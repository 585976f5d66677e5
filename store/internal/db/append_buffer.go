package db

// AppendBuffer is what appends have handed over, to be stored for all of them by a few statements.
// That happens before any other kind of write runs in their transaction, and before it commits.
type AppendBuffer interface {
	Store(tx *Tx) error
}

// BufferOf returns the transaction's buffer, and calls start if it has none. Only a function that was given to
// [DB.Append] may call it, and that function must not fail afterwards. Work is what the caller is about to add, as rows
// and pages, which the fair queue counts against its workspace.
func BufferOf[G AppendBuffer](tx *Tx, work int, start func() G) G {
	tx.work += work
	if tx.appendBuffer == nil {
		tx.appendBuffer = start()
	}
	return tx.appendBuffer.(G)
}

func (tx *Tx) flushAppends() error {
	buffer := tx.appendBuffer
	if buffer == nil {
		return nil
	}
	tx.appendBuffer = nil
	tx.lastLock = Lock{}
	return tx.run(buffer.Store)
}
