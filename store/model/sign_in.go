package model

import "time"

// CodeStepTTL is how long a person has for their code, once their password was right.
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

// Portal is what a platform says of the visitor for whom it makes a link. All of it is optional.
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
	// Address is the network address that it began at, and Browser a name such as "Firefox · Windows".
	// Either may be unknown.
	Address, Browser string
}

// LinkPurpose is what a single-use link is good for.
type LinkPurpose string

// The purposes of links.
const (
	SetupLink  LinkPurpose = "setup"
	SignInLink LinkPurpose = "sign_in"
	ResetLink  LinkPurpose = "reset"
	// CodeStep is a sign-in that waits for its second factor. Its token is in a cookie, and in no address.
	CodeStep LinkPurpose = "code"
)

// Link is a single-use link, without its token.
type Link struct {
	Grant
	Purpose LinkPurpose
	// LandingPath is the page that a portal link leads to, or empty for the first.
	LandingPath string
}

// Throttle allows a number of tries under one name, such as an address and an account together.
type Throttle struct {
	NameHash []byte
	MaxTries int
}

// PortalSignOut counts what was ended of portal visitors.
type PortalSignOut struct {
	SignIns int64
	Keys    int
}
