package account

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// SetPassword replaces a person's password without asking for the old one, and signs
// them out everywhere. Workspace may be empty; if not, it must be one of theirs.
func (s *Service) SetPassword(ctx context.Context, actor model.Actor, workspace, email, password string) error {
	if err := access.Check(actor, access.ManageAccounts); err != nil {
		return err
	}
	person, err := s.findPerson(ctx, email)
	if err != nil {
		return err
	}
	if workspace != "" {
		w, err := s.FindWorkspace(ctx, actor, workspace)
		if err != nil {
			return err
		}
		if _, err := s.MemberByEmail(ctx, actor.In(w), email); err != nil {
			return err
		}
	}
	hash, err := s.hasher.hashNew(ctx, password)
	if err != nil {
		return err
	}
	return s.people.SetPassword(ctx, actor, person.Seq, hash, s.now())
}

// ChangePassword replaces the actor's own password, ends all their sign-ins, and returns a new one.
func (s *Service) ChangePassword(
	ctx context.Context, actor model.Actor, from Client, current, password string,
) (SignIn, error) {
	signIn, stored := s.newSignIn(from, actor.PersonSeq, 0)
	err := s.withOwnPassword(ctx, actor, from, current, func(person model.Person) error {
		hash, err := s.hasher.hashNew(ctx, password)
		if err != nil {
			return err
		}
		return s.people.ChangePassword(ctx, person, hash, stored)
	})
	if err != nil {
		return SignIn{}, err
	}
	return signIn, nil
}

// withOwnPassword checks the actor's password and then runs change, for changes that need more than a sign-in.
func (s *Service) withOwnPassword(
	ctx context.Context, actor model.Actor, from Client, password string, change func(model.Person) error,
) error {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return err
	}
	// A member's name as an actor is their e-mail address.
	person, err := s.authenticate(ctx, from, actor.Name, password)
	if err == nil {
		err = change(person)
	}
	if errors.Is(err, problem.WrongPassword) || errors.Is(err, model.ErrPasswordChanged) {
		return problem.NotYourPassword.At("current_password")
	}
	return err
}
