package dashboard

import (
	"net/http"

	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

// forbid responds to a visitor who is signed in but lacks a route's permission, for the given reason.
func (d *Dashboard) forbid(c *pageContext, reason error) error {
	isPost := c.Request().Method == http.MethodPost
	if isPost && c.frame.Visitor.Person == nil && !c.frame.Visitor.HasWorkspace() {
		// Another tab has replaced this portal sign-in. Save what was typed as a draft for when the visitor returns.
		return admit(d.signedInLimiter, c, func(c *pageContext) error {
			c.takeFormToken()
			return d.refuseOtherWorkspace(c)
		})
	}
	if !isPost || c.actor.PersonSeq == 0 {
		return d.showForbidden(c, reason)
	}
	// This may be a double click on the form that removed the visitor's own permission. If so, replay its response.
	refuse := func(c *pageContext) error { return d.showForbidden(c, reason) }
	if err := admit(d.anonymousLimiter, c, func(*pageContext) error { return nil }); err != nil {
		// Such a form is small, so a body that cannot be read within the anonymous limits is no duplicate of it.
		return refuse(c)
	}
	c.takeFormToken()
	return d.replayOrRefuse(c, refuse)
}

func (d *Dashboard) showNoAccess(c *pageContext) error {
	if c.frame.Visitor.Person == nil {
		return c.render(http.StatusForbidden, views.PortalReplaced(d.portalReturnLink(c, c.currentPage())))
	}
	if named := c.QueryParam(views.WorkspaceParameter); named != "" && c.frame.Visitor.IsOperator() {
		return c.render(http.StatusForbidden, views.NotEntered(named, c.currentPage()))
	}
	return c.render(http.StatusForbidden, views.NoAccess())
}

func (d *Dashboard) showForbidden(c *pageContext, reason error) error {
	visitor := c.frame.Visitor
	switch {
	case !visitor.HasWorkspace():
		return d.showNoAccess(c)
	case !visitor.LacksTwoFactor():
		return reason
	case c.isHTMX():
		return c.reloadPage()
	case c.Request().Method == http.MethodPost:
		return c.showError(http.StatusForbidden, text.TwoFactorRequired.In(c.ctx, visitor.Workspace.Name))
	}
	return c.redirect(views.TwoFactorPath)
}

// replayOrRefuse replays the redirect that the same person got for this form before, or else calls refuse. A page is
// never replayed, because it may show data that the person may no longer see.
func (d *Dashboard) replayOrRefuse(c *pageContext, refuse handler) error {
	if !c.hasTokenForThisBrowser() || c.formToken.Person == 0 || c.formToken.Person != c.actor.PersonSeq {
		return refuse(c)
	}
	earlier, err := d.Service.Submissions.Await(c.ctx, c.submissionID())
	if err != nil {
		return err
	}
	if earlier == nil || earlier.Response == nil {
		return refuse(c)
	}
	kept, err := decode[recordedResponse](earlier.Response)
	if err != nil {
		return err
	}
	if kept.Location == "" {
		return refuse(c)
	}
	return c.redirectWith(kept.Location, kept.Notice)
}
