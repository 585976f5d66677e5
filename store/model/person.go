package model

// Person is someone who signs in with a password, and may be a member of any number of workspaces.
type Person struct {
	Seq int64
	// Email is in lower case.
	Email string
	// PasswordHash is filled in only where a password is checked or set.
	PasswordHash string
	Language     Language
	// FollowsBrowser is set until the person chooses a Language. Until then their pages use the browser's language.
	FollowsBrowser bool
	// IsVerified is false for an account made from an invitation link that the inviter passed on. The inviter may have
	// made that account, so it is replaced when someone proves that they own the address.
	IsVerified   bool
	HasTwoFactor bool
	// Refusal is the mail server's permanent rejection of Email, if any.
	Refusal   Refusal
	CreatedAt Millis
}

// Role is how much a member may do in a workspace.
type Role string

// The roles. They are stored, so their values never change.
const (
	RoleOwner     Role = "owner"
	RoleDeveloper Role = "developer"
	RoleSupport   Role = "support"
)

// Roles lists every role, from the widest to the narrowest.
var Roles = []Role{RoleOwner, RoleDeveloper, RoleSupport}

// Member is a person in one workspace's team.
type Member struct {
	Person
	// ID names the membership, and so says nothing of the person's other workspaces.
	ID           string
	WorkspaceSeq int64
	Role         Role
	JoinedAt     Millis
}

// Actor returns the member as someone who acts in their workspace.
func (m Member) Actor() Actor {
	return Actor{Kind: ByMember, WorkspaceSeq: m.WorkspaceSeq, Name: m.Email, PersonSeq: m.Seq, Role: m.Role}
}

// Target returns the member as the audit log names them.
func (m Member) Target() Target { return Target{Kind: TargetMember, ID: m.ID, Name: m.Email} }

// Membership is one of a person's workspaces.
type Membership struct {
	Workspace  Workspace
	Role       Role
	GetsAlerts bool
	// IsLastOwner says that the person is the workspace's only owner.
	IsLastOwner bool
}

// AddMemberResult is the result of adding a member from the command line.
type AddMemberResult struct {
	Member
	Workspace      Workspace
	IsNewWorkspace bool
	// EarlierRole is set if the person was in the team already.
	EarlierRole Role
	// KeptPassword is set if the person had a verified account, and ReplacedAccount if they had an unverified one.
	KeptPassword, ReplacedAccount bool
}

// Authenticator is what is stored of a person's authenticator app.
type Authenticator struct {
	SealedSecret []byte
	// LastStep is the 30-second step of the last code that was accepted.
	LastStep          int64
	RecoveryCodesLeft int
}

// SecondFactor is a code about to be used up: a recovery code if RecoveryCodeHash is set, or else an authenticator's.
type SecondFactor struct {
	Step             int64
	RecoveryCodeHash []byte
}
