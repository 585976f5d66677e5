package dashboard

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Every POST passes through this file on its way to its handler.

const signOutPath = "/logout"

// takeSeal moves the seal from the form's values to the visit. It reports false if there is none that opens.
func (v *visit) takeSeal() bool {
	opened, err := openSeal(v.seals, v.form.Get(views.SealField))
	v.form.Del(views.SealField)
	if err != nil {
		return false
	}
	v.seal = &opened
	v.shown = opened.Shown
	return true
}

func (v *visit) hasOwnSeal() bool {
	return v.seal != nil && v.browser() != "" && v.seal.Browser == v.browser()
}

func (v *visit) hasFreshSeal() bool { return v.hasOwnSeal() && v.now() < v.seal.ExpiresAt }

func (v *visit) hasSealOfOtherWorkspace() bool {
	// A person's page that was of no workspace has only forms about their own account.
	isPersonal := v.seal.Workspace == 0 && v.seal.Person != 0
	return v.seal.Workspace != v.actor.WorkspaceSeq && !isPersonal
}

// submitSignedIn lets a form act only for whom it was made, and once.
func (d *Dashboard) submitSignedIn(handle handler) handler {
	return func(v *visit) error {
		switch {
		case !v.takeSeal():
			return v.turnAway(text.FormUnreadable)
		case v.hasSealOfOtherWorkspace():
			return d.unlessRepeated(v, d.refuseOtherWorkspace)
		case !v.hasFreshSeal() || v.seal.Person != v.actor.PersonSeq:
			return d.refuseOldForm(v)
		case v.form.Has(views.SwitchLanguageField):
			return d.switchLanguageOnForm(v)
		}
		return d.once(v, handle)
	}
}

// submitPublic is for the forms that need no sign-in. It is a password or a link that
// lets those act, so a seal that is of no use costs them only the answer to a repeat.
func (d *Dashboard) submitPublic(handle handler) handler {
	return func(v *visit) error {
		hasSeal := v.takeSeal()
		switchesOnForm := v.form.Has(views.SwitchLanguageField)
		switchesLanguage := switchesOnForm || v.Path() == views.LanguagePath
		switch {
		case switchesLanguage && v.isSignedIn() && hasSeal && v.hasSealOfOtherWorkspace() && v.seal.Workspace != 0:
			// The page of one workspace must not come back as another's.
			return d.refuseOtherWorkspace(v)
		case switchesOnForm:
			return d.switchLanguageOnForm(v)
		case switchesLanguage, v.Path() == signOutPath:
			// These two come to the same however often they are sent. Anyone can send them, so they leave no record.
			return handle(v)
		case !v.hasFreshSeal():
			return handle(v)
		}
		return d.once(v, handle)
	}
}

// submitSignedOut takes a form whose sign-in has ended, and keeps its text and its place for the next one.
func (d *Dashboard) submitSignedOut(v *visit) error {
	// Only someone who has been signed in gets room for a large form.
	gate := d.publicGate
	if v.token() != "" {
		gate = d.signedInGate
	}
	err := admit(gate, v, d.keepForNextSignIn)
	if errors.Is(err, problem.TooLarge) {
		return d.sendToLogin(v)
	}
	return err
}

func (d *Dashboard) keepForNextSignIn(v *visit) error {
	v.takeSeal()
	if !v.hasOwnSeal() || v.seal.Workspace == 0 && v.seal.Person == 0 {
		return d.sendToLogin(v)
	}
	// A new password ends the sign-in that asked for it, so the second click of a double click arrives without one.
	outcome, err := d.Service.Submissions.Await(v.ctx, v.submissionID())
	if err != nil {
		return err
	}
	if outcome != nil {
		return d.answerAgain(v, *outcome)
	}
	if err := d.keepDraft(v); err != nil {
		return err
	}
	notice := text.SignInEnded
	if v.hasDraft() {
		notice = text.SignInEndedDraftKept
	}
	v.leaveNotice(views.Notice{Text: notice.In(v.ctx), Bad: true})
	return d.sendToLogin(v)
}

func (d *Dashboard) refuseOtherWorkspace(v *visit) error {
	if v.hasOwnSeal() && v.seal.Workspace != 0 {
		if err := d.keepDraft(v); err != nil {
			return err
		}
	}
	if !v.frame.Visitor.HasWorkspace() {
		return d.sayNoAccess(v)
	}
	return v.turnAway(text.FormOfOtherWorkspace, v.frame.Visitor.Workspace.Name)
}

// refuseOldForm shows a form anew if it is too old for a repeat to be told, or was made for an earlier visitor.
func (d *Dashboard) refuseOldForm(v *visit) error {
	if err := d.keepDraft(v); err != nil {
		return err
	}
	return v.redirectWith(v.pageInUse(), views.Notice{Text: text.FormTooOld.In(v.ctx), Bad: true})
}

// turnAway refuses a form before its handler has seen it.
func (v *visit) turnAway(reason text.Phrase, args ...any) error {
	return v.refuse(http.StatusConflict, reason.In(v.ctx, args...))
}
