package db

// AppendBuffer collects the rows of [DB.Append] calls, so that a few statements store them all. It is stored before any
// other kind of write runs in the transaction, and before the commit.
type AppendBuffer interface {
	Store(tx *Tx) error
}

// BufferOf returns the transaction's buffer, and calls start if it has none. Only a function that was given to
// [DB.Append] may call it, and that function must not fail afterwards. work is the number of rows and pages that the
// caller is about to add, which the fair queue counts against its workspace.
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
