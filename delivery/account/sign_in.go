package account

import (
	"context"
	"errors"
	"math"
	"net/netip"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// OwnerSignInLife is how long an owner stays signed in.
	OwnerSignInLife  = 30 * 24 * time.Hour
	portalSignInLife = 12 * time.Hour
	throttleWindow   = 15 * time.Minute
)

// SignIn is what a browser's cookie holds. Only the token's hash is stored.
type SignIn struct{ Token string }

// Client is the network address that a request came from.
type Client string

// network groups IPv6 addresses by /64, since one machine has all of those.
func (c Client) network() string {
	if address, err := netip.ParseAddr(string(c)); err == nil && address.Unmap().Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return string(c)
}

// SignIn checks a password.
func (s *Service) SignIn(ctx context.Context, from Client, email, password string) (SignIn, error) {
	email, err := CleanEmail("email", email)
	if err != nil {
		return SignIn{}, err
	}
	owner, err := s.authenticate(ctx, from, email, password)
	if err != nil {
		return SignIn{}, err
	}
	return s.grant(ctx, owner)
}

// authenticate counts the try before checking it, so that parallel guesses
// cannot outrun the limit. The tightest limit is on an address and an account
// together: a stranger's few guesses do not lock the owner out.
func (s *Service) authenticate(ctx context.Context, from Client, email, password string) (model.Owner, error) {
	throttles := []model.Throttle{
		throttle(8, "sign-in "+from.network()+" "+email), throttle(60, "sign-in "+from.network()), throttle(200, "sign-in "+email),
	}
	if err := s.spendTry(ctx, throttles); err != nil {
		return model.Owner{}, err
	}
	owner, err := s.store.OwnerByEmail(ctx, email)
	if err != nil && !errors.Is(err, model.ErrNotFound) {
		return owner, err
	}
	matched, err := s.hasher.matches(ctx, password, owner.PasswordHash)
	if err != nil {
		return owner, err
	}
	if !matched {
		return owner, problem.WrongPassword.New()
	}
	return owner, s.store.RefundTry(ctx, throttles)
}

func throttle(most int, name string) model.Throttle {
	return model.Throttle{NameHash: ident.Hash(name), MaxTries: most}
}

func (s *Service) spendTry(ctx context.Context, throttles []model.Throttle) error {
	now := s.now()
	until, err := s.store.SpendTry(ctx, throttles, now, now.Add(throttleWindow))
	if err == nil && until.IsSet() {
		return problem.TooManyTries.New(int(math.Ceil(until.Time().Sub(now.Time()).Minutes())))
	}
	return err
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
