package account

import (
	"cmp"
	"context"
	"errors"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// NewMember is what it takes to put someone into a team without an invitation.
type NewMember struct {
	// Workspace is a name, an id or an external id. A name that no workspace has creates one.
	Workspace string
	Email     string
	// Password is ignored where KeepsPassword says so.
	Password string
	// Role is model.RoleOwner if it is blank.
	Role     model.Role
	Language model.Language
}

// KeepsPassword reports whether AddMember would leave an address's password alone, because its account is verified.
func (s *Service) KeepsPassword(ctx context.Context, actor model.Actor, email string) (bool, error) {
	if err := access.Check(actor, access.ManageAccounts); err != nil {
		return false, err
	}
	person, err := s.findPerson(ctx, email)
	if errors.Is(err, problem.NoSuchOwner) {
		return false, nil
	}
	return person.IsVerified, err
}

// AddMember puts someone into a team, or gives a member another role. The
// operator vouches for the address, so an unverified account under it is replaced.
func (s *Service) AddMember(ctx context.Context, actor model.Actor, n NewMember) (model.AddMemberResult, error) {
	if err := access.Check(actor, access.ManageAccounts); err != nil {
		return model.AddMemberResult{}, err
	}
	keepsPassword, err := s.KeepsPassword(ctx, actor, n.Email)
	// An invalid address is reported below, together with the other fields' problems.
	if err != nil && len(problem.All(err)) == 0 {
		return model.AddMemberResult{}, err
	}
	existing, err := s.FindWorkspace(ctx, actor, n.Workspace)
	isNewName := errors.Is(err, problem.NoSuchWorkspace) && !workspaceID.MatchString(normalizeName(n.Workspace))
	switch {
	case err == nil:
		n.Workspace = existing.Name // An external id may be longer than a name can be.
	case !isNewName:
		return model.AddMemberResult{}, err
	}
	w, member, err := s.prepareMember(ctx, n, keepsPassword)
	if err != nil {
		return model.AddMemberResult{}, err
	}
	if !isNewName {
		w = existing
	}
	admission, err := s.people.AddMember(ctx, actor, w, member)
	return admission, teamProblem(takenProblem(err, w), member.Email)
}

// SetUp adds the first owner for the holder of a set-up link, and signs them in.
func (s *Service) SetUp(ctx context.Context, from Client, token string, n NewMember) (SignIn, error) {
	// Checking the link first keeps an anonymous client from making the server hash passwords.
	if _, err := s.CheckLink(ctx, token, model.SetupLink); err != nil {
		return SignIn{}, err
	}
	w, member, err := s.prepareMember(ctx, n, false)
	if err != nil {
		return SignIn{}, err
	}
	admission, err := s.people.AddFirstOwner(ctx, ident.Hash(token), w, member)
	if errors.Is(err, model.ErrNameTaken) {
		return SignIn{}, problem.Taken.At("workspace", w.Name)
	}
	if err != nil {
		return SignIn{}, linkProblem(err)
	}
	return s.startSignIn(ctx, from, admission.Person)
}

// prepareMember builds a workspace and a member from n. It checks every field, so that a form can
// show all its problems at once.
func (s *Service) prepareMember(
	ctx context.Context, n NewMember, keepsPassword bool,
) (model.Workspace, model.Member, error) {
	w := s.blankWorkspace()
	preferences := Preferences{TimeZone: new(DefaultTimeZone), Language: n.Language}
	workspaceErr := errors.Join(setName(&w, "workspace", n.Workspace), preferences.applyTo(&w))
	member := s.newMember()
	member.Role = n.Role
	member.Language = w.Language
	member.FollowsBrowser = w.FollowsBrowser
	member.IsVerified = true
	var emailErr, passwordErr error
	member.Email, emailErr = cleanEmail("email", n.Email)
	if !keepsPassword {
		member.PasswordHash, passwordErr = s.hasher.hashNew(ctx, n.Password)
	}
	return w, member, errors.Join(workspaceErr, emailErr, passwordErr, checkRole(cmp.Or(n.Role, model.RoleOwner)))
}

// newMember returns a membership that begins now, and an account to match in case one has to be made.
func (s *Service) newMember() model.Member {
	return model.Member{
		ID:       ident.New("mem", s.clock.Now()),
		JoinedAt: s.now(),
		Person:   model.Person{CreatedAt: s.now()},
	}
}

// findPerson finds the account of an address that an operator has typed.
func (s *Service) findPerson(ctx context.Context, email string) (model.Person, error) {
	email, err := cleanEmail("email", email)
	if err != nil {
		return model.Person{}, err
	}
	person, err := s.people.PersonByEmail(ctx, email)
	if errors.Is(err, model.ErrNotFound) {
		return model.Person{}, problem.NoSuchOwner.At("email", email)
	}
	return person, err
}
