package dashboard

import (
	"errors"
	"net/http"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// Every POST passes through this file on its way to its handler. The package comment has the rules.

const signOutPath = "/logout"

// takeFormToken moves the token from the form's values to c. It reports false if the token is missing or damaged.
func (c *pageContext) takeFormToken() bool {
	token, err := decryptFormToken(c.tokenBox, c.form.Get(views.FormTokenField))
	c.form.Del(views.FormTokenField)
	if err != nil {
		return false
	}
	c.formToken = &token
	c.shown = token.Shown
	return true
}

func (c *pageContext) hasTokenForThisBrowser() bool {
	return c.formToken != nil && c.browserID() != "" && c.formToken.Browser == c.browserID()
}

func (c *pageContext) hasValidFormToken() bool {
	return c.hasTokenForThisBrowser() && c.now() < c.formToken.ExpiresAt
}

func (c *pageContext) hasTokenForOtherWorkspace() bool {
	// A page that belonged to no workspace has only forms about the person's own account.
	isPersonal := c.formToken.Workspace == 0 && c.formToken.Person != 0
	return c.formToken.Workspace != c.actor.WorkspaceSeq && !isPersonal
}

// withSignedInForm is middleware that runs a form only once, for the browser, workspace and person in its token.
func (d *Dashboard) withSignedInForm(handle handler) handler {
	return func(c *pageContext) error {
		switch {
		case !c.takeFormToken():
			return c.rejectForm(text.FormUnreadable)
		case c.hasTokenForOtherWorkspace():
			return d.replayOrRefuse(c, d.refuseOtherWorkspace)
		case !c.hasValidFormToken() || c.formToken.Person != c.actor.PersonSeq:
			return d.refuseOldForm(c)
		case c.form.Has(views.SwitchLanguageField):
			return d.switchLanguageOnForm(c)
		}
		return d.handleOnce(c, handle)
	}
}

// withPublicForm is middleware for the forms that need no sign-in. A password or a link authorizes them, so a form
// without a valid token still acts. It only loses duplicate detection.
func (d *Dashboard) withPublicForm(handle handler) handler {
	return func(c *pageContext) error {
		hasToken := c.takeFormToken()
		switchesOnForm := c.form.Has(views.SwitchLanguageField)
		switchesLanguage := switchesOnForm || c.Path() == views.LanguagePath
		namesWorkspace := hasToken && c.formToken.Workspace != 0
		switch {
		case switchesLanguage && c.isSignedIn() && namesWorkspace && c.hasTokenForOtherWorkspace():
			// One workspace's page must not be rendered again in another workspace.
			return d.refuseOtherWorkspace(c)
		case switchesOnForm:
			return d.switchLanguageOnForm(c)
		case switchesLanguage, c.Path() == signOutPath:
			// Switching language and signing out are idempotent, and anyone can post them, so they are not recorded.
			return handle(c)
		case !c.hasValidFormToken():
			return handle(c)
		}
		return d.handleOnce(c, handle)
	}
}

// handleSignedOutPost handles a form whose sign-in has ended. It saves the form's text and URL for the next sign-in.
func (d *Dashboard) handleSignedOutPost(c *pageContext) error {
	// Only someone who has been signed in may send a large form.
	limiter := d.anonymousLimiter
	if c.signInToken() != "" {
		limiter = d.signedInLimiter
	}
	err := admit(limiter, c, d.saveDraftAndRedirectToSignIn)
	if errors.Is(err, problem.TooLarge) {
		return d.sendToLogin(c)
	}
	return err
}

func (d *Dashboard) saveDraftAndRedirectToSignIn(c *pageContext) error {
	c.takeFormToken()
	if !c.hasTokenForThisBrowser() || c.formToken.Workspace == 0 && c.formToken.Person == 0 {
		return d.sendToLogin(c)
	}
	// Changing the password ends the current sign-in, so the second request of a double click comes signed out.
	outcome, err := d.Service.Submissions.Await(c.ctx, c.submissionID())
	if err != nil {
		return err
	}
	if outcome != nil {
		return d.replayResponse(c, *outcome)
	}
	if err := d.saveDraft(c); err != nil {
		return err
	}
	notice := text.SignInEnded
	if c.isWorthDrafting() {
		notice = text.SignInEndedDraftKept
	}
	c.setNotice(views.Notice{Text: notice.In(c.ctx), Bad: true})
	return d.sendToLogin(c)
}

func (d *Dashboard) refuseOtherWorkspace(c *pageContext) error {
	if c.hasTokenForThisBrowser() && c.formToken.Workspace != 0 {
		if err := d.saveDraft(c); err != nil {
			return err
		}
	}
	if !c.frame.Visitor.HasWorkspace() {
		return d.showNoAccess(c)
	}
	return c.rejectForm(text.FormOfOtherWorkspace, c.frame.Visitor.Workspace.Name)
}

// refuseOldForm shows a form again if its token has expired, or was made for another browser or person.
func (d *Dashboard) refuseOldForm(c *pageContext) error {
	if err := d.saveDraft(c); err != nil {
		return err
	}
	return c.redirectWith(c.currentPage(), views.Notice{Text: text.FormTooOld.In(c.ctx), Bad: true})
}

// rejectForm refuses a form with 409 before its handler has seen it.
func (c *pageContext) rejectForm(reason text.Phrase, args ...any) error {
	return c.showError(http.StatusConflict, reason.In(c.ctx, args...))
}
