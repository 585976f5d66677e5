package dashboard

import (
	"cmp"

	"golang.org/x/text/language"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

var languagesByCode = map[string]model.Language{"pt": model.Portuguese, "en": model.English}

// browserLanguage returns the supported language that the browser prefers, or "" if it accepts neither.
func (c *pageContext) browserLanguage() model.Language {
	// A malformed header counts as no preference.
	wanted, _, _ := language.ParseAcceptLanguage(c.Request().Header.Get("Accept-Language"))
	for _, tag := range wanted {
		base, _ := tag.Base()
		if spoken, isOurs := languagesByCode[base.String()]; isOurs {
			return spoken
		}
	}
	return ""
}

// chosenLanguage returns the language that was picked before signing in, if any.
func (c *pageContext) chosenLanguage() (model.Language, bool) {
	chosen := model.Language(c.cookieText(cookieLanguage))
	return chosen, chosen != ""
}

// signedOutLanguage is the language of pages for someone who is not signed in.
func (c *pageContext) signedOutLanguage() model.Language {
	remembered := cmp.Or(c.cookieText(cookieLanguage), c.cookieText(cookieLastLanguage))
	return cmp.Or(model.Language(remembered), c.browserLanguage(), model.Portuguese)
}

// languageOf is the language of a visitor's pages: the one that was chosen or, until then, the browser's.
func (c *pageContext) languageOf(visitor model.Visitor) model.Language {
	// A portal visitor's language comes from their workspace, so there is none if the URL names another workspace.
	if visitor.Language() == "" {
		return c.signedOutLanguage()
	}
	if visitor.FollowsBrowser() {
		return cmp.Or(c.browserLanguage(), visitor.Language())
	}
	return visitor.Language()
}

// adoptLanguage sets the account's language when a sign-in starts, to the language picked before signing in. If none
// was picked, a person who has never chosen one gets e-mail in the browser's language.
func (d *Dashboard) adoptLanguage(c *pageContext, visitor model.Visitor) error {
	if visitor.Person == nil {
		return nil
	}
	if chosen, hasChosen := c.chosenLanguage(); hasChosen {
		return d.Accounts.SetLanguage(c.ctx, visitor.Actor(), chosen)
	}
	if guessed := c.languageOf(visitor); guessed != visitor.Language() {
		return d.Accounts.GuessLanguage(c.ctx, visitor.Actor(), guessed)
	}
	return nil
}

func (c *pageContext) formLanguage(field string) (model.Language, error) {
	typed := model.Language(c.form.Get(field))
	if typed != model.Portuguese && typed != model.English {
		return "", problem.NotOneOf.At(field, "pt-BR, en")
	}
	return typed, nil
}

// chooseLanguage saves the language in a form field as the visitor's choice, and applies it to this response.
func (d *Dashboard) chooseLanguage(c *pageContext, field string) error {
	chosen, err := c.formLanguage(field)
	if err != nil {
		return err
	}
	c.frame.Language = chosen
	if c.isSignedIn() && c.frame.Visitor.Person == nil {
		c.cookie.Values[cookiePortalLanguage] = string(chosen)
		return c.saveCookie()
	}
	if c.isSignedIn() {
		return d.Accounts.SetLanguage(c.ctx, c.actor, chosen)
	}
	c.cookie.Values[cookieLanguage] = string(chosen)
	return c.saveCookie()
}

func (d *Dashboard) switchLanguage(c *pageContext) error {
	if err := d.chooseLanguage(c, "language"); err != nil {
		return err
	}
	return c.redirect(c.referrerOr(views.HomePath))
}

// switchLanguageOnForm handles a form that was sent by the language switch and not by its own button. The form does not
// act: its page is shown again, with what was typed.
func (d *Dashboard) switchLanguageOnForm(c *pageContext) error {
	if err := d.chooseLanguage(c, views.SwitchLanguageField); err != nil {
		return err
	}
	showPage, hasPage := d.pages[c.Path()]
	if !hasPage {
		return c.redirect(c.referrerOr(views.HomePath))
	}
	c.draft = new(c.newDraft())
	return showPage(c)
}
