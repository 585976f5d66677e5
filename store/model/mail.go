package model

// Email is a composed message, ready to send.
type Email struct {
	To, Subject, Body string
	// HTML is the same message with the platform's logo and colour, or empty.
	HTML string
	// SenderName is the display name for the From address, if that address has none.
	SenderName string
}

// Recipient is someone who gets a workspace's alerts.
type Recipient struct {
	// Address is empty if the actor who asked may not see it.
	Address  string
	Language Language
	Refusal  Refusal
	// IsMember says that the address belongs to a member of the team, who can sign in with a password.
	IsMember bool
	// IsDelayed says that an alert for this recipient could not be mailed yet, and will be tried again.
	IsDelayed bool
}

// Refusal is a permanent SMTP error about an address. The zero refusal says that there was none.
type Refusal struct {
	// Code is the server's reply, such as 550.
	Code int
	At   Millis
}

// AccountMailKind is what a person is mailed about their own account.
type AccountMailKind string

// The kinds. They are stored, so their values never change.
const (
	PasswordLinkMail    AccountMailKind = "password_link"
	PasswordChangedMail AccountMailKind = "password_changed"
	TwoFactorOffMail    AccountMailKind = "two_factor_off"
)

// AccountMail is a message about a person's account that has yet to be mailed.
type AccountMail struct {
	Kind    AccountMailKind
	Person  Person
	AskedAt Millis
	// Tries counts the times that mailing it has failed.
	Tries int
}
