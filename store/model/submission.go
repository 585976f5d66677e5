package model

// SubmissionState is how far a form that was sent has got.
type SubmissionState string

// The states. They are stored, so their values never change.
const (
	SubmissionRunning SubmissionState = "running"
	SubmissionDone    SubmissionState = "done"
	// SubmissionUnconfirmed follows a fault, after which nobody can tell whether the form has acted.
	SubmissionUnconfirmed SubmissionState = "unconfirmed"
	// SubmissionDraft holds what was typed into a form that was not let through.
	SubmissionDraft SubmissionState = "draft"
)

// Submission is the record of a form that was sent.
type Submission struct {
	IDHash    []byte
	State     SubmissionState
	StartedAt Millis
	// Kept is the response or the draft, encrypted. It is erased at KeptUntil, and the record at ExpiresAt.
	Kept      []byte
	KeptUntil Millis
	ExpiresAt Millis
}
