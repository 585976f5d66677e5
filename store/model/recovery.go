package model

import "math"

// RecoveryKind says which deliveries a recovery is for.
type RecoveryKind string

// The kinds. They are stored, so their values never change.
const (
	// RecoverUndelivered is for failed and skipped deliveries.
	RecoverUndelivered RecoveryKind = ""
	// RecoverNeedingResend is for everything not delivered, except tests and backlogs that the owner chose to skip.
	RecoverNeedingResend RecoveryKind = "owed"
	// RecoverChosen is for deliveries that were named one by one.
	RecoverChosen RecoveryKind = "chosen"
	// RecoverChallenged is for deliveries whose 2xx response was a firewall's challenge.
	RecoverChallenged RecoveryKind = "challenged"
	// RecoverOutage is a catch-up, which Arauto starts automatically for deliveries that failed during an outage.
	RecoverOutage RecoveryKind = "catch_up"
	// RecoverForEveryone is a destination's part of a MassRecovery.
	RecoverForEveryone RecoveryKind = "mass"
)

// Selection says what a recovery sends: the deliveries that match Kind and whose events were received in Period,
// plus any that the flags add.
type Selection struct {
	Kind RecoveryKind
	Period
	// FailedSince is the start of a catch-up's outage.
	FailedSince Millis
	// Retrying adds deliveries that are waiting for an automatic retry.
	Retrying bool
	// Missed adds events that match the destination but never had a delivery to it.
	Missed bool
	// OptIn are the catalog's opt-in types, which Missed needs. They are not stored.
	OptIn OptInTypes
	// Dropped adds, to RecoverNeedingResend, the backlogs that the owner chose to skip.
	Dropped bool
	// PastRecipients says that its author means to write to people whose messages have expired, or were never made.
	PastRecipients bool
	// CountedAt is when a page counted the selection and found Counted deliveries. If it is set, the recovery sends at
	// most that many, and none that was received or failed since.
	CountedAt Millis
	Counted   int
}

// Statuses returns the statuses of the selection's deliveries, apart from those that a firewall answered.
func (s Selection) Statuses() []Status {
	switch {
	case s.Kind == RecoverOutage, s.Kind == RecoverForEveryone:
		return []Status{Failed, Pending}
	case s.Retrying:
		return []Status{Failed, Skipped, Pending}
	}
	return []Status{Failed, Skipped}
}

// Recoverable counts what a Selection holds.
type Recoverable struct {
	// Finished counts the deliveries of the selection's kind.
	Finished int
	Retrying int
	Missed   int
	// Overtaken counts those that are left out, because a later event of their object has arrived.
	Overtaken int
	// Partial says that counting stopped early, so there may be more.
	Partial bool
	// Unsettled says that another recovery has unsent deliveries, which cancelling it would add to the counts.
	Unsettled bool
}

// Total is the sum of the counts.
func (r Recoverable) Total() int { return r.Finished + r.Retrying + r.Missed }

// RecoveryPhase is how far a recovery has come.
type RecoveryPhase string

// The phases, in order. They are stored, so their values never change.
const (
	// RecoveryResending goes through the selection, oldest first, and queues it.
	RecoveryResending RecoveryPhase = "resending"
	// RecoverySending has queued everything, and waits for the last first attempts.
	RecoverySending   RecoveryPhase = "sending"
	RecoveryDone      RecoveryPhase = "done"
	RecoveryCancelled RecoveryPhase = "cancelled"
)

// Recovery is a bulk resend for one destination. Its progress is stored in the database, so it
// continues after a restart.
type Recovery struct {
	Selection
	Seq            int64
	ID             string
	DestinationSeq int64
	// MassSeq is the MassRecovery that started it, or 0.
	MassSeq int64
	// Epoch is the destination's epoch at the start. Skipping the backlog ends the recovery.
	Epoch int64
	// Total was counted at the start.
	Total int
	// Delivered counts the sent deliveries that have been delivered so far, at any attempt.
	Delivered int
	CreatedAt Millis
	RecoveryProgress
}

// RecoveryProgress is what each step of a recovery changes.
type RecoveryProgress struct {
	Phase RecoveryPhase
	// Reached is the last row that has been dealt with: an event with Missed, and otherwise a delivery.
	Reached Position
	// Queued counts the deliveries handed to the dispatcher so far, and Sent those of them that have had an attempt.
	Queued int
	Sent   int
	// Overtaken counts those left out so far, because a later event of their object had arrived.
	Overtaken  int
	FinishedAt Millis
}

// IsFinished reports whether the recovery is done or cancelled.
func (r Recovery) IsFinished() bool { return r.FinishedAt.IsSet() }

// Tried returns how many deliveries have had an attempt. Sent is updated only periodically, so Delivered can exceed it.
func (r Recovery) Tried() int { return max(r.Sent, r.Delivered) }

// NotDelivered counts the deliveries that have had an attempt and are not delivered yet.
func (r Recovery) NotDelivered() int { return r.Tried() - r.Delivered }

// AskedAt returns the time from which the messages that the recovery sends age, or 0 if it is their events'.
func (r Recovery) AskedAt() Millis {
	if r.PastRecipients {
		return r.CreatedAt
	}
	return 0
}

// SelectedAt is the time after which no event belongs to the recovery.
func (r Recovery) SelectedAt() Millis { return Earliest(r.CountedAt, r.CreatedAt) }

// Remaining is how many more deliveries the recovery may queue.
func (r Recovery) Remaining() int {
	if !r.CountedAt.IsSet() {
		return math.MaxInt
	}
	return r.Total - r.Queued
}

// Finish ends the recovery as RecoveryDone or RecoveryCancelled.
func (r *Recovery) Finish(phase RecoveryPhase, now Millis) {
	r.Phase = phase
	r.FinishedAt = now
}

// Move is the effect of a change of address: how many earlier deliveries would be sent to the new Host.
type Move struct {
	Host       string
	Deliveries int
}
