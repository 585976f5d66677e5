package api

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

type workspaceJSON struct {
	ID             string   `json:"id"`
	Object         string   `json:"object"`
	ExternalID     *string  `json:"external_id"`
	Name           string   `json:"name"`
	AlertEmail     *string  `json:"alert_email"`
	TimeZone       string   `json:"time_zone"`
	Language       *string  `json:"language"`
	Suspended      bool     `json:"suspended"`
	EventRateLimit *float64 `json:"event_rate_limit"`
	CreatedAt      *string  `json:"created_at"`
	Deleted        bool     `json:"deleted,omitzero"`
}

var languageCodes = map[model.Language]string{model.Portuguese: "pt", model.English: "en"}

func newWorkspaceJSON(w model.Workspace) workspaceJSON {
	out := workspaceJSON{
		ID:             w.ID,
		Object:         "workspace",
		ExternalID:     jsondoc.OrNull(w.ExternalID),
		Name:           w.Name,
		AlertEmail:     jsondoc.OrNull(w.AlertEmail),
		TimeZone:       w.TimeZone,
		Suspended:      w.IsSuspended,
		EventRateLimit: jsondoc.OrNull(w.EventRateLimit),
		CreatedAt:      event.TimeOrNull(w.CreatedAt),
	}
	if !w.FollowsBrowser {
		out.Language = new(languageCodes[w.Language])
	}
	return out
}

// workspaceFields reads a workspace's fields from the body. A null field becomes "", and an absent field stays nil.
func (c *call) workspaceFields() (account.WorkspaceFields, error) {
	body, err := c.fields(
		"name", "external_id", "alert_email", "time_zone", "language", "suspended", "event_rate_limit")
	if err != nil {
		return account.WorkspaceFields{}, err
	}
	name, nameErr := body.Text("", "name")
	externalID, idErr := body.TextOrID("external_id")
	email, emailErr := body.Text("", "alert_email")
	zone, zoneErr := body.Text("", "time_zone")
	language, languageErr := body.Text("", "language")
	brakes, brakesErr := readBrakes(body)
	ifGiven := func(field, value string) *string {
		if body.Get(field) == nil {
			return nil
		}
		return &value
	}
	return account.WorkspaceFields{
		Name:        ifGiven("name", name),
		ExternalID:  ifGiven("external_id", externalID),
		AlertEmail:  ifGiven("alert_email", email),
		TimeZone:    ifGiven("time_zone", zone),
		Language:    ifGiven("language", language),
		BrakeFields: brakes,
	}, errors.Join(nameErr, idErr, emailErr, zoneErr, languageErr, brakesErr)
}

func readBrakes(body jsondoc.Document) (brakes account.BrakeFields, err error) {
	suspendedErr := body.Decode("suspended", "boolean", &brakes.IsSuspended)
	if body.Get("suspended") != nil && brakes.IsSuspended == nil {
		brakes.IsSuspended = new(false)
	}
	limitErr := body.Decode("event_rate_limit", "number", &brakes.EventRateLimit)
	brakes.RemovesEventRateLimit = body.Get("event_rate_limit") != nil && brakes.EventRateLimit == nil
	return brakes, errors.Join(suspendedErr, limitErr)
}

func (a *api) createWorkspace(c *call) error {
	fields, err := c.workspaceFields()
	if err != nil {
		return err
	}
	w, created, err := a.Accounts.CreateWorkspace(c.ctx, c.actor, fields)
	if err != nil {
		return err
	}
	return respond(c, createdOrOK(created), newWorkspaceJSON(w))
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
	return respondList(c, list, newWorkspaceJSON)
}

func (a *api) getWorkspace(c *call) error {
	w, err := a.Accounts.WorkspaceByID(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, newWorkspaceJSON(w))
}

func (a *api) editWorkspace(c *call) error {
	fields, err := c.workspaceFields()
	if err != nil {
		return err
	}
	w, err := a.Accounts.EditWorkspace(c.ctx, c.actor, c.id(), fields)
	if err != nil {
		return err
	}
	return respond(c, http.StatusOK, newWorkspaceJSON(w))
}

func (a *api) deleteWorkspace(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	w, err := a.Accounts.DeleteWorkspace(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	out := newWorkspaceJSON(w)
	out.Deleted = true
	return respond(c, http.StatusOK, out)
}

// inWorkspace is middleware that runs a handler in the workspace that the path names.
func (a *api) inWorkspace(handle handler) handler {
	return func(c *call) error {
		w, err := a.Accounts.WorkspaceByID(c.ctx, c.actor, c.id())
		if err != nil {
			return err
		}
		c.actor = c.actor.In(w)
		return handle(c)
	}
}
