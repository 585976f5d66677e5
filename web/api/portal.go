package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/event"
)

type portalLinkJSON struct {
	Object    string  `json:"object"`
	URL       string  `json:"url"`
	ExpiresAt *string `json:"expires_at"`
}

func (c *call) portalLinkOptions() (account.PortalLinkOptions, error) {
	body, err := c.fields("actor", "read_only", "language", "path", "return_url")
	if err != nil {
		return account.PortalLinkOptions{}, err
	}
	var options account.PortalLinkOptions
	var actorErr, languageErr, pathErr, returnErr error
	options.VisitorName, actorErr = body.TextOrID("actor")
	options.Language, languageErr = body.Text("", "language")
	options.LandingPath, pathErr = body.Text("", "path")
	options.ReturnURL, returnErr = body.Text("", "return_url")
	readOnlyErr := body.Decode("read_only", "boolean", &options.IsReadOnly)
	return options, errors.Join(actorErr, readOnlyErr, languageErr, pathErr, returnErr)
}

func (a *api) createPortalLink(c *call) error {
	options, err := c.portalLinkOptions()
	if err != nil {
		return err
	}
	link, err := a.Accounts.PortalLink(c.ctx, c.actor, c.id(), options)
	if err != nil {
		return err
	}
	return respond(c, http.StatusCreated, portalLinkJSON{
		Object:    "portal_link",
		URL:       a.PublicURL.String() + link.Path,
		ExpiresAt: event.TimeOrNull(link.ExpiresAt),
	})
}

type endedSignInsJSON struct {
	Object       string `json:"object"`
	EndedSignIns int64  `json:"ended_sign_ins"`
	RevokedKeys  int    `json:"revoked_keys"`
}

func (a *api) endPortalSignIns(c *call) error {
	body, err := c.fields("actor", "revoke_keys")
	if err != nil {
		return err
	}
	var revokeKeys bool
	visitorName, actorErr := body.TextOrID("actor")
	if err := errors.Join(actorErr, body.Decode("revoke_keys", "boolean", &revokeKeys)); err != nil {
		return err
	}
	ended, err := a.Accounts.EndPortalSignIns(c.ctx, c.actor, c.id(), visitorName, revokeKeys)
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, endedSignInsJSON{
		Object: "portal_sign_out", EndedSignIns: ended.SignIns, RevokedKeys: ended.Keys,
	})
}
