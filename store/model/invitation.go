package model

// Invitation lets the holder of its link join a workspace, once, under one address.
type Invitation struct {
	ID        string
	Workspace Workspace
	Email     string
	Role      Role
	// InviterName is the inviter's e-mail address, and Language the inviter's language.
	InviterName string
	Language    Language
	// ByMail says that the link goes to Email alone, so whoever has it owns that address.
	// Otherwise the inviter was given the link to pass on.
	ByMail bool
	// MailDueAt is set while the mail waits to be sent, and MailTries counts the times that it has failed.
	MailDueAt Millis
	MailTries int
	Refusal   Refusal
	CreatedAt Millis
	ExpiresAt Millis
}

// Target returns the invitation as the audit log names it.
func (i Invitation) Target() Target { return Target{Kind: TargetInvitation, ID: i.ID, Name: i.Email} }

// NeedsSignIn reports whether the invitee must sign in to accept. Otherwise the holder of the link chooses a password.
// account is the invited address's account, or nil if it has none.
func (i Invitation) NeedsSignIn(account *Person) bool {
	return account != nil && (account.IsVerified || !i.ByMail)
}

// Team is a workspace's people.
type Team struct {
	// Members are in the order in which they joined.
	Members     []Member
	Invitations []Invitation
}
