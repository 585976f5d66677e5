package api

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
)

type keyJSON struct {
	ID         string      `json:"id"`
	Object     string      `json:"object"`
	Name       string      `json:"name"`
	Scope      model.Scope `json:"scope"`
	Hint       string      `json:"hint"`
	CreatedBy  *actorJSON  `json:"created_by"`
	CreatedAt  *string     `json:"created_at"`
	LastUsedAt *string     `json:"last_used_at"`
	Key        string      `json:"key,omitempty"`
	Deleted    bool        `json:"deleted,omitzero"`
}

func newKeyJSON(k model.Key) keyJSON {
	var maker *actorJSON
	if k.Creator.Kind != "" {
		maker = new(newActorJSON(k.Creator))
	}
	return keyJSON{
		ID:         k.ID,
		Object:     "api_key",
		Name:       k.Name,
		Scope:      k.Scope,
		Hint:       k.Hint,
		CreatedBy:  maker,
		CreatedAt:  event.TimeOrNull(k.CreatedAt),
		LastUsedAt: event.TimeOrNull(k.LastUsedAt),
	}
}

func (a *api) createKey(c *call) error {
	body, err := c.fields("name", "scope")
	if err != nil {
		return err
	}
	name, nameErr := body.Text("", "name")
	scope, scopeErr := body.Text("", "scope")
	if err := errors.Join(nameErr, scopeErr); err != nil {
		return err
	}
	issued, err := a.Accounts.CreateKey(c.ctx, c.actor, name, cmp.Or(model.Scope(scope), model.ScopeFull))
	if err != nil {
		return err
	}
	out := newKeyJSON(issued.Key)
	out.Key = issued.Token
	return respond(c, http.StatusCreated, out)
}

func (a *api) listKeys(c *call) error {
	page, err := c.page()
	if err != nil {
		return err
	}
	keys, err := a.Accounts.Keys(c.ctx, c.actor)
	if err != nil {
		return err
	}
	return respondList(c, model.PageOf(keys, page, model.Key.Position), newKeyJSON)
}

func (a *api) revokeKey(c *call) error {
	if _, err := c.fields(); err != nil {
		return err
	}
	key, err := a.Accounts.Key(c.ctx, c.actor, c.Param("key"))
	if err != nil {
		return err
	}
	if err := a.Accounts.RevokeKey(c.ctx, c.actor, key.ID); err != nil {
		return err
	}
	out := newKeyJSON(key)
	out.Deleted = true
	return respond(c, http.StatusOK, out)
}
