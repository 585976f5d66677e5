package model

// Outage is a time when most destinations stopped responding at once, which is probably the platform's own fault.
type Outage struct {
	Seq int64
	// StartedAt is the first of the failures, and Workspaces and Hosts count those that had failed when it was noticed.
	StartedAt         Millis
	Workspaces, Hosts int
	// AlertsResumeAt is until when the alerts about destinations that do not respond are postponed.
	AlertsResumeAt Millis
}

// MayExplain reports whether a destination began to fail in the outage.
func (o *Outage) MayExplain(d Destination) bool {
	return o != nil && d.Health.FailingSince >= o.StartedAt
}

// OutageMail is a message to an operator that has yet to be mailed.
type OutageMail struct {
	Outage    Outage
	Recipient string
	Language  Language
	// TimeZone is that of the built-in workspace.
	TimeZone string
	// Tries counts the times that mailing it has failed.
	Tries int
}
