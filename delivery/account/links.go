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

// printedLinkTTL is for a link that a command prints, which may be read much later.
const printedLinkTTL = 24 * time.Hour

// Link is a single-use link, without the server's address.
type Link struct {
	Path      string
	ExpiresAt model.Millis
	tokenHash []byte
}

// LinkPaths holds the dashboard's path for each kind of link; the token follows it.
var LinkPaths = map[model.LinkPurpose]string{
	model.SetupLink:  "/setup/",
	model.SignInLink: "/enter/",
	model.ResetLink:  "/reset-password/",
}

func (s *Service) newLink(
	ctx context.Context, purpose model.LinkPurpose, workspace, person int64, life time.Duration,
) (Link, error) {
	grant := model.Grant{WorkspaceSeq: workspace, PersonSeq: person, ExpiresAt: s.now().Add(life)}
	return s.addLink(ctx, model.Link{Purpose: purpose, Grant: grant})
}

func (s *Service) addLink(ctx context.Context, link model.Link) (Link, error) {
	token := ident.Token()
	if err := s.people.AddLink(ctx, ident.Hash(token), link); err != nil {
		return Link{}, err
	}
	return Link{Path: LinkPaths[link.Purpose] + token, ExpiresAt: link.ExpiresAt, tokenHash: ident.Hash(token)}, nil
}

// SetupLink returns a link for creating the first account, or nil if an account exists.
func (s *Service) SetupLink(ctx context.Context, actor model.Actor) (*Link, error) {
	if err := access.Check(actor, access.ManageAccounts); err != nil {
		return nil, err
	}
	claimed, err := s.people.HasAnyAccount(ctx)
	if err != nil || claimed {
		return nil, err
	}
	link, err := s.newLink(ctx, model.SetupLink, 0, 0, printedLinkTTL)
	if err != nil {
		return nil, err
	}
	return &link, nil
}

// MemberLink returns a link that signs a member in without a password.
func (s *Service) MemberLink(ctx context.Context, actor model.Actor, member model.Member) (Link, error) {
	if err := access.Check(actor, access.ManageAccounts); err != nil {
		return Link{}, err
	}
	return s.newLink(ctx, model.SignInLink, member.WorkspaceSeq, member.Seq, printedLinkTTL)
}

// VisitorOfLink returns where a sign-in link leads, and whether it is the portal's. It leaves the link unused.
func (s *Service) VisitorOfLink(ctx context.Context, token string) (visitor model.Visitor, isPortal bool, err error) {
	link, err := s.CheckLink(ctx, token, model.SignInLink)
	if err != nil {
		return model.Visitor{}, false, err
	}
	w, err := s.people.Workspace(ctx, link.WorkspaceSeq)
	return model.Visitor{Workspace: w, Portal: link.Portal}, link.PersonSeq == 0, linkProblem(err)
}

// CheckLink returns a valid link without using it up.
func (s *Service) CheckLink(ctx context.Context, token string, purpose model.LinkPurpose) (model.Link, error) {
	link, err := s.people.Link(ctx, ident.Hash(token), purpose, s.now())
	return link, linkProblem(err)
}

// SignInByLink uses up a sign-in link, and signs its holder in.
func (s *Service) SignInByLink(ctx context.Context, from Client, token string) (SignIn, error) {
	link, err := s.CheckLink(ctx, token, model.SignInLink)
	if err != nil {
		return SignIn{}, err
	}
	signIn, stored := s.newSignIn(from, link.PersonSeq, link.WorkspaceSeq)
	stored.Portal = link.Portal
	signIn.LandingPath = link.LandingPath
	signIn.AwaitsCode, err = s.people.AddSignInByLink(ctx, ident.Hash(token), stored)
	if err != nil {
		return SignIn{}, linkProblem(err)
	}
	return signIn, nil
}

func linkProblem(err error) error {
	if errors.Is(err, model.ErrNotFound) {
		return problem.LinkExpired.New()
	}
	return err
}
