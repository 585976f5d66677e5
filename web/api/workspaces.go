package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
)

type workspaceJSON struct {
	ID         string  `json:"id"`
	Object     string  `json:"object"`
	Name       string  `json:"name"`
	AlertEmail *string `json:"alert_email"`
	TimeZone   string  `json:"time_zone"`
	CreatedAt  *string `json:"created_at"`
}

func newWorkspaceJSON(w model.Workspace) workspaceJSON {
	return workspaceJSON{
		ID:         w.ID,
		Object:     "workspace",
		Name:       w.Name,
		AlertEmail: orNull(w.AlertEmail),
		TimeZone:   w.TimeZone,
		CreatedAt:  timeJSON(w.CreatedAt),
	}
}

func (a *api) createWorkspace(c *call) error {
	body, err := c.fields("name", "alert_email", "time_zone")
	if err != nil {
		return err
	}
	name, nameErr := body.Text("", "name")
	email, emailErr := body.Text("", "alert_email")
	zone, zoneErr := body.Text("", "time_zone")
	if err := errors.Join(nameErr, emailErr, zoneErr); err != nil {
		return err
	}
	w, err := a.Accounts.CreateWorkspace(c.ctx, c.actor, name, account.Preferences{TimeZone: zone, AlertEmail: email})
	if err != nil {
		return err
	}
	return answer(c, http.StatusCreated, newWorkspaceJSON(w))
}

func (a *api) listWorkspaces(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Accounts.Workspaces(c.ctx, c.actor, page)
	if err != nil {
		return err
	}
	return answerList(c, list, newWorkspaceJSON)
}

type portalLinkJSON struct {
	Object    string  `json:"object"`
	URL       string  `json:"url"`
	ExpiresAt *string `json:"expires_at"`
}

func (a *api) createPortalLink(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	link, err := a.Accounts.PortalLink(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return answer(c, http.StatusCreated, portalLinkJSON{
		Object:    "portal_link",
		URL:       a.PublicURL.String() + link.Path,
		ExpiresAt: timeJSON(link.ExpiresAt),
	})
}
