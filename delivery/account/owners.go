package account

import (
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// NewOwner is what it takes to add an owner.
type NewOwner struct {
	// Workspace is a name. If no workspace has it, one is created.
	Workspace string
	Email     string
	Password  string
	Language  model.Language
}

// AddOwner adds an owner to a workspace.
func (s *Service) AddOwner(ctx context.Context, actor model.Actor, n NewOwner) (model.Owner, error) {
	if err := access.Check(actor, access.ManageOwners); err != nil {
		return model.Owner{}, err
	}
	w, owner, err := s.prepareOwner(ctx, n)
	if err != nil {
		return model.Owner{}, err
	}
	saved, err := s.store.AddOwner(ctx, w, owner)
	if errors.Is(err, model.ErrEmailTaken) {
		return model.Owner{}, problem.Taken.At("email", owner.Email)
	}
	return saved, err
}

// SetUp adds the first owner for the holder of a set-up link, and signs them in.
func (s *Service) SetUp(ctx context.Context, token string, n NewOwner) (SignIn, error) {
	// Checking the link first keeps a stranger from making the server hash passwords.
	if _, err := s.CheckLink(ctx, token, model.SetupLink); err != nil {
		return SignIn{}, err
	}
	w, owner, err := s.prepareOwner(ctx, n)
	if err != nil {
		return SignIn{}, err
	}
	owner, err = s.store.AddFirstOwner(ctx, ident.Hash(token), w, owner)
	if err != nil {
		return SignIn{}, linkProblem(err)
	}
	return s.grant(ctx, owner)
}

// prepareOwner checks every field, so that a form can show all its problems at once.
func (s *Service) prepareOwner(ctx context.Context, n NewOwner) (model.Workspace, model.Owner, error) {
	w, workspaceErr := s.newWorkspace("workspace", n.Workspace, Preferences{Language: n.Language})
	email, emailErr := cleanEmail("email", n.Email)
	hash, passwordErr := s.hasher.hashNew(ctx, n.Password)
	owner := model.Owner{
		Email:          email,
		PasswordHash:   hash,
		Language:       w.Language,
		FollowsBrowser: w.FollowsBrowser,
		CreatedAt:      s.now(),
	}
	return w, owner, errors.Join(workspaceErr, emailErr, passwordErr)
}

// SetPassword replaces an owner's password without asking for the old one, and signs
// them out everywhere. Workspace is a name that may be empty; if not, it must be theirs.
func (s *Service) SetPassword(ctx context.Context, actor model.Actor, workspace, email, password string) error {
	if err := access.Check(actor, access.ManageOwners); err != nil {
		return err
	}
	email, err := cleanEmail("email", email)
	if err != nil {
		return err
	}
	owner, err := s.store.OwnerByEmail(ctx, email)
	if errors.Is(err, model.ErrNotFound) {
		return problem.NoSuchOwner.At("email", email)
	}
	if err != nil {
		return err
	}
	if workspace != "" {
		w, err := s.WorkspaceByName(ctx, actor, workspace)
		if err != nil {
			return err
		}
		if w.Seq != owner.WorkspaceSeq {
			return problem.NoSuchOwner.At("email", email)
		}
	}
	hash, err := s.hasher.hashNew(ctx, password)
	if err != nil {
		return err
	}
	return s.store.SetPassword(ctx, owner.Seq, hash)
}

// ChangePassword replaces the actor's own password, ends all their sign-ins, and returns a new one.
func (s *Service) ChangePassword(
	ctx context.Context, actor model.Actor, from Client, current, password string,
) (SignIn, error) {
	if err := access.Check(actor, access.ChangeOwnPassword); err != nil {
		return SignIn{}, err
	}
	// An owner's name as an actor is their e-mail address.
	signIn, err := s.changePassword(ctx, from, actor.Name, current, password)
	if errors.Is(err, problem.WrongPassword) || errors.Is(err, model.ErrPasswordChanged) {
		return SignIn{}, problem.NotYourPassword.At("current_password")
	}
	return signIn, err
}

func (s *Service) changePassword(ctx context.Context, from Client, email, current, password string) (SignIn, error) {
	owner, err := s.authenticate(ctx, from, email, current)
	if err != nil {
		return SignIn{}, err
	}
	hash, err := s.hasher.hashNew(ctx, password)
	if err != nil {
		return SignIn{}, err
	}
	if err := s.store.ChangePassword(ctx, owner, hash); err != nil {
		return SignIn{}, err
	}
	owner.PasswordHash = hash
	return s.grant(ctx, owner)
}
