package dashboard

import (
	"cmp"
	"net/url"

	"github.com/a-h/templ"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
)

func (d *Dashboard) home(c *pageContext) error { return c.redirect(views.HomePath) }

// start redirects an operator to the console, and anyone else to their destinations.
func (d *Dashboard) start(c *pageContext) error {
	if c.isSignedIn() && c.frame.Visitor.Workspace.IsPlatform() {
		return c.redirect(views.ConsolePath)
	}
	return d.home(c)
}

func (d *Dashboard) signInPage(c *pageContext) formPage {
	link := d.portalReturnLink(c, c.pageAfterSignIn())
	return func(f views.Form) templ.Component { return views.SignIn(f, link) }
}

func (d *Dashboard) signInForm(c *pageContext) error {
	switch {
	case c.isSignedIn():
		return d.start(c)
	case c.frame.IsFramed:
		d.allowFraming(c)
		return c.show(views.PortalEnded(d.portalReturnLink(c, c.pageAfterSignIn())))
	}
	return d.showForm(c, d.signInPage(c), views.Form{})
}

func (d *Dashboard) signIn(c *pageContext) error {
	signIn, err := d.Accounts.SignIn(c.ctx, c.client(), c.form.Get("email"), c.form.Get("password"))
	if err != nil {
		return c.showFormErrors(err, d.signInPage(c))
	}
	return d.startSignIn(c, signIn, c.pageAfterSignIn(), "")
}

// pageAfterSignIn is where the visitor was going when they were sent to sign in.
func (c *pageContext) pageAfterSignIn() string {
	if next := c.cookieText(cookieNext); isLocalPath(next) {
		return next
	}
	return views.HomePath
}

// startSignIn puts a new sign-in into the cookie. It redirects to the page that a portal link asks for, else to the
// remembered page if it is in the same workspace, else to path. The notice may be empty.
func (d *Dashboard) startSignIn(c *pageContext, signIn account.SignIn, path, notice string) error {
	if signIn.AwaitsCode {
		return d.askForCode(c, signIn.Token, notice)
	}
	visitor, err := d.Accounts.Visitor(c.ctx, signIn.Token)
	if err != nil {
		return err
	}
	if err := d.adoptLanguage(c, visitor); err != nil {
		return err
	}
	next := c.cookieText(cookieNext)
	switch {
	case signIn.LandingPath != "":
		path = signIn.LandingPath
	case isLocalPath(next) && c.workspaceOfPage(next) == visitor.Workspace.ID:
		path = next
	}
	if path == views.HomePath && visitor.Workspace.IsPlatform() {
		path = views.ConsolePath
	}
	chosen, hasChosen := c.chosenLanguage()
	if err := d.replaceSignIn(c, signIn.Token, visitor); err != nil {
		return err
	}
	if hasChosen && visitor.Person == nil && visitor.Portal.Language == "" {
		c.cookie.Values[cookiePortalLanguage] = string(chosen)
	}
	return c.redirectWith(path, views.Notice{Text: notice})
}

// workspaceOfPage returns the id of the workspace that a URL names, or else of the workspace entered last.
func (c *pageContext) workspaceOfPage(address string) string {
	last := cmp.Or(c.cookieText(cookieWorkspace), c.cookieText(cookiePortalOf))
	page, err := url.Parse(address)
	if err != nil {
		return last
	}
	return cmp.Or(page.Query().Get(views.WorkspaceParameter), last)
}

// replaceSignIn ends the cookie's current sign-in, if any, and stores the given one.
func (d *Dashboard) replaceSignIn(c *pageContext, token string, visitor model.Visitor) error {
	if visitor.Person != nil {
		d.switchToMainCookie(c)
	}
	if err := d.endSignIn(c); err != nil {
		return err
	}
	c.cookie.Values[cookieToken] = token
	c.cookie.Values[cookieWorkspace] = visitor.Workspace.ID
	if visitor.Person == nil {
		c.cookie.Values[cookiePortalOf] = visitor.Workspace.ID
	}
	c.frame.Visitor = &visitor
	return nil
}

// endSignIn revokes the visitor's sign-in, if there is one, and empties the cookie.
func (d *Dashboard) endSignIn(c *pageContext) error {
	defer c.resetCookie()
	if !c.isSignedIn() {
		return nil
	}
	return d.Accounts.SignOut(c.ctx, c.signInToken())
}

func (d *Dashboard) signOut(c *pageContext) error {
	portalOf := c.cookieText(cookiePortalOf)
	if err := d.endSignIn(c); err != nil {
		return err
	}
	c.cookie.Values[cookiePortalOf] = portalOf
	c.cookie.Values[cookieLastLanguage] = string(c.frame.Language)
	return c.done(views.SignInPath, text.SignedOut)
}

func (d *Dashboard) setupForm(c *pageContext) error {
	if _, err := d.Accounts.CheckLink(c.ctx, c.Param("token"), model.SetupLink); err != nil {
		return err
	}
	return d.showForm(c, views.Setup, views.Form{})
}

func (d *Dashboard) setup(c *pageContext) error {
	signIn, err := d.Accounts.SetUp(c.ctx, c.client(), c.Param("token"), account.NewMember{
		Workspace: c.form.Get("workspace"),
		Email:     c.form.Get("email"),
		Password:  c.form.Get("password"),
		Language:  c.frame.Language,
	})
	if err != nil {
		return c.showFormErrors(err, views.Setup)
	}
	return d.startSignIn(c, signIn, views.HomePath, "")
}
