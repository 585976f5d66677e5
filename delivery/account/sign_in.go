package account

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// SignInTTL is how long a person stays signed in.
	SignInTTL       = 30 * 24 * time.Hour
	portalSignInTTL = 12 * time.Hour
)

// SignIn is what a browser's cookie holds. Only the token's hash is stored.
type SignIn struct {
	Token string
	// AwaitsCode says that the token lets nobody in yet, and is good only for ConfirmCode.
	AwaitsCode bool
	// LandingPath is the page that a portal link has asked for, or empty.
	LandingPath string
}

// SignIn checks a password.
func (s *Service) SignIn(ctx context.Context, from Client, email, password string) (SignIn, error) {
	email, err := cleanEmail("email", email)
	if err != nil {
		return SignIn{}, err
	}
	person, err := s.authenticate(ctx, from, email, password)
	if err != nil {
		return SignIn{}, err
	}
	return s.startSignIn(ctx, from, person)
}

// authenticate returns the person whose password this is. It counts the try first and refunds it on success, so that
// parallel guesses cannot outrun the limit.
func (s *Service) authenticate(ctx context.Context, from Client, email, password string) (model.Person, error) {
	// An unknown address goes on with an empty hash, so that it takes as long to refuse.
	person, err := s.people.PersonByEmail(ctx, email)
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return model.Person{}, err
	}
	throttles := passwordThrottles(from, email, person.PasswordHash)
	if err := s.spendTry(ctx, throttles); err != nil {
		return model.Person{}, err
	}
	matched, err := s.hasher.matches(ctx, password, person.PasswordHash)
	if err != nil {
		return model.Person{}, err
	}
	if !matched {
		return model.Person{}, problem.WrongPassword.New()
	}
	return person, s.people.RefundTry(ctx, throttles)
}

// startSignIn signs in a person whose password has been checked against person.PasswordHash, or was just set to it.
// Hashing is slow enough for the password to change meanwhile, which is reported as a wrong password.
func (s *Service) startSignIn(ctx context.Context, from Client, person model.Person) (SignIn, error) {
	signIn, stored := s.newSignIn(from, person.Seq, 0)
	var err error
	signIn.AwaitsCode, err = s.people.AddSignIn(ctx, stored, person.PasswordHash)
	if errors.Is(err, model.ErrPasswordChanged) {
		return SignIn{}, problem.WrongPassword.New()
	}
	if err != nil {
		return SignIn{}, err
	}
	return signIn, nil
}

// newSignIn returns a sign-in that starts now, and its stored form. It is a person's, for all their workspaces, or if
// person is 0, a portal visitor's for one workspace.
func (s *Service) newSignIn(from Client, person, workspace int64) (SignIn, model.SignIn) {
	token := ident.Token()
	stored := model.SignIn{TokenHash: ident.Hash(token), CreatedAt: s.now()}
	if person == 0 {
		stored.Grant = model.Grant{WorkspaceSeq: workspace, ExpiresAt: s.now().Add(portalSignInTTL)}
	} else {
		stored.Grant = model.Grant{PersonSeq: person, ExpiresAt: s.now().Add(SignInTTL)}
		stored.Address = from.Address
		stored.Browser = from.browser()
	}
	return SignIn{Token: token}, stored
}

// Visitor returns who holds a sign-in, in the first of their workspaces, or model.ErrNotFound. Nothing is cached, so a
// removal or a change of role applies at the next request on every node.
func (s *Service) Visitor(ctx context.Context, token string) (model.Visitor, error) {
	signIn, err := s.people.SignIn(ctx, ident.Hash(token), s.now())
	if err != nil {
		return model.Visitor{}, err
	}
	if signIn.PersonSeq == 0 {
		w, err := s.people.Workspace(ctx, signIn.WorkspaceSeq)
		return model.Visitor{Workspace: w, Portal: signIn.Portal}, err
	}
	person, err := s.people.Person(ctx, signIn.PersonSeq)
	if err != nil {
		return model.Visitor{}, err
	}
	visitor := model.Visitor{Person: &person, SignedInAt: signIn.CreatedAt}
	visitor.Memberships, err = s.people.Memberships(ctx, person.Seq)
	if err == nil && visitor.IsOperator() {
		visitor.Entered, err = s.people.EnteredWorkspaces(ctx, person.Seq, s.now())
	}
	return visitor.In(""), err
}

// SignOut revokes a sign-in.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.people.EndSignIn(ctx, ident.Hash(token))
}

// SignIns lists the actor's sign-ins: first the one that has the token, then the others from the newest.
func (s *Service) SignIns(ctx context.Context, actor model.Actor, token string) ([]model.SignIn, error) {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return nil, err
	}
	all, err := s.people.SignIns(ctx, actor.PersonSeq, s.now())
	if err != nil {
		return nil, err
	}
	own := slices.IndexFunc(all, func(in model.SignIn) bool { return bytes.Equal(in.TokenHash, ident.Hash(token)) })
	if own < 0 {
		return nil, model.ErrNotFound
	}
	return slices.Concat(all[own:own+1], all[:own], all[own+1:]), nil
}

// EndOtherSignIns revokes all of the actor's sign-ins but the one that has the token.
func (s *Service) EndOtherSignIns(ctx context.Context, actor model.Actor, token string) error {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return err
	}
	return s.people.EndOtherSignIns(ctx, actor.PersonSeq, ident.Hash(token))
}
