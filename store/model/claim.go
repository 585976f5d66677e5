package model

// Priority says which of a destination's due deliveries go first: those of the lowest.
type Priority int

// The priorities. They are stored, so their values never change.
const (
	// Urgent is for a test or a single resend, until its first attempt. Someone is waiting to see it.
	Urgent    Priority = -1
	Live      Priority = 0
	Recovered Priority = 1
	// Bulk is for an import, until someone resends its delivery.
	Bulk Priority = 2
)

// IsBackground reports whether deliveries of this priority leave room for live ones.
func (p Priority) IsBackground() bool { return p > Live }

// Notification says that a destination may have deliveries that are due.
type Notification struct {
	DestinationSeq int64
	// Urgent asks for a claim even while the destination is being sent all that it can take.
	Urgent bool
}

// Queue names a destination's waiting deliveries, and the workspace whose share they are sent from.
type Queue struct {
	Notification
	WorkspaceSeq int64
}

// CycleKey names one cycle of one delivery.
type CycleKey struct {
	DeliverySeq int64
	Cycle       int
}

// LargeBody is the size from which a body counts towards a workspace's share of memory.
// The limits on open requests are enough to bound smaller ones.
const LargeBody = 16 << 10

// Claim is the right to make one attempt.
type Claim struct {
	CycleKey
	// Number is the attempt's number within its cycle, from 1.
	Number     int
	Priority   Priority
	EventSeq   int64
	EventID    string
	IsTest     bool
	ReceivedAt Millis
	// Body may be shared with other claims of the same event, so it is never changed.
	Body []byte
	// LeaseUntil is the claim's end by the database's clock. On SQLite, where no
	// other node could take the delivery, it is 0 unless a recovery queued that.
	LeaseUntil Millis
	// UntriedSince is that of the destination's Health when the claim was made.
	UntriedSince Millis
}

// ClaimRequest asks for one destination's due deliveries.
type ClaimRequest struct {
	DestinationSeq int64
	WorkspaceSeq   int64
	// Slots is the most claims, and BackgroundSlots the most recovered and bulk ones among them.
	Slots           int
	BackgroundSlots int
	// UrgentSlots is how many urgent deliveries may be claimed although Slots or a Retry-After would have them wait.
	UrgentSlots int
	// Bytes limits the large bodies that are claimed and that the caller does not hold yet.
	Bytes int
	// InFlight are the cycles that the caller is sending already.
	InFlight []CycleKey
}

// Budget is what all the requests of one workspace may claim in one round.
type Budget struct {
	Claims int
	// Bytes counts a body once for each claim, as each is signed and sent. The last claim may go past it.
	Bytes int
}

// IsSpent reports whether nothing more may be claimed.
func (b Budget) IsSpent() bool { return b.Claims <= 0 || b.Bytes <= 0 }

// Spend takes a claim off the budget.
func (b *Budget) Spend(claim Claim) {
	b.Claims--
	b.Bytes -= len(claim.Body)
}

// Shortage is what kept a batch from taking all that may be due.
type Shortage int

// The shortages.
const (
	NoShortage Shortage = iota
	OutOfSlots
	OutOfBytes
	OutOfBudget
	// RateLimited is the owner's rate limit, and InRetryAfter the receiver's Retry-After. Both end at the batch's
	// NextDue.
	RateLimited
	InRetryAfter
)

// ClaimedBatch answers a ClaimRequest.
type ClaimedBatch struct {
	Claims []Claim
	// Destination holds the id, options and credentials as they were when the claims were
	// made. It is zero if the destination is paused or gone, or was not looked at.
	Destination Destination
	// Workspace is loaded only for a destination whose messages are written in its language.
	Workspace Workspace
	Shortage  Shortage
	// NextDue is when to ask again at the latest, or 0 if nothing waits.
	NextDue Millis
	// LacksKey says that nothing was claimed because the caller could not have opened the credentials.
	LacksKey bool
}

// Result is a finished attempt and what follows from it.
type Result struct {
	DestinationSeq int64
	Claim          Claim
	Attempt        Attempt
	EndedAt        Millis
	// Next is Succeeded, Failed, or Pending until DueAt.
	Next  Status
	DueAt Millis
	// RetryAfterUntil is set if the receiver asked for a wait, which then applies to all its deliveries.
	RetryAfterUntil Millis
	// Credentials are the destination's as they were claimed with. Every change
	// to a destination encrypts them anew, so they also tell whether there has been one.
	Credentials []byte
	// IsWithdrawn says that no attempt was made, and the claim is only given back.
	IsWithdrawn bool
	// PauseFor is set if the response means that nothing more may be sent until the owner has acted.
	PauseFor PauseReason
}

// QueueTotals is the unfinished work of the whole installation.
type QueueTotals struct {
	Pending, Held int
	// OldestDue is the earliest time at which a pending delivery is or was due, or 0.
	OldestDue Millis
}
