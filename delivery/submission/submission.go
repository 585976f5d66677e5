// Package submission makes a form act once, on whichever node it arrives, and stores responses and drafts briefly.
//
// A form's ID names a row of the table submissions. The request that inserts the row acts, and a duplicate waits for
// its outcome. A refusal deletes the row, since nothing has changed and the form may be sent again. After a server
// error, or 30 s without an outcome, the action may or may not have happened, so it is unconfirmed and never run again.
//
// A response can hold a new API key, and a draft a credential. Both are therefore encrypted under the ID, which comes
// from the form token or the cookie and which the database never holds, and are erased after 10 minutes. The row of a
// submission stays for as long as its form can be sent, so a later duplicate still does not act.
package submission

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// ResponseTTL is how long a response or a draft is stored.
	ResponseTTL = 10 * time.Minute
	// runTimeout is how long a submission may run before its node is presumed dead.
	runTimeout = 30 * time.Second
	// A duplicate polls for the first request's outcome, with backoff.
	firstPollInterval = 10 * time.Millisecond
	maxPollInterval   = 250 * time.Millisecond
)

// ID identifies a submission or a draft, and is also the key that encrypts what is stored for it. Only its hash is
// stored, so neither a backup nor the server's own key can decrypt that.
type ID secret.Key

// NewID derives an id from its parts. One of them must be unguessable.
func NewID(parts ...string) ID {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return ID(sum.Sum(nil))
}

func (id ID) hash() []byte { return secret.Key(id).Derive("submission") }

func (id ID) box() secret.Box { return secret.NewBox(secret.Key(id)) }

// Ledger is the record of submissions. It takes no actor: whoever can make an ID may use it.
type Ledger struct {
	store *store.Store
	clock clock.Clock
}

// NewLedger returns the ledger in a store.
func NewLedger(s *store.Store, c clock.Clock) *Ledger { return &Ledger{store: s, clock: c} }

func (l *Ledger) now() model.Millis { return model.At(l.clock.Now()) }

// Outcome is what came of an earlier request with the same ID.
type Outcome struct {
	// Confirmed is false if that request failed with a server error, and may or may not have acted.
	Confirmed bool
	// Response is nil once it has expired.
	Response []byte
}

// Begin returns nil to the one caller that should act, which must then call Finish, Fail or Release. Other callers wait
// for that one, and get its outcome. The record lasts until expiresAt.
func (l *Ledger) Begin(ctx context.Context, id ID, expiresAt model.Millis) (*Outcome, error) {
	for {
		isFirst, err := l.store.ClaimSubmission(ctx, id.hash(), l.now(), expiresAt)
		if err != nil || isFirst {
			return nil, err
		}
		// With no outcome, the earlier request has released its claim, and this one may try.
		outcome, err := l.Await(ctx, id)
		if err != nil || outcome != nil {
			return outcome, err
		}
	}
}

// Await returns a submission's outcome as soon as it has one, or nil if there is no such submission.
func (l *Ledger) Await(ctx context.Context, id ID) (*Outcome, error) {
	for interval := firstPollInterval; ; interval = min(2*interval, maxPollInterval) {
		found, err := l.store.Submission(ctx, id.hash())
		if err != nil || found == nil {
			return nil, err
		}
		isRunning := found.State == model.SubmissionRunning && l.now() < found.StartedAt.Add(runTimeout)
		if !isRunning {
			response, err := l.decrypt(id, *found)
			return &Outcome{Confirmed: found.State == model.SubmissionDone, Response: response}, err
		}
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Finish records that a submission has acted, and stores its response.
func (l *Ledger) Finish(ctx context.Context, id ID, response []byte, expiresAt model.Millis) error {
	return l.save(ctx, id, model.SubmissionDone, response, expiresAt)
}

// Fail records a server error. The submission may have acted before that, so it is not run again.
func (l *Ledger) Fail(ctx context.Context, id ID, expiresAt model.Millis) error {
	return l.store.SaveSubmission(ctx, model.Submission{
		IDHash:    id.hash(),
		State:     model.SubmissionUnconfirmed,
		StartedAt: l.now(),
		ExpiresAt: expiresAt,
	})
}

// Release forgets a submission that acted on nothing, so that it can be sent again.
func (l *Ledger) Release(ctx context.Context, id ID) error {
	return l.store.DeleteSubmission(ctx, id.hash())
}

// SaveDraft stores a draft, replacing any other with that id.
func (l *Ledger) SaveDraft(ctx context.Context, id ID, draft []byte) error {
	return l.save(ctx, id, model.SubmissionDraft, draft, l.now().Add(ResponseTTL))
}

// TakeDraft returns a draft and deletes it, or returns nil if none is stored.
func (l *Ledger) TakeDraft(ctx context.Context, id ID) ([]byte, error) {
	found, err := l.store.Submission(ctx, id.hash())
	if err != nil || found == nil {
		return nil, err
	}
	if err := l.store.DeleteSubmission(ctx, id.hash()); err != nil {
		return nil, err
	}
	return l.decrypt(id, *found)
}

func (l *Ledger) save(
	ctx context.Context, id ID, state model.SubmissionState, plain []byte, expiresAt model.Millis,
) error {
	now := l.now()
	return l.store.SaveSubmission(ctx, model.Submission{
		IDHash:           id.hash(),
		State:            state,
		StartedAt:        now,
		Payload:          id.box().Seal(plain, "a submission"),
		PayloadExpiresAt: now.Add(ResponseTTL),
		ExpiresAt:        expiresAt,
	})
}

// decrypt returns the stored response or draft, or nil if it has expired, even if no job has erased it yet.
func (l *Ledger) decrypt(id ID, found model.Submission) ([]byte, error) {
	if found.PayloadExpiresAt <= l.now() {
		return nil, nil
	}
	return id.box().Open(found.Payload, "a submission")
}
