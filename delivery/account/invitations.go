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

const (
	// InvitationTTL is how long an invitation can be accepted.
	InvitationTTL = 7 * 24 * time.Hour
	// InvitationPath is the dashboard's path for an invitation; its token follows.
	InvitationPath = "/invitation/"
)

// NewInvitation is what it takes to invite someone.
type NewInvitation struct {
	Email string
	Role  model.Role
	// Language is the inviter's, in which the mail is written.
	Language model.Language
	// ByMail mails the link, and hides it from the inviter.
	ByMail bool
}

// Invite creates an invitation, replacing any other for that address, and returns its link unless the link is mailed.
// It never looks up the address's account, so it cannot reveal whether one exists.
func (s *Service) Invite(ctx context.Context, actor model.Actor, n NewInvitation) (Link, error) {
	if err := access.Check(actor, access.AdmitPeople); err != nil {
		return Link{}, err
	}
	email, emailErr := cleanEmail("email", n.Email)
	if err := errors.Join(emailErr, checkRole(n.Role)); err != nil {
		return Link{}, err
	}
	invitation := model.Invitation{
		ID:        ident.New("inv", s.clock.Now()),
		Email:     email,
		Role:      n.Role,
		Language:  n.Language,
		ByMail:    n.ByMail,
		CreatedAt: s.now(),
		ExpiresAt: s.now().Add(InvitationTTL),
	}
	var link Link
	if n.ByMail {
		if err := s.spendTry(ctx, invitationMailThrottles(actor.WorkspaceSeq)); err != nil {
			return Link{}, err
		}
		invitation.MailDueAt = s.now()
	} else {
		link = newInvitationLink(invitation)
	}
	if err := s.people.AddInvitation(ctx, actor, invitation, link.tokenHash, MaxTeamSize); err != nil {
		return Link{}, teamProblem(err, email)
	}
	return link, nil
}

func newInvitationLink(invitation model.Invitation) Link {
	token := ident.Token()
	return Link{Path: InvitationPath + token, ExpiresAt: invitation.ExpiresAt, tokenHash: ident.Hash(token)}
}

// WithdrawInvitation makes an invitation's link useless.
func (s *Service) WithdrawInvitation(ctx context.Context, actor model.Actor, id string) error {
	if err := access.Check(actor, access.ManagePeople); err != nil {
		return err
	}
	return s.people.WithdrawInvitation(ctx, actor, id, s.now())
}

// OpenInvitation is an invitation with its holder's next step. A link that was not mailed may be held by the inviter,
// so its step reveals the address's account only to someone who is signed in to that account.
type OpenInvitation struct {
	model.Invitation
	Step InvitationStep
}

// InvitationStep is what it takes to accept an invitation.
type InvitationStep int

// The steps.
const (
	// StepAccept is for someone who is signed in as the invited person.
	StepAccept InvitationStep = iota
	// StepSignIn is for an address that has an account, and StepChoosePassword for one that has none.
	StepSignIn
	StepChoosePassword
	// StepReplacePassword is for an address whose account is unverified.
	StepReplacePassword
	// StepEither offers both signing in and choosing a password, and so does not say which would work.
	StepEither
)

// CheckInvitation returns a valid invitation without using it up. signedIn is the holder's person seq, or 0.
func (s *Service) CheckInvitation(ctx context.Context, token string, signedIn int64) (OpenInvitation, error) {
	invitation, err := s.people.InvitationByToken(ctx, ident.Hash(token), s.now())
	if err != nil {
		return OpenInvitation{}, invitationProblem(err)
	}
	var account *model.Person
	person, err := s.people.PersonByEmail(ctx, invitation.Email)
	switch {
	case err == nil:
		account = &person
	case !errors.Is(err, model.ErrNotFound):
		return OpenInvitation{}, err
	}
	return OpenInvitation{Invitation: invitation, Step: stepFor(invitation, account, signedIn)}, nil
}

func stepFor(invitation model.Invitation, account *model.Person, signedIn int64) InvitationStep {
	needsSignIn := invitation.NeedsSignIn(account)
	switch {
	case needsSignIn && account.Seq == signedIn:
		return StepAccept
	case !invitation.ByMail:
		return StepEither
	case needsSignIn:
		return StepSignIn
	case account != nil:
		return StepReplacePassword
	}
	return StepChoosePassword
}

// AcceptInvitation puts the actor into the team that has invited their address.
func (s *Service) AcceptInvitation(ctx context.Context, actor model.Actor, token string) error {
	if err := access.Check(actor, access.ManageOwnAccount); err != nil {
		return err
	}
	fresh := s.newMember()
	fresh.Seq = actor.PersonSeq
	_, err := s.people.AcceptInvitation(ctx, ident.Hash(token), fresh)
	return invitationProblem(err)
}

// JoinWithPassword makes the invited address's account for the holder of the link, and signs them in.
func (s *Service) JoinWithPassword(
	ctx context.Context, from Client, token, password string, language model.Language,
) (SignIn, error) {
	// Checking the link first keeps an anonymous client from making the server hash passwords.
	if _, err := s.CheckInvitation(ctx, token, 0); err != nil {
		return SignIn{}, err
	}
	// A refused password leaves the link valid, so its holder could otherwise keep the hasher busy.
	if err := s.spendTry(ctx, joinThrottles(token)); err != nil {
		return SignIn{}, err
	}
	hash, err := s.hasher.hashNew(ctx, password)
	if err != nil {
		return SignIn{}, err
	}
	fresh := s.newMember()
	fresh.PasswordHash = hash
	fresh.Language = language
	fresh.FollowsBrowser = true
	member, err := s.people.AcceptInvitation(ctx, ident.Hash(token), fresh)
	if err != nil {
		return SignIn{}, invitationProblem(err)
	}
	return s.startSignIn(ctx, from, member.Person)
}

func invitationProblem(err error) error {
	switch {
	case errors.Is(err, model.ErrNotFound):
		return problem.InvitationEnded.New()
	case errors.Is(err, model.ErrSuspended):
		return problem.WorkspaceSuspended.New()
	case errors.Is(err, model.ErrMustSignIn):
		return problem.SignInToAccept.New()
	}
	return err
}
