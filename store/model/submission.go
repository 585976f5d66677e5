package model

// SubmissionState is how far the handling of a submitted form has got.
type SubmissionState string

// The states. They are stored, so their values never change.
const (
	SubmissionRunning SubmissionState = "running"
	SubmissionDone    SubmissionState = "done"
	// SubmissionUnconfirmed follows a failure that leaves it unknown whether the form took effect.
	SubmissionUnconfirmed SubmissionState = "unconfirmed"
	// SubmissionDraft holds what was typed into a form that was refused, so that the page can restore it.
	SubmissionDraft SubmissionState = "draft"
)

// Submission is the record of a submitted form.
type Submission struct {
	IDHash    []byte
	State     SubmissionState
	StartedAt Millis
	// Payload is the response or the draft, encrypted. It is erased at PayloadExpiresAt, and the record at ExpiresAt.
	Payload          []byte
	PayloadExpiresAt Millis
	ExpiresAt        Millis
}
