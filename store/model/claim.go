package model

// Priority orders a destination's due deliveries. The lowest value is sent first.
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
	// Urgent asks for a claim even while the destination has no free slots.
	Urgent bool
	// DueFrom is the earliest due time among those deliveries, or 0 if that is not known.
	DueFrom Millis
}

// Notifications has one notification for each destination, which stands for all that were added.
type Notifications map[int64]Notification

// Add merges notifications into the set.
func (all Notifications) Add(notifications ...Notification) {
	for _, n := range notifications {
		if earlier, isKnown := all[n.DestinationSeq]; isKnown {
			n.Urgent = n.Urgent || earlier.Urgent
			n.DueFrom = min(n.DueFrom, earlier.DueFrom)
		}
		all[n.DestinationSeq] = n
	}
}

// AnyDestination is the DestinationSeq of a Notification about too many destinations to name.
const AnyDestination int64 = 0

// Queue identifies a destination's queue of deliveries, and the workspace whose share they count against.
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

// LargeSize is a body's size if it is large, or else 0.
func LargeSize(body []byte) int {
	if len(body) < LargeBody {
		return 0
	}
	return len(body)
}

// Claim is the right to make one attempt.
type Claim struct {
	CycleKey
	// Index counts all the attempts of the cycle, this one included. Spent counts the scheduled ones before it.
	Index int
	Spent int
	Kind  AttemptKind
	// ScheduledAt is when the next scheduled attempt is due, if this one is extra and the cycle has any left.
	ScheduledAt Millis
	Priority    Priority
	EventSeq    int64
	EventID     string
	RequestID   string
	IsTest      bool
	ReceivedAt  Millis
	// Body may be shared with other claims of the same event, so it is never changed.
	Body []byte
	// LeaseUntil is when the claim expires, by the database's clock. On SQLite, where no other node could take the
	// delivery, only an ordered or a recovered one is leased. Others keep what their row has, which is 0 unless a
	// killed server has left a lease there.
	LeaseUntil Millis
	// UntriedSince is the destination's Health.UntriedSince when the claim was made.
	UntriedSince Millis
	// OrderKey is empty unless the delivery is bound to its object's order.
	OrderKey string

	CatchUp        CatchUpState
	LastStatusCode int
	// OthersHaveArrived says that the destination has accepted an event since CatchUp.FailedAt, and is not failing.
	// FollowsOutage says that an outage has ended since then.
	OthersHaveArrived bool
	FollowsOutage     bool
	// OthersAreFailing says that the destination keeps failing for a delivery that it is to be probed with.
	OthersAreFailing bool
}

// Number is the Attempt.Number of the claim's attempt.
func (c Claim) Number() int {
	if c.Kind == Scheduled {
		return c.Spent + 1
	}
	return c.Spent
}

// ClaimRequest asks for one destination's due deliveries.
type ClaimRequest struct {
	DestinationSeq int64
	WorkspaceSeq   int64
	// Slots limits the claims, and BackgroundSlots the recovered and bulk claims among them.
	Slots           int
	BackgroundSlots int
	// UrgentSlots is how many urgent deliveries may be claimed although Slots or a Retry-After would have them wait.
	UrgentSlots int
	// Bytes limits the total size of the large bodies claimed, except bodies that the caller already holds.
	Bytes int
	// LiveDueFrom is where the search for live deliveries starts. While a long read such as pg_dump is open, PostgreSQL
	// keeps the index entries of all that have been sent since, and a search from the start would read them each time.
	LiveDueFrom Millis
	// InFlight are the cycles that the caller is sending already.
	InFlight []CycleKey
}

// Budget is what all the requests of one workspace may claim in one round.
type Budget struct {
	Claims int
	// Bytes counts a body once for each claim, because each is signed and sent. The last claim may exceed it.
	Bytes int
}

// IsSpent reports whether nothing more may be claimed.
func (b Budget) IsSpent() bool { return b.Claims <= 0 || b.Bytes <= 0 }

// Spend takes a claim with a body of the given size off the budget.
func (b *Budget) Spend(bodySize int) {
	b.Claims--
	b.Bytes -= bodySize
}

// Shortage is the limit that kept a batch from claiming every due delivery.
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

// ClaimedBatch is the result of a ClaimRequest.
type ClaimedBatch struct {
	Claims []Claim
	// Destination holds the id, options and credentials as they were when the claims were
	// made. It is zero if the destination is held or gone, or was not looked at.
	Destination Destination
	// Workspace has only its ID, unless the destination's requests are rendered.
	Workspace Workspace
	Shortage  Shortage
	// NextDue is when to ask again at the latest, or 0 if nothing waits.
	NextDue Millis
	// LiveDueFrom is for the next request: no live delivery that is due earlier was left unclaimed.
	LiveDueFrom Millis
	// LacksKey says that nothing was claimed because the caller lacks the key to decrypt the credentials.
	LacksKey bool
}

// Result is a finished attempt and what follows from it.
type Result struct {
	DestinationSeq int64
	WorkspaceSeq   int64
	Claim          Claim
	Attempt        Attempt
	EndedAt        Millis
	// Next is Succeeded, Failed, or Pending until DueAt. After an extra attempt, Pending leaves the status as it was.
	Next    Status
	DueAt   Millis
	CatchUp CatchUpState
	// NextProbeAt is when to probe the destination if it has no other attempt by then, or 0 to leave that as it is.
	NextProbeAt Millis
	// RetryAfterUntil is set if the receiver asked for a wait, which then applies to all its deliveries.
	RetryAfterUntil Millis
	// Credentials are the destination's encrypted credentials at the time of the claim. Every change to a destination
	// re-encrypts them, so they also show whether it has changed since.
	Credentials []byte
	// IsWithdrawn says that no attempt was made, and the claim is only released.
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
