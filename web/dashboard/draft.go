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

// draft is a form that was filled in and has not acted. It remembers what it showed at
// first, so that a change made by someone else meanwhile is still noticed when it is sent.
type draft struct{ Typed, Shown url.Values }

// newDraft returns the draft of the form that was sent.
func (v *visit) newDraft() draft {
	typed := maps.Clone(v.form)
	maps.DeleteFunc(typed, func(name string, _ []string) bool {
		return strings.Contains(name, "password") || name == views.SwitchLanguageField
	})
	return draft{Typed: typed, Shown: v.shown}
}

// draftID is where a draft is found by one person in one workspace, in the visit's browser.
func (v *visit) draftID(workspace, person int64, page string) submission.ID {
	return submission.NewID(v.browser(), fmt.Sprint(workspace), fmt.Sprint(person), page)
}

// hasDraft reports whether the sealed form that was sent holds anything to come back to.
func (v *visit) hasDraft() bool {
	return v.seal.Page != "" && len(v.newDraft().Typed) > 0
}

// keepDraft keeps a sealed form for whom it was made, until they open its page again.
func (d *Dashboard) keepDraft(v *visit) error {
	if !v.hasDraft() {
		return nil
	}
	id := v.draftID(v.seal.Workspace, v.seal.Person, v.seal.Page)
	return d.Service.Submissions.KeepDraft(v.ctx, id, encode(v.newDraft()))
}

// showForm opens a page's form as fresh has it, or as it was left if there is a draft of it.
func (d *Dashboard) showForm(v *visit, page formPage, fresh views.Form) error {
	if err := d.takeDraft(v); err != nil {
		return err
	}
	if v.draft == nil {
		return v.show(page(fresh))
	}
	return v.show(page(views.Form{Values: v.draft.Typed, Shown: v.draft.Shown}))
}

func (d *Dashboard) takeDraft(v *visit) error {
	if !v.isSignedIn() || v.Request().Method != http.MethodGet {
		return nil
	}
	id := v.draftID(v.actor.WorkspaceSeq, v.actor.PersonSeq, v.ownAddress())
	kept, err := d.Service.Submissions.TakeDraft(v.ctx, id)
	if err != nil || kept == nil {
		return err
	}
	restored, err := decode[draft](kept)
	if err != nil {
		return err
	}
	v.draft = &restored
	v.frame.Notice = views.Notice{Text: text.DraftRestored.In(v.ctx)}
	return nil
}
