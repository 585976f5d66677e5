package model

// Action is something that was done to a destination.
type Action string

// The actions in a destination's log. They are stored, so their values never change.
const (
	ActionCreated           Action = "created"
	ActionEdited            Action = "edited"
	ActionMovedSkipping     Action = "moved_skipping"
	ActionPaused            Action = "paused"
	ActionResumed           Action = "resumed"
	ActionResumedSkipping   Action = "resumed_skipping"
	ActionRotated           Action = "rotated"
	ActionSecretPrepared    Action = "secret_prepared"
	ActionSecretDiscarded   Action = "secret_discarded"
	ActionDeleted           Action = "deleted"
	ActionTested            Action = "tested"
	ActionResent            Action = "resent"
	ActionSentEvent         Action = "sent_event"
	ActionRecovered         Action = "recovered"
	ActionRecoveryCancelled Action = "recovery_cancelled"
)

// Change says what an operation did to a destination. The zero Change says that it did nothing.
type Change struct {
	Action Action
	// Detail is an id, a count or the names of the edited options; never an option's value.
	Detail string
	// MayMend says that the address or a credential is new. It is not logged.
	MayMend bool
	// SkipsOnly, if set, is the backlog that the owner agreed to skip. If more waits, the change is refused.
	SkipsOnly *Waiting
}

// Activity is a line in a destination's log.
type Activity struct {
	Change
	// Actor holds only a kind and a name.
	Actor Actor
	At    Millis
}
