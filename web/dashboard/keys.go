package dashboard

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) keysPage(v *visit) (formPage, error) {
	keys, err := d.Accounts.Keys(v.ctx, v.actor)
	if err != nil {
		return nil, err
	}
	scopes := access.KeyScopes(v.actor)
	return func(f views.Form) templ.Component {
		f.Shown = nil // This form acts on nothing that it shows, and must not carry a new key along.
		return views.Keys(keys, f, scopes)
	}, nil
}

// The page of a new key holds it in a seal, so that it is still there after a switch of language.
const (
	shownKey      = "key.token"
	shownKeyScope = "key.scope"
	shownKeyUntil = "key.until"
)

func newKeyPage(shown url.Values) templ.Component {
	return views.NewKey(shown.Get(shownKey), model.Scope(shown.Get(shownKeyScope)), views.Form{Shown: shown})
}

func (d *Dashboard) keys(v *visit) error {
	if v.now() < model.Millis(v.shownNumber(shownKeyUntil)) {
		return v.show(newKeyPage(v.shown))
	}
	page, err := d.keysPage(v)
	if err != nil {
		return err
	}
	return d.showForm(v, page, views.Form{})
}

// createKey answers with the page itself: a redirect would have to carry the
// key in a cookie or an address.
func (d *Dashboard) createKey(v *visit) error {
	page, err := d.keysPage(v)
	if err != nil {
		return err
	}
	scope := model.Scope(v.form.Get("scope"))
	token, err := d.Accounts.CreateKey(v.ctx, v.actor, v.form.Get("name"), scope)
	if err != nil {
		return v.showAgain(err, page)
	}
	until := v.now().Add(submission.KeptFor)
	return v.show(newKeyPage(url.Values{
		shownKey:      {token},
		shownKeyScope: {string(scope)},
		shownKeyUntil: {strconv.FormatInt(int64(until), 10)},
	}))
}

func (d *Dashboard) confirmRevoke(v *visit) error {
	key, err := d.Accounts.Key(v.ctx, v.actor, v.id())
	if err != nil {
		return err
	}
	return v.show(views.ConfirmRevoke(key))
}

func (d *Dashboard) revokeKey(v *visit) error {
	if err := d.Accounts.RevokeKey(v.ctx, v.actor, v.id()); err != nil {
		return err
	}
	return v.done(views.KeysPath, text.KeyRevoked)
}
