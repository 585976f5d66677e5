package model

import (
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
	// NameKey is Name with letter case folded away. No two workspaces share one.
	NameKey  string
	TimeZone string
	// Language is for those who have no account: portal visitors and, unless
	// an owner's own language applies, the reader of AlertEmail.
	Language Language
	// FollowsBrowser is set until Language has been chosen. A portal visitor's pages are in the browser's meanwhile.
	FollowsBrowser bool
	AlertEmail     string
	CreatedAt      Millis
}

// SeenPreferences are a workspace's settings as they were shown to someone who is changing them.
type SeenPreferences struct{ TimeZone, AlertEmail string }

// Location returns the workspace's time zone. The name was checked when it was
// saved, so UTC stands in only on a machine whose zone data is older than that name.
func (w Workspace) Location() *time.Location {
	location, err := time.LoadLocation(w.TimeZone)
	if err != nil {
		return time.UTC
	}
	return location
}

// Owner is a person who signs in to one workspace with a password.
type Owner struct {
	Seq          int64
	WorkspaceSeq int64
	// Email is in lower case.
	Email        string
	PasswordHash string
	Language     Language
	// FollowsBrowser is set until the owner has chosen Language. Their pages are in the browser's meanwhile.
	FollowsBrowser bool
	CreatedAt      Millis
}
