package account

import (
	"context"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// PasswordIsRecent reports whether a sign-in is new enough to turn on two-factor sign-in without the password.
// An older one may be a thief's, who could then lock the account's owner out for good.
func PasswordIsRecent(signedInAt, now model.Millis) bool { return now < signedInAt.Add(15*time.Minute) }

// Enrolment is what it takes to turn on two-factor sign-in.
type Enrolment struct {
	// SignInToken identifies the browser that stays signed in.
	SignInToken string
	// Code proves that the app has Secret.
	Secret AppSecret
	Code   string
	// Password is needed unless PasswordIsRecent.
	Password string
}

// EnableTwoFactor ends the actor's other sign-ins, and returns their recovery codes, which are not stored.
func (s *Service) EnableTwoFactor(ctx context.Context, actor model.Actor, from Client, e Enrolment) ([]string, error) {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return nil, err
	}
	step, found := e.Secret.stepOf(normalizeCode(e.Code), s.clock.Now())
	if !found || e.Secret == "" {
		return nil, problem.WrongCode.At("code")
	}
	if err := s.confirmEnroller(ctx, actor, from, e); err != nil {
		return nil, err
	}
	authenticator := model.Authenticator{
		SealedSecret: s.box.Seal([]byte(e.Secret), model.AuthenticatorName(actor.PersonSeq)),
		LastStep:     step,
	}
	codes, hashes := newRecoveryCodes()
	err := s.people.AddAuthenticator(ctx, actor, ident.Hash(e.SignInToken), authenticator, hashes, s.now())
	if errors.Is(err, model.ErrOutOfDate) {
		return nil, problem.TwoFactorIsOn.New()
	}
	if err != nil {
		return nil, err
	}
	return codes, nil
}

func (s *Service) confirmEnroller(ctx context.Context, actor model.Actor, from Client, e Enrolment) error {
	signIn, err := s.people.SignIn(ctx, ident.Hash(e.SignInToken), s.now())
	if err != nil || PasswordIsRecent(signIn.CreatedAt, s.now()) {
		return err
	}
	if e.Password == "" {
		return problem.Required.At("current_password")
	}
	// A new password meanwhile would end the sign-in, which the store checks.
	return s.withOwnPassword(ctx, actor, from, e.Password, func(model.Person) error { return nil })
}

// DisableTwoFactor lets the actor sign in with their password alone again.
func (s *Service) DisableTwoFactor(ctx context.Context, actor model.Actor, from Client, password string) error {
	return s.withOwnPassword(ctx, actor, from, password, func(person model.Person) error {
		return s.people.RemoveAuthenticator(ctx, actor, person, s.now())
	})
}

// RenewRecoveryCodes replaces the actor's recovery codes, and returns the new ones.
func (s *Service) RenewRecoveryCodes(
	ctx context.Context, actor model.Actor, from Client, password string,
) ([]string, error) {
	codes, hashes := newRecoveryCodes()
	err := s.withOwnPassword(ctx, actor, from, password, func(person model.Person) error {
		return s.people.ReplaceRecoveryCodes(ctx, person, hashes)
	})
	if err != nil {
		return nil, err
	}
	return codes, nil
}

// RecoveryCodesLeft counts the actor's unused recovery codes.
func (s *Service) RecoveryCodesLeft(ctx context.Context, actor model.Actor) (int, error) {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return 0, err
	}
	authenticator, err := s.people.Authenticator(ctx, actor.PersonSeq)
	return authenticator.RecoveryCodesLeft, err
}

// ResetTwoFactor turns off a person's two-factor sign-in and signs them out everywhere, if they had it.
func (s *Service) ResetTwoFactor(ctx context.Context, actor model.Actor, email string) (wasOn bool, err error) {
	if err := access.Check(actor, access.ManageAccounts); err != nil {
		return false, err
	}
	person, err := s.findPerson(ctx, email)
	if err != nil {
		return false, err
	}
	return s.people.ResetAuthenticator(ctx, actor, person.Seq, s.now())
}
