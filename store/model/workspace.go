package model

import (
	"slices"
	"time"
	_ "time/tzdata" // The binary must know time zones on a machine that has none.
)

// Language is one of the dashboard's languages.
type Language string

// The languages, as BCP 47 tags.
const (
	Portuguese Language = "pt-BR"
	English    Language = "en"
)

// Workspace is one customer of the platform. Everything else belongs to one.
type Workspace struct {
	Seq  int64
	ID   string
	Name string
	// ExternalID is the platform's own id for the customer, and may be empty.
	ExternalID string
	// NameKey is Name, case-folded. A workspace without an ExternalID cannot take a NameKey that is in use.
	NameKey  string
	TimeZone string
	// Language is for people without an account: portal visitors and, unless a member's own language applies,
	// the reader of AlertEmail.
	Language Language
	// FollowsBrowser is set until Language is chosen. Until then a portal visitor's pages use the browser's language.
	FollowsBrowser bool
	AlertEmail     string
	// RequiresTwoFactor applies to members, and never to portal visitors or keys.
	RequiresTwoFactor bool
	CreatedAt         Millis
	Brakes
}

// IsPlatform reports whether this is the built-in workspace.
func (w Workspace) IsPlatform() bool { return w.Seq == PlatformSeq }

// Location returns the workspace's time zone. The name was checked when it was saved, so the fallback to UTC happens
// only on a machine whose zone data is older than that name.
func (w Workspace) Location() *time.Location {
	location, err := time.LoadLocation(w.TimeZone)
	if err != nil {
		return time.UTC
	}
	return location
}

// Target returns the workspace as the audit log names it.
func (w Workspace) Target() Target { return Target{Kind: TargetWorkspace, ID: w.ID, Name: w.Name} }

// TargetByID returns the workspace as the built-in workspace's log names it. That log outlasts the name's erasure.
func (w Workspace) TargetByID() Target { return Target{Kind: TargetWorkspace, ID: w.ID, Name: w.ID} }

// ChangesSince returns the settings that differ from before. It omits the language, which is a reader's preference.
func (w Workspace) ChangesSince(before Workspace) FieldChanges {
	return slices.Concat(
		Changed("name", before.Name, w.Name),
		Changed("external_id", before.ExternalID, w.ExternalID),
		Changed("time_zone", before.TimeZone, w.TimeZone),
		Changed("alert_email", before.AlertEmail, w.AlertEmail),
		Changed("requires_two_factor", before.RequiresTwoFactor, w.RequiresTwoFactor),
		w.Brakes.ChangesSince(before.Brakes),
	)
}
