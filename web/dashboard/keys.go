package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) keysPage(c *pageContext) (formPage, error) {
	keys, err := d.Accounts.Keys(c.ctx, c.actor)
	if err != nil {
		return nil, err
	}
	scopes := access.KeyScopes(c.actor)
	return func(f views.Form) templ.Component {
		f.Shown = nil // This form needs no shown state, and its token must not carry a new API key.
		return views.Keys(keys, f, scopes)
	}, nil
}

// shownKey is the key under which a form token holds a new API key while its page shows it.
const shownKey = "key.token"

func newKeyPage(shown url.Values) templ.Component {
	return views.NewKey(shown.Get(shownKey), views.Form{Shown: shown})
}

func (d *Dashboard) keys(c *pageContext) error {
	if c.canShowAgain() {
		return c.show(newKeyPage(c.shown))
	}
	page, err := d.keysPage(c)
	if err != nil {
		return err
	}
	return d.showForm(c, page, views.Form{})
}

func (d *Dashboard) createKey(c *pageContext) error {
	page, err := d.keysPage(c)
	if err != nil {
		return err
	}
	scope := model.Scope(c.form.Get("scope"))
	issued, err := d.Accounts.CreateKey(c.ctx, c.actor, c.form.Get("name"), scope)
	if err != nil {
		return c.showFormErrors(err, page)
	}
	return c.show(newKeyPage(c.withShownOnceExpiry(url.Values{shownKey: {issued.Token}})))
}

func (d *Dashboard) confirmRevoke(c *pageContext) error {
	key, err := d.Accounts.Key(c.ctx, c.actor, c.id())
	if err != nil {
		return err
	}
	return c.show(views.ConfirmRevoke(key))
}

func (d *Dashboard) revokeKey(c *pageContext) error {
	if err := d.Accounts.RevokeKey(c.ctx, c.actor, c.id()); err != nil {
		return err
	}
	return c.done(views.KeysPath, text.KeyRevoked)
}
