package model

import (
	"cmp"
	"slices"
	"time"
)

// Stage is a point in an incident that owners are told of.
type Stage string

// The stages. They are stored, so their values never change.
const (
	StageFailing   Stage = "failing"
	StageExhausted Stage = "exhausted"
	StageExpiring  Stage = "expiring"
	StageRecovered Stage = "recovered"
	// StageStopped is a pause that Arauto made, and StageCertificate a client certificate near its end.
	StageStopped     Stage = "stopped"
	StageCertificate Stage = "certificate"
)

// IncidentStage is one stage of one incident. It is mailed once to each recipient.
type IncidentStage struct {
	IncidentAt Millis
	Stage      Stage
}

// AlertCandidate is a destination that may need its owner's attention.
type AlertCandidate struct {
	// Destination holds only what names it, its pause and its health.
	Destination
	// OldestHeld is when the longest-held delivery became due, or 0 if none is held.
	OldestHeld Millis
	// NeedResend and Missing are those of the destination's DestinationStats.
	NeedResend int
	Missing    int
}

// AlertDecision is what owners are to be told about a candidate.
type AlertDecision struct {
	Stages []IncidentStage
	// IncidentAt and ExhaustionAlertedAt replace their namesakes in the destination's Health.
	IncidentAt          Millis
	ExhaustionAlertedAt Millis
}

// Alert is a message in the outbox. It is worded only when it is sent.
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

// AlertHistory is what the other alerts about a destination mean for one of them.
type AlertHistory struct {
	// WasMailed says that someone was mailed of the alert's incident, or that
	// the recipient was mailed of an earlier one and never of its end.
	WasMailed bool
	// HasEnded says that the end of the alert's incident is in the outbox, or has been.
	HasEnded bool
	// IsRepeated says that a newer alert of the same stage waits for the same recipient.
	IsRepeated bool
}

// AlertValidity says whether an alert that is due should still be mailed.
type AlertValidity int

// What is done with an alert.
const (
	// AlertIsTrue has the alert mailed.
	AlertIsTrue AlertValidity = iota
	// AlertIsUncertain has it wait until the destination shows whether it is true.
	AlertIsUncertain
	// AlertIsStale has it dropped.
	AlertIsStale
	// AlertIsMisaddressed has it passed on to those who get the workspace's alerts by now.
	AlertIsMisaddressed
)

// AlertReport is everything that the message of an alert may speak of, as things stand when it is due.
type AlertReport struct {
	Alert
	Validity AlertValidity
	// Language is the one that the recipient reads by now.
	Language Language
	// IsForMember says that the recipient is in the team, and needs no portal link to get in.
	IsForMember bool
	Workspace   Workspace
	Destination Destination
	Undelivered Undelivered
	// CatchUp is the recovery that followed the incident by itself, or nil.
	CatchUp   *Recovery
	Retention time.Duration
	Now       time.Time
}

// Banner is an alert on show at the top of the dashboard.
type Banner struct {
	// Stage is StageExhausted for any deliveries that need a resend.
	Stage Stage
	AlertCandidate
	// ExpiresAt is when the oldest held delivery will be skipped. It is set for StageExpiring alone.
	ExpiresAt Millis
}

// bannerOrder has first what is about to be lost, then what is going wrong, and last what has gone wrong.
var bannerOrder = []Stage{StageExpiring, StageStopped, StageFailing, StageExhausted}

// Compare orders banners by how much they matter, and those of one stage by how much has not arrived.
func (b Banner) Compare(other Banner) int {
	return cmp.Or(
		cmp.Compare(slices.Index(bannerOrder, b.Stage), slices.Index(bannerOrder, other.Stage)),
		cmp.Compare(other.Missing, b.Missing))
}
