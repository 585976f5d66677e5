package model

// NextStep is what will happen next to a delivery if nobody does anything.
type NextStep int

// The steps.
const (
	// NothingFollows is for a delivery that has arrived or is recalled, or whose destination is deleted.
	NothingFollows NextStep = iota
	// AttemptIsDue has the attempt's time in Forecast.At, which may be in the past.
	AttemptIsDue
	// These three wait without a time: for the owner, for the platform, and for another delivery.
	WaitsForResume
	WaitsForRelease
	WaitsForEarlier
	// CatchUpIsDue says that the outage is over, and its catch-up has yet to reach the delivery.
	CatchUpIsDue
	// CatchUpAfterProbe says that the delivery is resent once the destination works, which is next tried at
	// Forecast.At.
	CatchUpAfterProbe
	// CatchUpAfterTest is the same when no delivery can serve as a probe, so it takes a test or a new event.
	CatchUpAfterTest
	// Expires is for a message to a person that will be too old, at Forecast.At, before its next attempt is due.
	Expires
	// NeedsResend says that the delivery is not sent again unless someone resends it.
	NeedsResend
)

// Forecast is a delivery's next step and its time. Every sentence about a delivery's future is worded from one.
//
// It reads only the state that the engine acts by: the due time and the CatchUpState that policy.AfterAttempt stored,
// and the conditions with which the store picks probes and catch-ups.
type Forecast struct {
	Step NextStep
	At   Millis
}

// IsAutomatic reports whether the delivery will be sent without a resend.
func (f Forecast) IsAutomatic() bool {
	return f.Step != NothingFollows && f.Step != Expires && f.Step != NeedsResend
}

// Forecast says what will happen next to the delivery.
func (d Delivery) Forecast() Forecast {
	switch {
	case d.Destination.IsDeleted(), d.IsRecalled:
		return Forecast{Step: NothingFollows}
	case d.ArrivedBefore && d.AttemptCount > 0 && d.IsOvertaken:
		// A retry of this resend would undo the later event, so it is skipped when it falls due.
		return Forecast{Step: NothingFollows}
	case d.Status == Held:
		return d.Destination.HeldForecast()
	case d.IsBlocked():
		return Forecast{Step: WaitsForEarlier}
	case d.Status == Pending && d.Destination.WritesToPeople() && d.DueAt >= d.AskedAt.Add(MaxMessageAge):
		return Forecast{Step: Expires, At: d.AskedAt.Add(MaxMessageAge)}
	case d.Status == Pending:
		return Forecast{Step: AttemptIsDue, At: d.DueAt}
	case d.Outcome() == Delivered:
		return Forecast{Step: NothingFollows}
	case d.AwaitsCatchUp:
		return d.Destination.CatchUpForecast(d.NextProbeAt)
	}
	return Forecast{Step: NeedsResend}
}

// CatchUpForecast is the forecast of the destination's deliveries that await a catch-up. nextProbeAt is 0 if none of
// them can serve as a probe.
func (d Destination) CatchUpForecast(nextProbeAt Millis) Forecast {
	switch {
	case d.IsHeld():
		return d.HeldForecast()
	case !d.Health.FailingSince.IsSet():
		return Forecast{Step: CatchUpIsDue}
	case nextProbeAt.IsSet():
		return Forecast{Step: CatchUpAfterProbe, At: nextProbeAt}
	}
	return Forecast{Step: CatchUpAfterTest}
}

// HeldForecast is the forecast of a held destination's deliveries. Its owner can end a pause only, so that comes first.
func (d Destination) HeldForecast() Forecast {
	if d.IsPaused() {
		return Forecast{Step: WaitsForResume}
	}
	return Forecast{Step: WaitsForRelease}
}

// CountCap is where a page stops counting deliveries, so that it costs the same whatever their number.
const CountCap = 1000

// Outlook sums up the forecasts of all that a destination has yet to receive.
type Outlook struct {
	// OnTheWay counts the deliveries that are pending or held. Of those, Retrying wait for a retry and Blocked for an
	// earlier delivery of their object. These two leave out tests, and stop at CountCap.
	OnTheWay int
	Retrying int
	Blocked  int
	// ToCatchUp counts the deliveries that have no attempt left and await a catch-up, and NeedResend those that only a
	// resend will bring. Neither counts tests, or what the owner chose to skip.
	ToCatchUp  int
	NeedResend int
	// Dropped counts those two kinds.
	Dropped int
	// CatchUp is the forecast of the next catch-up. It is zero if that would send nothing.
	CatchUp Forecast
	// Challenged counts the deliveries whose 2xx response was a firewall's challenge, up to CountCap.
	// LastChallenge is the latest one's attempt, or nil.
	Challenged    int
	LastChallenge *Attempt
	// LastFailure is the latest failed attempt, or nil if none is retained.
	LastFailure *Attempt
}

// FailedInTemplate reports whether the latest failure was of the destination's own template or message.
func (o Outlook) FailedInTemplate() bool {
	return o.LastFailure != nil && o.LastFailure.Failure == TemplateFailed
}

// Missing counts the deliveries that have failed or are held up, and have not arrived since.
func (o Outlook) Missing() int { return o.Retrying + o.Blocked + o.ToCatchUp + o.NeedResend }
