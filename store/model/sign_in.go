package model

import "time"

// CodeStepLife is how long a person has for their code, once their password was right.
const CodeStepLife = 10 * time.Minute

// Grant says whom a sign-in or a link lets in, and until when.
type Grant struct {
	// WorkspaceSeq is a portal visitor's only workspace. In a person's link, it is where that link leads.
	WorkspaceSeq int64
	// PersonSeq is 0 for a portal visitor, who has no account.
	PersonSeq int64
	ExpiresAt Millis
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

// Visitor is someone who is signed in to the dashboard, in the workspace that their request is for.
type Visitor struct {
	// Workspace is zero if they asked for one that is not theirs, or have none.
	Workspace Workspace
	// Person is nil for a portal visitor, who has neither a Role nor Memberships.
	Person *Person
	Role   Role
	// Memberships start with the one that an address means if it names none.
	Memberships []Membership
	SignedInAt  Millis
}

// In returns the visitor in the workspace that has this id. With no id that is the first
// of their workspaces, so that an address which names none always means the same one.
func (v Visitor) In(workspaceID string) Visitor {
	if v.Person == nil && (workspaceID == "" || workspaceID == v.Workspace.ID) {
		return v
	}
	v.Workspace = Workspace{}
	v.Role = ""
	for _, membership := range v.Memberships {
		if workspaceID == "" || workspaceID == membership.Workspace.ID {
			v.Workspace = membership.Workspace
			v.Role = membership.Role
			break
		}
	}
	return v
}

// HasWorkspace reports whether the visitor is in one.
func (v Visitor) HasWorkspace() bool { return v.Workspace.Seq != 0 }

// LacksTwoFactor reports whether the workspace is closed to the visitor until they set up two-factor sign-in.
func (v Visitor) LacksTwoFactor() bool {
	return v.Person != nil && v.Workspace.RequiresTwoFactor && !v.Person.HasTwoFactor
}

// Actor returns the visitor as someone who acts. A person who has no role here can act only on their own account.
func (v Visitor) Actor() Actor {
	switch {
	case v.Person == nil && !v.HasWorkspace():
		return Actor{}
	case v.Person == nil:
		return Actor{Kind: ByPortal, WorkspaceSeq: v.Workspace.Seq}
	}
	member := Member{Person: *v.Person, WorkspaceSeq: v.Workspace.Seq}
	if !v.LacksTwoFactor() {
		member.Role = v.Role
	}
	return member.Actor()
}

// Language returns the language in which the visitor reads the dashboard.
func (v Visitor) Language() Language {
	if v.Person == nil {
		return v.Workspace.Language
	}
	return v.Person.Language
}

// FollowsBrowser reports whether Language is only a default, which the browser's own comes before.
func (v Visitor) FollowsBrowser() bool {
	if v.Person == nil {
		return v.Workspace.FollowsBrowser
	}
	return v.Person.FollowsBrowser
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
}

// Throttle allows a number of tries under one name, such as an address and an account together.
type Throttle struct {
	NameHash []byte
	MaxTries int
}
