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
	ctx context.Context, purpose model.LinkPurpose, workspace, owner int64, life time.Duration,
) (Link, error) {
	token := ident.Token()
	grant := model.Grant{WorkspaceSeq: workspace, OwnerSeq: owner, ExpiresAt: s.now().Add(life)}
	if err := s.store.AddLink(ctx, ident.Hash(token), model.Link{Purpose: purpose, Grant: grant}); err != nil {
		return Link{}, err
	}
	return Link{Path: LinkPaths[purpose] + token, ExpiresAt: grant.ExpiresAt, tokenHash: ident.Hash(token)}, nil
}

// SetupLink returns a link that claims the installation, or nil if it has an owner.
func (s *Service) SetupLink(ctx context.Context, actor model.Actor) (*Link, error) {
	if err := access.Check(actor, access.ManageOwners); err != nil {
		return nil, err
	}
	claimed, err := s.store.HasOwner(ctx)
	if err != nil || claimed {
		return nil, err
	}
	link, err := s.newLink(ctx, model.SetupLink, 0, 0, printedLinkLife)
	if err != nil {
		return nil, err
	}
	return &link, nil
}

// OwnerLink returns a link that signs an owner in without a password.
func (s *Service) OwnerLink(ctx context.Context, actor model.Actor, owner model.Owner) (Link, error) {
	if err := access.Check(actor, access.ManageOwners); err != nil {
		return Link{}, err
	}
	return s.newLink(ctx, model.SignInLink, owner.WorkspaceSeq, owner.Seq, printedLinkLife)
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
func (s *Service) Enter(ctx context.Context, token string) (SignIn, error) {
	signIn := SignIn{Token: ident.Token()}
	now := s.now()
	grantFor := func(link model.Link) model.Grant { return newGrant(link.WorkspaceSeq, link.OwnerSeq, now) }
	err := s.store.AddSignInByLink(ctx, ident.Hash(token), ident.Hash(signIn.Token), now, grantFor)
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
