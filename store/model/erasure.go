package model

// Erasure removes an object with all its events, or a deleted workspace with all its data. Its progress is stored in
// the database, so it continues after a restart.
type Erasure struct {
	Seq          int64
	WorkspaceSeq int64
	// Object is zero for a whole workspace.
	Object ObjectKey
	// The object's events and idempotency keys with seqs above these came after the request, and are not erased.
	LastEventSeq, LastKeySeq int64
	ErasedEvents             int
	CreatedAt                Millis
	// DueAt is when the next batch is due, or 0 once there is none.
	DueAt Millis
}

// IsOfWorkspace reports whether a whole workspace is being erased.
func (e Erasure) IsOfWorkspace() bool { return e.Object == ObjectKey{} }
