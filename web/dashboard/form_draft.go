package dashboard

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// draft is a posted form that was refused because its sign-in had ended, its token had expired or its workspace had
// changed. It is restored the next time its page is opened. Shown is what the form first showed, so that someone else's
// change in the meantime is still noticed.
type draft struct{ Typed, Shown url.Values }

// newDraft returns the draft of the posted form. Passwords are never stored.
func (c *pageContext) newDraft() draft {
	typed := maps.Clone(c.form)
	maps.DeleteFunc(typed, func(name string, _ []string) bool {
		return strings.Contains(name, "password") || name == views.SwitchLanguageField
	})
	return draft{Typed: typed, Shown: c.shown}
}

// draftID is the key of a page's draft for one person, in one workspace, in this browser.
func (c *pageContext) draftID(workspace, person int64, page string) submission.ID {
	return submission.NewID(c.browserID(), fmt.Sprint(workspace), fmt.Sprint(person), page)
}

// isWorthDrafting reports whether the posted form has typed values, and a page on which to restore them.
func (c *pageContext) isWorthDrafting() bool {
	return c.formToken.Page != "" && len(c.newDraft().Typed) > 0
}

// saveDraft stores the posted form for the person that its token names, until they open the form's page again.
func (d *Dashboard) saveDraft(c *pageContext) error {
	if !c.isWorthDrafting() {
		return nil
	}
	id := c.draftID(c.formToken.Workspace, c.formToken.Person, c.formToken.Page)
	return d.Service.Submissions.SaveDraft(c.ctx, id, encode(c.newDraft()))
}

// showForm renders a page's form from its draft if there is one, and otherwise with the initial values.
func (d *Dashboard) showForm(c *pageContext, page formPage, initial views.Form) error {
	if err := d.restoreDraft(c); err != nil {
		return err
	}
	if c.draft == nil {
		return c.show(page(initial))
	}
	return c.show(page(views.Form{Values: c.draft.Typed, Shown: c.draft.Shown}))
}

// restoreDraft moves the page's draft, if it has one, from the database to c.draft.
func (d *Dashboard) restoreDraft(c *pageContext) error {
	if !c.isSignedIn() || c.Request().Method != http.MethodGet {
		return nil
	}
	id := c.draftID(c.actor.WorkspaceSeq, c.actor.PersonSeq, c.canonicalURL())
	saved, err := d.Service.Submissions.TakeDraft(c.ctx, id)
	if err != nil || saved == nil {
		return err
	}
	restored, err := decode[draft](saved)
	if err != nil {
		return err
	}
	c.draft = &restored
	c.frame.Notice = views.Notice{Text: text.DraftRestored.In(c.ctx)}
	return nil
}
