package api

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

type destinationJSON struct {
	ID               string           `json:"id"`
	Object           string           `json:"object"`
	URL              string           `json:"url"`
	Description      string           `json:"description"`
	EventTypes       []string         `json:"event_types"`
	Status           string           `json:"status"`
	FailingSince     *string          `json:"failing_since"`
	Headers          endpoint.Headers `json:"headers"`
	RateLimit        *float64         `json:"rate_limit"`
	StandardWebhooks bool             `json:"standard_webhooks"`
	CreatedAt        *string          `json:"created_at"`
	Deleted          bool             `json:"deleted,omitzero"`
	Secret           string           `json:"secret,omitempty"`
	NextSecret       string           `json:"next_secret,omitempty"`
}

// reveal says which secret, if any, an answer carries.
type reveal int

const (
	noSecret reveal = iota
	currentSecret
	nextSecret
)

func (a *api) encodeDestination(d model.Destination, show reveal) ([]byte, error) {
	credentials, err := a.Service.Credentials(d)
	if err != nil {
		return nil, err
	}
	out := destinationJSON{
		ID: d.ID, Object: "destination", URL: d.URL, Description: d.Description, EventTypes: d.EventTypes, Status: "active",
		FailingSince: timeJSON(d.Health.FailingSince), Headers: credentials.Headers.Masked(), RateLimit: orNull(d.RateLimit),
		StandardWebhooks: d.StandardWebhooks, CreatedAt: timeJSON(d.CreatedAt), Deleted: d.IsDeleted(),
	}
	if d.IsPaused() {
		out.Status = "paused"
	}
	switch show {
	case currentSecret:
		out.Secret = credentials.Secret
	case nextSecret:
		out.NextSecret = credentials.NextSecret
	}
	return encode(out)
}

// answering returns a function that answers with an operation's result.
func (a *api) answering(c *call, status int, show reveal) func(model.Destination, error) error {
	return func(d model.Destination, err error) error {
		if err != nil {
			return err
		}
		body, err := a.encodeDestination(d, show)
		if err != nil {
			return err
		}
		return c.JSONBlob(status, body)
	}
}

func (c *call) destinationFields() (f delivery.DestinationFields, err error) {
	body, err := c.fields("url", "event_types", "description", "headers", "rate_limit", "standard_webhooks")
	if err != nil {
		return f, err
	}
	// A field that is present starts empty, which is also what null sets it to.
	for _, field := range body {
		switch field.Name {
		case "url":
			f.URL = new("")
			err = errors.Join(err, body.Decode(field.Name, "string", f.URL))
		case "description":
			f.Description = new("")
			err = errors.Join(err, body.Decode(field.Name, "string", f.Description))
		case "event_types":
			f.EventTypes = new([]string)
			err = errors.Join(err, body.Decode(field.Name, "array of strings", f.EventTypes))
		case "headers":
			f.Headers = new(endpoint.Headers)
			err = errors.Join(err, body.Decode(field.Name, "object whose values are strings", f.Headers))
		case "rate_limit":
			err = errors.Join(err, body.Decode(field.Name, "number, or null for no limit", &f.RateLimit))
			f.NoRateLimit = f.RateLimit == nil
		case "standard_webhooks":
			f.StandardWebhooks = new(false)
			err = errors.Join(err, body.Decode(field.Name, "boolean", f.StandardWebhooks))
		}
	}
	return f, err
}

func (a *api) createDestination(c *call) error {
	fields, err := c.destinationFields()
	if err != nil {
		return err
	}
	return a.answering(c, http.StatusCreated, currentSecret)(a.Service.CreateDestination(c.ctx, c.by, fields))
}

func (a *api) editDestination(c *call) error {
	fields, err := c.destinationFields()
	if err != nil {
		return err
	}
	return a.answering(c, http.StatusOK, noSecret)(a.Service.EditDestination(c.ctx, c.by, c.id(), fields))
}

func (a *api) getDestination(c *call) error {
	return a.answering(c, http.StatusOK, noSecret)(a.Service.Destination(c.ctx, c.by.WorkspaceSeq, c.id()))
}

func (a *api) listDestinations(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	list, err := a.Service.Store.Destinations(c.ctx, c.by.WorkspaceSeq, page)
	if err != nil {
		return err
	}
	return streamList(c, list, func(d model.Destination) ([]byte, error) { return a.encodeDestination(d, noSecret) })
}

// act returns the handler of an operation that takes no fields.
func (a *api) act(show reveal, operation delivery.DestinationAction) func(*call) error {
	return func(c *call) error {
		if _, err := c.fields(); err != nil {
			return err
		}
		return a.answering(c, http.StatusOK, show)(operation(c.ctx, c.by, c.id()))
	}
}

func (a *api) resume(c *call) error {
	backlog, err := c.text("backlog")
	if err != nil {
		return err
	}
	return a.answering(c, http.StatusOK, noSecret)(a.Service.Resume(c.ctx, c.by, c.id(), cmp.Or(delivery.Backlog(backlog), delivery.SendBacklog)))
}

func (a *api) sendTest(c *call) error {
	eventType, err := c.text("type")
	if err != nil {
		return err
	}
	d, err := a.Service.SendTest(c.ctx, c.by, c.id(), eventType)
	if err != nil {
		return err
	}
	return answer(c, http.StatusAccepted, newDeliveryJSON(d))
}
