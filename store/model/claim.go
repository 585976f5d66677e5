package model

// CycleKey names one cycle of one delivery.
type CycleKey struct {
	DeliverySeq int64
	Cycle       int
}

// Claim is the right to make one attempt.
type Claim struct {
	CycleKey
	// Number is the attempt's number within its cycle, from 1.
	Number int
	// Recovered says that a recovery queued the delivery.
	Recovered  bool
	EventID    string
	ReceivedAt Millis
	Body       []byte
	// BodySize stays known after Body has been dropped to free its memory.
	BodySize int
	// LeaseUntil is the claim's end by the database's clock. It is 0 on SQLite,
	// where no other node could take the delivery.
	LeaseUntil Millis
}

// SlotBytes is how much of a body one slot stands for.
const SlotBytes = 64 << 10

// Slots is how many of the dispatcher's slots the attempt takes: one, and one more
// for every SlotBytes of body. A limit on slots is thereby a limit on memory too.
func (c Claim) Slots() int { return 1 + c.BodySize/SlotBytes }

// ClaimRequest asks for one destination's due deliveries.
type ClaimRequest struct {
	DestinationSeq int64
	// Slots limits the slots that all the claims take, and RecoveredSlots those
	// that recovered ones take. The last claim may go past either limit, or a
	// large body could never be sent.
	Slots          int
	RecoveredSlots int
	// InFlight are the cycles that the caller is sending already.
	InFlight []CycleKey
}

// ClaimedBatch answers a ClaimRequest.
type ClaimedBatch struct {
	Claims []Claim
	// Destination holds the id, options and credentials as they were when the claims were made.
	Destination Destination
	// More says that deliveries may be due for which there was no slot.
	More bool
	// NextDue is when to ask again at the latest, or 0 if nothing waits.
	NextDue Millis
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
}

// QueueTotals is the unfinished work of the whole installation.
type QueueTotals struct {
	Pending int64
	Held    int64
	// OldestDue is the earliest time at which a pending delivery is or was due, or 0.
	OldestDue Millis
}
