package account

import (
	"context"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store/model"
)

// RequestReset queues a mail with a password reset link, if the address has an account. Neither its result nor its
// timing reveals whether the account exists.
func (s *Service) RequestReset(ctx context.Context, from Client, email string) error {
	email, err := cleanEmail("email", email)
	if err != nil {
		return err
	}
	if err := s.spendTry(ctx, resetRequestThrottles(from, email)); err != nil {
		return err
	}
	return s.people.AddResetRequest(ctx, email, s.now())
}

// ResetPassword uses up a reset link, ends the person's sign-ins, and returns a new one. The new sign-in still awaits a
// code if they have two-factor sign-in.
func (s *Service) ResetPassword(ctx context.Context, from Client, token, password string) (SignIn, error) {
	// Checking the link first keeps an anonymous client from making the server hash passwords.
	if _, err := s.CheckLink(ctx, token, model.ResetLink); err != nil {
		return SignIn{}, err
	}
	hash, err := s.hasher.hashNew(ctx, password)
	if err != nil {
		return SignIn{}, err
	}
	link, err := s.people.ResetPassword(ctx, ident.Hash(token), hash, s.now())
	if err != nil {
		return SignIn{}, linkProblem(err)
	}
	return s.startSignIn(ctx, from, model.Person{Seq: link.PersonSeq, PasswordHash: hash})
}
