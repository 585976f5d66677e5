package account

import (
	"context"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store/model"
)

const resetLinkLife = time.Hour

// Reset is a link with which an owner chooses a new password.
type Reset struct {
	Owner model.Owner
	Link  Link
}

// RequestReset returns a link to mail, or nil if the address has no account.
// The caller must answer alike in both cases.
func (s *Service) RequestReset(ctx context.Context, from Client, email string) (*Reset, error) {
	email, err := cleanEmail("email", email)
	if err != nil {
		return nil, err
	}
	if err := s.spendTry(ctx, resetThrottles(from, email)); err != nil {
		return nil, err
	}
	owner, err := s.store.OwnerByEmail(ctx, email)
	if errors.Is(err, model.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	link, err := s.newLink(ctx, model.ResetLink, owner.WorkspaceSeq, owner.Seq, resetLinkLife)
	if err != nil {
		return nil, err
	}
	return &Reset{Owner: owner, Link: link}, nil
}

// ResetPassword uses up a reset link, ends the owner's sign-ins, and returns a new one.
func (s *Service) ResetPassword(ctx context.Context, token, password string) (SignIn, error) {
	// Checking the link first keeps a stranger from making the server hash passwords.
	if _, err := s.CheckLink(ctx, token, model.ResetLink); err != nil {
		return SignIn{}, err
	}
	hash, err := s.hasher.hashNew(ctx, password)
	if err != nil {
		return SignIn{}, err
	}
	link, err := s.store.ResetPassword(ctx, ident.Hash(token), hash, s.now())
	if err != nil {
		return SignIn{}, linkProblem(err)
	}
	return s.grant(ctx, model.Owner{Seq: link.OwnerSeq, WorkspaceSeq: link.WorkspaceSeq, PasswordHash: hash})
}
