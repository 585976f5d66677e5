package model

// Email is a plain-text message, worded and ready to send.
type Email struct{ To, Subject, Body string }

// Recipient is someone who gets a workspace's alerts.
type Recipient struct {
	// Address is empty where the reader may not know it.
	Address  string
	Language Language
	Refusal  Refusal
	// IsDelayed says that an alert for this recipient could not be mailed yet, and will be tried again.
	IsDelayed bool
}

// Refusal is the mail server's word that an address takes no mail. The zero refusal says that there was none.
type Refusal struct {
	// Code is the server's reply, such as 550.
	Code int
	At   Millis
}

// ResetRequest is a person's request for a link to a new password, which has yet to be mailed.
type ResetRequest struct {
	Person  Person
	AskedAt Millis
	// Tries counts the times that mailing it has failed.
	Tries int
}
