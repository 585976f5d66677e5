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

// draft is a form that was filled in but not acted on. It keeps what the form showed at first, so that a change made by
// someone else meanwhile is still noticed when it is sent.
type draft struct{ Typed, Shown url.Values }

// newDraft returns the draft of the form that was sent.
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

// hasDraft reports whether the posted form holds anything to come back to.
func (c *pageContext) hasDraft() bool {
	return c.formToken.Page != "" && len(c.newDraft().Typed) > 0
}

// keepDraft stores the posted form for the person that its token names, until they open its page again.
func (d *Dashboard) keepDraft(c *pageContext) error {
	if !c.hasDraft() {
		return nil
	}
	id := c.draftID(c.formToken.Workspace, c.formToken.Person, c.formToken.Page)
	return d.Service.Submissions.KeepDraft(c.ctx, id, encode(c.newDraft()))
}

// showForm renders a page's form from its draft if there is one, and otherwise from fresh.
func (d *Dashboard) showForm(c *pageContext, page formPage, fresh views.Form) error {
	if err := d.takeDraft(c); err != nil {
		return err
	}
	if c.draft == nil {
		return c.show(page(fresh))
	}
	return c.show(page(views.Form{Values: c.draft.Typed, Shown: c.draft.Shown}))
}

func (d *Dashboard) takeDraft(c *pageContext) error {
	if !c.isSignedIn() || c.Request().Method != http.MethodGet {
		return nil
	}
	id := c.draftID(c.actor.WorkspaceSeq, c.actor.PersonSeq, c.canonicalURL())
	kept, err := d.Service.Submissions.TakeDraft(c.ctx, id)
	if err != nil || kept == nil {
		return err
	}
	restored, err := decode[draft](kept)
	if err != nil {
		return err
	}
	c.draft = &restored
	c.frame.Notice = views.Notice{Text: text.DraftRestored.In(c.ctx)}
	return nil
}
