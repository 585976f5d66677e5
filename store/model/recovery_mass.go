package model

// MassRecoveryCounts counts the deliveries that a mass recovery resends, and the workspaces that have any.
type MassRecoveryCounts struct{ Workspaces, Total int }

// MassRecovery resends, in every workspace, what has failed or waits for a retry. It does so by starting a Recovery at
// each destination.
type MassRecovery struct {
	Seq int64
	ID  string
	Period
	// MassRecoveryCounts were counted at the start.
	MassRecoveryCounts
	// Sent, Delivered and Overtaken are summed from its recoveries, and Held is what those have yet to send to
	// destinations that are paused or suspended.
	Sent, Delivered, Overtaken, Held int
	// IsSending says that it has something left for any other destination.
	IsSending bool

	CreatedAt   Millis
	CancelledAt Millis
}

// CanCancel reports whether anything is left to send, now or once a destination is resumed.
func (m MassRecovery) CanCancel() bool { return !m.CancelledAt.IsSet() && (m.IsSending || m.Held > 0) }

// Phase returns RecoverySending, RecoveryDone or RecoveryCancelled.
func (m MassRecovery) Phase() RecoveryPhase {
	switch {
	case m.CancelledAt.IsSet():
		return RecoveryCancelled
	case m.IsSending:
		return RecoverySending
	}
	return RecoveryDone
}

// Target returns the mass recovery as the audit log names it.
func (m MassRecovery) Target() Target { return Target{Kind: TargetRecovery, ID: m.ID, Name: m.ID} }
