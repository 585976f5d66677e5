package account

import (
	"context"
	"errors"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// OwnerSignInLife is how long an owner stays signed in.
	OwnerSignInLife  = 30 * 24 * time.Hour
	portalSignInLife = 12 * time.Hour
)

// SignIn is what a browser's cookie holds. Only the token's hash is stored.
type SignIn struct{ Token string }

// SignIn checks a password.
func (s *Service) SignIn(ctx context.Context, from Client, email, password string) (SignIn, error) {
	email, err := cleanEmail("email", email)
	if err != nil {
		return SignIn{}, err
	}
	owner, err := s.authenticate(ctx, from, email, password)
	if err != nil {
		return SignIn{}, err
	}
	return s.grant(ctx, owner)
}

// authenticate returns the owner whose password this is. It counts the try first,
// and takes it back if it was right, so that parallel guesses cannot outrun the limit.
func (s *Service) authenticate(ctx context.Context, from Client, email, password string) (model.Owner, error) {
	// An unknown address goes on with an empty hash, so that it takes as long to refuse.
	owner, err := s.store.OwnerByEmail(ctx, email)
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return model.Owner{}, err
	}
	throttles := passwordThrottles(from, email, owner.PasswordHash)
	if err := s.spendTry(ctx, throttles); err != nil {
		return model.Owner{}, err
	}
	matched, err := s.hasher.matches(ctx, password, owner.PasswordHash)
	if err != nil {
		return model.Owner{}, err
	}
	if !matched {
		return model.Owner{}, problem.WrongPassword.New()
	}
	return owner, s.store.RefundTry(ctx, throttles)
}

// grant signs in an owner whose password has been checked against owner.PasswordHash,
// or was just set to it. That takes long enough for the password to change meanwhile,
// and then the one that was given is wrong.
func (s *Service) grant(ctx context.Context, owner model.Owner) (SignIn, error) {
	signIn := SignIn{Token: ident.Token()}
	grant := newGrant(owner.WorkspaceSeq, owner.Seq, s.now())
	err := s.store.AddSignIn(ctx, ident.Hash(signIn.Token), grant, owner.PasswordHash)
	if errors.Is(err, model.ErrPasswordChanged) {
		return SignIn{}, problem.WrongPassword.New()
	}
	if err != nil {
		return SignIn{}, err
	}
	return signIn, nil
}

// newGrant returns the grant of a sign-in that starts now. A portal visitor has no owner.
func newGrant(workspace, owner int64, now model.Millis) model.Grant {
	life := OwnerSignInLife
	if owner == 0 {
		life = portalSignInLife
	}
	return model.Grant{WorkspaceSeq: workspace, OwnerSeq: owner, ExpiresAt: now.Add(life)}
}

// Visitor returns who holds a sign-in, or model.ErrNotFound.
func (s *Service) Visitor(ctx context.Context, token string) (model.Visitor, error) {
	return s.store.Visitor(ctx, ident.Hash(token), s.now())
}

// SignOut revokes a sign-in.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.store.EndSignIn(ctx, ident.Hash(token))
}
