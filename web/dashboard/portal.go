package dashboard

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// Portal configures how a platform's customers reach the dashboard.
type Portal struct {
	// IsInUse is true if the platform can create portal links.
	IsInUse bool
	// URL is the platform's page that creates a portal link, or nil.
	URL *url.URL
	// FrameAncestors are the origins that may embed the portal.
	FrameAncestors []string
}

// enterForm shows a sign-in link's page without consuming the link, because previews and mail scanners fetch it too.
// The form submits itself if another site sent the browser here, unless that would silently end another
// sign-in. A framed portal always submits, because only the platform can have embedded it.
func (d *Dashboard) enterForm(c *pageContext) error {
	entering, isPortal, err := d.Accounts.VisitorOfLink(c.ctx, c.Param("token"))
	if err != nil {
		return err
	}
	if isPortal {
		d.allowFraming(c)
	}
	if _, chosen := c.chosenLanguage(); !chosen && !c.isSignedIn() {
		c.frame.Language = c.languageOf(entering)
	}
	site := c.Request().Header.Get("Sec-Fetch-Site")
	sentByPage := site == "cross-site" || site == "same-site"
	signsOut := c.signInEndedBy(entering)
	autoSubmits := (sentByPage && signsOut == "") || (isPortal && c.frame.IsFramed)
	return c.show(views.Enter(entering.Workspace.Name, autoSubmits, signsOut))
}

// signInEndedBy names the current sign-in, if entering as another visitor would end it and give no equal in its place.
func (c *pageContext) signInEndedBy(entering model.Visitor) string {
	current := c.frame.Visitor
	switch {
	case current == nil:
		return ""
	case current.Person != nil && (entering.Person == nil || entering.Person.Seq != current.Person.Seq):
		return current.Person.Email
	case current.Person == nil && current.Workspace.Seq != entering.Workspace.Seq:
		return current.Workspace.Name
	}
	return ""
}

func (d *Dashboard) enter(c *pageContext) error {
	signIn, err := d.Accounts.SignInByLink(c.ctx, c.client(), c.Param("token"))
	if err != nil {
		return err
	}
	return d.startSignIn(c, signIn, views.HomePath, "")
}

// portalReturnLink returns the link that takes the visitor through the platform and back to the wanted page.
func (d *Dashboard) portalReturnLink(c *pageContext, wanted string) views.PortalReturnLink {
	link := views.PortalReturnLink{IsOffered: d.Portal.IsInUse || d.Portal.URL != nil}
	if d.Portal.URL == nil {
		return link
	}
	link.URL = views.ThroughPlatform(d.Portal.URL, c.workspaceOfPage(wanted), stripWorkspace(wanted))
	return link
}

// stripWorkspace returns a dashboard URL without the workspace that it names, or the home page for any other URL.
func stripWorkspace(address string) string {
	page, err := url.Parse(address)
	if err != nil || !isLocalPath(address) || !strings.HasPrefix(page.Path, "/settings") {
		return views.HomePath
	}
	return views.WithoutWorkspace(page).RequestURI()
}

// signInURL is where someone who is not signed in is sent. A portal visitor whose sign-in has ended goes straight
// through the platform, with two exceptions that get a page with a link: the CSP forbids a form to redirect to another
// site, and a frame that cannot keep a cookie would loop.
func (d *Dashboard) signInURL(c *pageContext) string {
	hasLapsed := c.cookieText(cookiePortalOf) != "" && c.signInToken() != ""
	isPageForm := c.Request().Method == http.MethodPost && !c.isHTMX()
	isForOperators := views.IsConsolePath(c.Request().URL.Path)
	if d.Portal.URL == nil || !hasLapsed || isPageForm || isForOperators || c.frame.IsFramed {
		return views.SignInPath
	}
	return d.portalReturnLink(c, c.currentPage()).URL
}
