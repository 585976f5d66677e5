package account

import (
	"context"
	"errors"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// MaxTeamSize limits a workspace's members and open invitations together. The command line is exempt.
const MaxTeamSize = 100

func checkRole(role model.Role) error {
	if !slices.Contains(model.Roles, role) {
		return problem.NotOneOf.At("role", "owner, developer, support")
	}
	return nil
}

// teamProblem translates the store's refusal to let an address into a team.
func teamProblem(err error, email string) error {
	switch {
	case errors.Is(err, model.ErrAlreadyMember):
		return problem.AlreadyMember.At("email", email)
	case errors.Is(err, model.ErrLimitReached):
		return problem.TeamIsFull.New(MaxTeamSize)
	}
	return lastOwnerProblem(err)
}

func lastOwnerProblem(err error) error {
	if errors.Is(err, model.ErrLastOwner) {
		return problem.LastOwner.New()
	}
	return err
}

// Team returns the members and the open invitations of the actor's workspace.
func (s *Service) Team(ctx context.Context, actor model.Actor) (model.Team, error) {
	if err := access.Check(actor, access.ManagePeople); err != nil {
		return model.Team{}, err
	}
	return s.people.Team(ctx, actor.WorkspaceSeq, s.now())
}

// MemberByEmail finds a member of the actor's workspace.
func (s *Service) MemberByEmail(ctx context.Context, actor model.Actor, email string) (model.Member, error) {
	if err := access.Check(actor, access.ManagePeople); err != nil {
		return model.Member{}, err
	}
	email, err := cleanEmail("email", email)
	if err != nil {
		return model.Member{}, err
	}
	member, err := s.people.MemberByEmail(ctx, actor.WorkspaceSeq, email)
	if errors.Is(err, model.ErrNotFound) {
		return model.Member{}, problem.NotAMember.At("email", email)
	}
	return member, err
}

// ChangeRole gives a member another role from their next request on. seen, if not empty, is the role that the user was
// shown, and model.ErrOutOfDate is returned if the member no longer has it.
func (s *Service) ChangeRole(ctx context.Context, actor model.Actor, memberID string, role, seen model.Role) error {
	if err := access.Check(actor, access.AdmitPeople); err != nil {
		return err
	}
	if err := checkRole(role); err != nil {
		return err
	}
	return lastOwnerProblem(s.people.ChangeRole(ctx, actor, memberID, role, seen, s.now()))
}

// RemoveMember removes someone from the team, from their next request on, and also revokes the given keys.
func (s *Service) RemoveMember(ctx context.Context, actor model.Actor, memberID string, keyIDs []string) error {
	if err := access.Check(actor, access.ManagePeople); err != nil {
		return err
	}
	if len(keyIDs) > MaxKeys {
		return problem.TooManyKeys.New(MaxKeys)
	}
	if err := s.people.RemoveMember(ctx, actor, memberID, keyIDs, s.now()); err != nil {
		return lastOwnerProblem(err)
	}
	if len(keyIDs) > 0 {
		waitForKeyCaches()
	}
	return nil
}

// Leave takes the actor out of their workspace's team.
func (s *Service) Leave(ctx context.Context, actor model.Actor) error {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return err
	}
	return lastOwnerProblem(s.people.Leave(ctx, actor, s.now()))
}

// DeleteAccount deletes the actor's own account, once they are in no team.
func (s *Service) DeleteAccount(ctx context.Context, actor model.Actor, from Client, password string) error {
	err := s.withOwnPassword(ctx, actor, from, password, func(person model.Person) error {
		return s.people.DeleteAccount(ctx, person)
	})
	if errors.Is(err, model.ErrAlreadyMember) {
		return problem.StillInTeam.New()
	}
	return err
}

// RequireTwoFactor closes the actor's workspace to members who sign in with a password alone, or opens it again.
func (s *Service) RequireTwoFactor(ctx context.Context, actor model.Actor, isRequired bool) error {
	if err := access.Check(actor, access.AdmitPeople); err != nil {
		return err
	}
	if isRequired && actor.IsPerson() {
		person, err := s.people.Person(ctx, actor.PersonSeq)
		if err != nil {
			return err
		}
		if !person.HasTwoFactor {
			return problem.OwnTwoFactorFirst.New()
		}
	}
	return s.people.ChangeWorkspace(ctx, actor, s.now(), func(w *model.Workspace) error {
		w.RequiresTwoFactor = isRequired
		return nil
	})
}
