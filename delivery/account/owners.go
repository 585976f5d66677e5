package account

import (
	"cmp"
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// NewOwner is what it takes to add an owner.
type NewOwner struct {
	Workspace, Email, Password string
	Language                   model.Language
}

// AddOwner adds an owner to a workspace, creating it if it is new.
func (s *Service) AddOwner(ctx context.Context, n NewOwner) (model.Owner, error) {
	w, owner, err := s.prepareOwner(ctx, n)
	if err != nil {
		return owner, err
	}
	saved, err := s.store.AddOwner(ctx, w, owner)
	if errors.Is(err, model.ErrEmailTaken) {
		err = problem.Taken.At("email", owner.Email)
	}
	return saved, err
}

// SetUp adds the first owner for the holder of a set-up link, and signs them in.
func (s *Service) SetUp(ctx context.Context, link string, n NewOwner) (SignIn, error) {
	if _, err := s.CheckLink(ctx, link, model.SetupLink); err != nil {
		return SignIn{}, err
	}
	w, owner, err := s.prepareOwner(ctx, n)
	if err != nil {
		return SignIn{}, err
	}
	if owner, err = s.store.AddFirstOwner(ctx, ident.Hash(link), w, owner); err != nil {
		return SignIn{}, linkProblem(err)
	}
	return s.grant(ctx, owner)
}

func (s *Service) prepareOwner(ctx context.Context, n NewOwner) (model.Workspace, model.Owner, error) {
	w, workspaceErr := s.newWorkspace("workspace", n.Workspace, Preferences{})
	email, emailErr := CleanEmail("email", n.Email)
	hash, passwordErr := s.hasher.hashNew(ctx, "password", n.Password)
	w.Language = cmp.Or(n.Language, w.Language)
	return w, model.Owner{Email: email, PasswordHash: hash, Language: w.Language, CreatedAt: s.now()},
		errors.Join(workspaceErr, emailErr, passwordErr)
}

// SetPassword replaces an owner's password without asking for the old one, and
// signs them out everywhere. Workspace may be empty; if not, it must be theirs.
func (s *Service) SetPassword(ctx context.Context, workspace, email, password string) error {
	email, err := CleanEmail("email", email)
	if err != nil {
		return err
	}
	owner, err := s.store.OwnerByEmail(ctx, email)
	if err == nil && workspace != "" {
		var w model.Workspace
		if w, err = s.WorkspaceByName(ctx, workspace); err == nil && w.Seq != owner.WorkspaceSeq {
			err = model.ErrNotFound
		}
	}
	if errors.Is(err, model.ErrNotFound) {
		return problem.NoSuchOwner.At("email", email)
	}
	if err != nil {
		return err
	}
	return s.setPassword(ctx, owner, password)
}

func (s *Service) setPassword(ctx context.Context, owner model.Owner, password string) error {
	hash, err := s.hasher.hashNew(ctx, "password", password)
	if err != nil {
		return err
	}
	return s.store.SetPassword(ctx, owner.Seq, hash)
}

// ChangePassword ends all of an owner's sign-ins, and returns a new one.
func (s *Service) ChangePassword(ctx context.Context, v model.Visitor, from Client, current, password string) (SignIn, error) {
	if v.Owner == nil {
		return SignIn{}, problem.PortalLimited.New()
	}
	owner, err := s.authenticate(ctx, from, v.Owner.Email, current)
	if errors.Is(err, problem.WrongPassword) {
		err = problem.NotYourPassword.At("current_password")
	}
	if err != nil {
		return SignIn{}, err
	}
	hash, err := s.hasher.hashNew(ctx, "password", password)
	if err != nil {
		return SignIn{}, err
	}
	err = s.store.ChangePassword(ctx, owner, hash)
	if errors.Is(err, model.ErrPasswordChanged) {
		return SignIn{}, problem.NotYourPassword.At("current_password")
	}
	if err != nil {
		return SignIn{}, err
	}
	owner.PasswordHash = hash
	return s.grant(ctx, owner)
}
