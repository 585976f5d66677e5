package model

// Change says what an operation did to a destination. An empty Action means that nothing changed.
type Change struct {
	// Action, Detail and Fields go into the audit log.
	Action Action
	Detail string
	Fields FieldChanges
	// MayFix says that the change could fix a failing destination, as a new address or credential can.
	MayFix bool
	// HasNewAddress says that the address changed. URL cannot show that, since two masked addresses can look alike.
	HasNewAddress bool
	// SkipsOnly, if set, is the backlog that the owner agreed to skip. If it has gained deliveries, the change fails.
	SkipsOnly *BacklogSnapshot
}
