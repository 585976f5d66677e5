package model

// Change says what an operation did to a destination. One without an action says that it did nothing.
type Change struct {
	// Action, Detail and Fields go into the audit log.
	Action Action
	Detail string
	Fields FieldChanges
	// MayFix says that the address or a credential is new.
	MayFix bool
	// HasNewAddress is needed beside the URL, as two of a chat's addresses can look alike under their masks.
	HasNewAddress bool
	// SkipsOnly, if set, is the backlog that the owner agreed to skip. If more waits, the change is refused.
	SkipsOnly *BacklogSnapshot
}
