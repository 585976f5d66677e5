package model

// Grant says whom a sign-in or a link lets in, and until when.
type Grant struct {
	WorkspaceSeq int64
	// OwnerSeq is 0 for a portal visitor, who has no account.
	OwnerSeq  int64
	ExpiresAt Millis
}

// Visitor is someone who is signed in to the dashboard.
type Visitor struct {
	Workspace Workspace
	// Owner is nil for a portal visitor. It never holds the password's hash.
	Owner *Owner
}

// Actor returns the visitor as someone who acts in their workspace.
func (v Visitor) Actor() Actor {
	if v.Owner == nil {
		return Actor{Kind: ByPortal, WorkspaceSeq: v.Workspace.Seq}
	}
	return v.Owner.Actor()
}

// Language returns the language in which the visitor reads the dashboard.
func (v Visitor) Language() Language {
	if v.Owner == nil {
		return v.Workspace.Language
	}
	return v.Owner.Language
}

// FollowsBrowser reports whether Language is only a default, which the browser's own comes before.
func (v Visitor) FollowsBrowser() bool {
	if v.Owner == nil {
		return v.Workspace.FollowsBrowser
	}
	return v.Owner.FollowsBrowser
}

// LinkPurpose is what a single-use link is good for.
type LinkPurpose string

// The purposes of links.
const (
	SetupLink  LinkPurpose = "setup"
	SignInLink LinkPurpose = "sign_in"
	ResetLink  LinkPurpose = "reset"
)

// Link is a single-use link, without its token.
type Link struct {
	Grant
	Purpose LinkPurpose
}

// Throttle allows a number of tries under one name, such as an address and an account together.
type Throttle struct {
	NameHash []byte
	MaxTries int
}
