package model

const (
	// MaxCatchUps is how many catch-ups may send one delivery. At a quiet destination, an event that always fails looks
	// like an outage by itself, and would be resent after every successful event, forever.
	MaxCatchUps = 3
	// MaxRiskyProbes is how many probes a delivery serves for once its receiver may have acted on it.
	MaxRiskyProbes = 3
)

// CatchUpState is what decides whether a delivery may serve as a probe, and be sent by a catch-up.
type CatchUpState struct {
	// FailedAt is when its last attempt failed, or 0 if it is left out of both.
	FailedAt Millis
	CatchUps int
	// MayHaveActed says that the receiver may have acted on an attempt that failed. RiskyProbes counts the probes
	// since.
	MayHaveActed bool
	RiskyProbes  int
}

// CanProbe reports whether the delivery may serve as a probe.
func (s CatchUpState) CanProbe() bool { return s.FailedAt.IsSet() && s.RiskyProbes < MaxRiskyProbes }

// AttemptKind says why an attempt was made.
type AttemptKind string

// The kinds. They are stored, so their values never change.
const (
	// Scheduled is one of a cycle's attempts. The other kinds are extra, and spend none of it.
	Scheduled AttemptKind = ""
	// Probe finds out whether a failing destination is back.
	Probe AttemptKind = "probe"
	// BroughtForward is a retry that a catch-up made ahead of its time.
	BroughtForward AttemptKind = "brought_forward"
)
