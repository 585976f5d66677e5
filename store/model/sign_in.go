package model

import "time"

// CodeStepTTL is how long a person has to enter their two-factor code after a correct password.
const CodeStepTTL = 10 * time.Minute

// Grant says whom a sign-in or a link lets in, and until when.
type Grant struct {
	// WorkspaceSeq is a portal visitor's only workspace. In a person's link, it is where that link leads.
	WorkspaceSeq int64
	// PersonSeq is 0 for a portal visitor, who has no account.
	PersonSeq int64
	ExpiresAt Millis
	Portal    Portal
}

// Portal is what a platform specifies about the visitor for whom it makes a link. Every field is optional.
type Portal struct {
	// VisitorName is what the audit log calls them.
	VisitorName string
	IsReadOnly  bool
	// Language is for this visitor's pages, in place of the workspace's.
	Language Language
	// ReturnURL is the way back to the platform.
	ReturnURL string
}

// SignIn is a browser's permission to use the dashboard.
type SignIn struct {
	Grant
	TokenHash []byte
	CreatedAt Millis
	// Address is the network address that the sign-in came from, and Browser a name such as "Firefox ·
	// Windows". Either may be unknown.
	Address, Browser string
}

// LinkPurpose is what a single-use link is good for.
type LinkPurpose string

// The purposes of links.
const (
	SetupLink  LinkPurpose = "setup"
	SignInLink LinkPurpose = "sign_in"
	ResetLink  LinkPurpose = "reset"
	// CodeStep is a sign-in that waits for its second factor. Its token is in a cookie, and never in a URL.
	CodeStep LinkPurpose = "code"
)

// Link is a single-use link, without its token.
type Link struct {
	Grant
	Purpose LinkPurpose
	// LandingPath is the page that a portal link leads to, or empty for the default page.
	LandingPath string
}

// Throttle limits the tries under one key, such as a network address combined with an account.
type Throttle struct {
	NameHash []byte
	MaxTries int
}

// PortalSignOut counts the portal sign-ins that were ended and the API keys that were revoked with them.
type PortalSignOut struct {
	SignIns int64
	Keys    int
}
