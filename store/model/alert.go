package model

import (
	"cmp"
	"slices"
	"time"
)

// Stage is a point in an incident at which owners are alerted.
type Stage string

// The stages. They are stored, so their values never change.
const (
	StageFailing   Stage = "failing"
	StageExhausted Stage = "exhausted"
	StageExpiring  Stage = "expiring"
	StageRecovered Stage = "recovered"
	// StageStopped is a pause that Arauto made, and StageCertificate a client certificate that is about to expire.
	StageStopped     Stage = "stopped"
	StageCertificate Stage = "certificate"
	// StageNeedsTest says that no delivery can serve as a probe any more.
	StageNeedsTest Stage = "needs_test"
	// StageBlocking says that retention is about to give up on a delivery that holds up others.
	StageBlocking Stage = "blocking"
)

// IncidentStage is one stage of one incident. It is mailed once to each recipient.
type IncidentStage struct {
	IncidentAt Millis
	Stage      Stage
}

// AlertCandidate is a destination that may need its owner's attention.
type AlertCandidate struct {
	// Destination is partial: it holds only the identifying fields, the pause and the health.
	Destination
	// OldestHeld is when the delivery that a pause has held longest became due, or 0 if none is on its way to expiry.
	OldestHeld Millis
	// NeedResend means the same as in Outlook, and Missing the same as in DestinationStats.
	NeedResend int
	Missing    int
	// HasBlocked says that a delivery waits for an earlier one. OldestBlocker is when the oldest delivery that holds up
	// another ran out of attempts, or 0. It is read only for the watcher.
	HasBlocked    bool
	OldestBlocker Millis
}

// AlertDecision says which alerts to send about a candidate.
type AlertDecision struct {
	Stages []IncidentStage
	// IncidentAt and ExhaustionAlertedAt are the new values of the same fields in the destination's Health.
	IncidentAt          Millis
	ExhaustionAlertedAt Millis
}

// Alert is a message in the outbox. Its text is composed only when it is sent.
type Alert struct {
	IncidentStage
	Seq           int64
	WorkspaceSeq  int64
	DestinationID string
	Recipient     string
	CreatedAt     Millis
	// Tries counts the times that mailing it has failed.
	Tries int
}

// AlertHistory summarizes the other alerts about the same destination, to decide whether an alert should be mailed.
type AlertHistory struct {
	// WasMailed says that someone was mailed about the alert's incident, or that the recipient was mailed about an
	// earlier incident and never about its end.
	WasMailed bool
	// HasEnded says that the incident's StageRecovered alert is in the outbox, or has been.
	HasEnded bool
	// IsRepeated says that a newer alert of the same stage waits for the same recipient.
	IsRepeated bool
}

// AlertValidity says whether an alert that is due should still be mailed.
type AlertValidity int

// What is done with an alert.
const (
	// AlertIsValid means that the alert is mailed.
	AlertIsValid AlertValidity = iota
	// AlertIsUncertain postpones the alert until further attempts show whether it is true.
	AlertIsUncertain
	// AlertIsStale means that the alert is dropped.
	AlertIsStale
	// AlertIsMisaddressed means that the alert is readdressed to the workspace's current recipients.
	AlertIsMisaddressed
)

// AlertReport is the data for an alert's message, read when the alert is due.
type AlertReport struct {
	Alert
	Validity AlertValidity
	// Language is the recipient's current language.
	Language Language
	// IsForMember says that the recipient is in the team, and needs no portal link to get in.
	IsForMember bool
	Workspace   Workspace
	Destination Destination
	Outlook     Outlook
	// FailedEvent is the event of Outlook.LastFailure, with its body, or nil.
	FailedEvent *Event
	Retention   time.Duration
	Now         time.Time
}

// Banner is an alert shown at the top of the dashboard.
type Banner struct {
	// Stage is StageExhausted for any deliveries that need a resend.
	Stage Stage
	AlertCandidate
	// ExpiresAt is when the oldest held delivery will be skipped. It is set for StageExpiring alone.
	ExpiresAt Millis
}

// bannerOrder ranks stages: deliveries about to expire first, then ongoing failures, then past failures.
var bannerOrder = []Stage{StageExpiring, StageStopped, StageFailing, StageExhausted}

// Compare orders banners by urgency, and banners of the same stage by their undelivered count, highest first.
func (b Banner) Compare(other Banner) int {
	return cmp.Or(
		cmp.Compare(slices.Index(bannerOrder, b.Stage), slices.Index(bannerOrder, other.Stage)),
		cmp.Compare(other.Missing, b.Missing))
}
