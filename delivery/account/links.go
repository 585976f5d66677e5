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
	// printedLinkLife is for a link that a command prints, which may be read much later.
	printedLinkLife = 24 * time.Hour
	// PortalLinkLife is short because a platform makes one as its customer clicks.
	PortalLinkLife = 15 * time.Minute
)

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
	token := ident.Token()
	grant := model.Grant{WorkspaceSeq: workspace, PersonSeq: person, ExpiresAt: s.now().Add(life)}
	if err := s.store.AddLink(ctx, ident.Hash(token), model.Link{Purpose: purpose, Grant: grant}); err != nil {
		return Link{}, err
	}
	return Link{Path: LinkPaths[purpose] + token, ExpiresAt: grant.ExpiresAt, tokenHash: ident.Hash(token)}, nil
}

// SetupLink returns a link that claims the installation, or nil if someone has.
func (s *Service) SetupLink(ctx context.Context, actor model.Actor) (*Link, error) {
	if err := access.Check(actor, access.ManageAccounts); err != nil {
		return nil, err
	}
	claimed, err := s.store.IsClaimed(ctx)
	if err != nil || claimed {
		return nil, err
	}
	link, err := s.newLink(ctx, model.SetupLink, 0, 0, printedLinkLife)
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
	return s.newLink(ctx, model.SignInLink, member.WorkspaceSeq, member.Seq, printedLinkLife)
}

// PortalLink returns a link that puts a platform's customer into the workspace with the given id.
func (s *Service) PortalLink(ctx context.Context, actor model.Actor, workspaceID string) (Link, error) {
	if err := access.Check(actor, access.MakePortalLinks); err != nil {
		return Link{}, err
	}
	w, err := s.store.WorkspaceByID(ctx, workspaceID)
	if err != nil {
		return Link{}, err
	}
	return s.newLink(ctx, model.SignInLink, w.Seq, 0, PortalLinkLife)
}

// WorkspaceOfLink returns the workspace that a sign-in link leads into, and leaves the link unused.
func (s *Service) WorkspaceOfLink(ctx context.Context, token string) (model.Workspace, error) {
	link, err := s.CheckLink(ctx, token, model.SignInLink)
	if err != nil {
		return model.Workspace{}, err
	}
	return s.store.Workspace(ctx, link.WorkspaceSeq)
}

// CheckLink returns a link that is still good, and leaves it so.
func (s *Service) CheckLink(ctx context.Context, token string, purpose model.LinkPurpose) (model.Link, error) {
	link, err := s.store.Link(ctx, ident.Hash(token), purpose, s.now())
	return link, linkProblem(err)
}

// Enter uses up a sign-in link, and signs its holder in.
func (s *Service) Enter(ctx context.Context, from Client, token string) (SignIn, error) {
	link, err := s.CheckLink(ctx, token, model.SignInLink)
	if err != nil {
		return SignIn{}, err
	}
	signIn, stored := s.newSignIn(from, link.PersonSeq, link.WorkspaceSeq)
	signIn.AwaitsCode, err = s.store.AddSignInByLink(ctx, ident.Hash(token), stored)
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
