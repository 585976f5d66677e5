package account

import (
	"context"
	"errors"
	"net/url"
	"path"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	// PortalLinkTTL is short because a platform creates the link at the moment when its customer clicks.
	PortalLinkTTL = 15 * time.Minute

	maxVisitorNameLength = 255
	maxAddressLength     = 2000
)

// PortalLinkOptions is what a platform asks of a portal link, as typed. All of it is optional.
type PortalLinkOptions struct {
	VisitorName string
	IsReadOnly  bool
	Language    string
	LandingPath string
	ReturnURL   string
}

// PortalLink returns a link that puts a platform's customer into the workspace with an id or an external id.
func (s *Service) PortalLink(
	ctx context.Context, actor model.Actor, workspaceID string, visit PortalLinkOptions,
) (Link, error) {
	w, err := s.portalWorkspace(ctx, actor, workspaceID)
	if err != nil {
		return Link{}, err
	}
	link := model.Link{Purpose: model.SignInLink}
	link.WorkspaceSeq = w.Seq
	link.ExpiresAt = s.now().Add(PortalLinkTTL)
	link.Portal.IsReadOnly = visit.IsReadOnly
	var nameErr, languageErr, returnErr, pathErr error
	link.Portal.VisitorName, nameErr = cleanVisitorName(visit.VisitorName)
	link.Portal.Language, languageErr = parseLanguage(visit.Language)
	link.Portal.ReturnURL, returnErr = cleanReturnURL(visit.ReturnURL)
	link.LandingPath, pathErr = cleanLandingPath(visit.LandingPath)
	if err := errors.Join(nameErr, languageErr, returnErr, pathErr); err != nil {
		return Link{}, err
	}
	return s.addLink(ctx, link)
}

// EndPortalSignIns signs out a workspace's portal visitors, or only those with a given name, and revokes their unused
// links. With revokeKeys it also revokes the API keys that they made.
func (s *Service) EndPortalSignIns(
	ctx context.Context, actor model.Actor, workspaceID, visitorName string, revokeKeys bool,
) (model.PortalSignOut, error) {
	w, err := s.portalWorkspace(ctx, actor, workspaceID)
	if err != nil {
		return model.PortalSignOut{}, err
	}
	visitorName, err = cleanVisitorName(visitorName)
	if err != nil {
		return model.PortalSignOut{}, err
	}
	ended, err := s.people.EndPortalSignIns(ctx, actor.In(w), visitorName, revokeKeys, s.now())
	if ended.Keys > 0 {
		waitForKeyCaches()
	}
	return ended, err
}

// portalWorkspace finds a portal's workspace. It refuses the built-in one, whose events are about every customer.
func (s *Service) portalWorkspace(ctx context.Context, actor model.Actor, id string) (model.Workspace, error) {
	if err := access.Check(actor, access.MakePortalLinks); err != nil {
		return model.Workspace{}, err
	}
	w, err := s.people.WorkspaceByID(ctx, id)
	if w.IsPlatform() {
		return model.Workspace{}, problem.BuiltInWorkspace.New()
	}
	return w, err
}

func cleanVisitorName(typed string) (string, error) {
	name := norm.NFC.String(input.Trim(typed))
	return name, input.CheckText("actor", name, maxVisitorNameLength)
}

func cleanReturnURL(typed string) (string, error) {
	typed = input.Trim(typed)
	if err := input.CheckText("return_url", typed, maxAddressLength); err != nil || typed == "" {
		return "", err
	}
	address := input.ParseHTTPURL(typed)
	if address == nil {
		return "", problem.BadReturnURL.At("return_url")
	}
	return address.String(), nil
}

// cleanLandingPath accepts only a page below /settings. A platform may forward a value from its own page's query, and a
// link must not lead to another site or to another way of signing in.
func cleanLandingPath(typed string) (string, error) {
	typed = input.Trim(typed)
	if err := input.CheckText("path", typed, maxAddressLength); err != nil || typed == "" || typed == "/" {
		return "", err
	}
	address, err := url.Parse(typed)
	isPath := err == nil && strings.HasPrefix(typed, "/settings") && !strings.Contains(typed, `\`)
	if !isPath || !strings.HasPrefix(path.Clean(address.Path)+"/", "/settings/") {
		return "", problem.BadPortalPath.At("path")
	}
	return address.String(), nil
}
