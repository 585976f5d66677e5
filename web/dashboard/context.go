package dashboard

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

// pageContext is one request to the dashboard.
type pageContext struct {
	echo.Context
	// ctx carries frame for the views, and is cancelled when the client disconnects.
	ctx    context.Context
	frame  *views.Frame
	cookie *sessions.Session
	// actor is zero for someone who is not signed in.
	actor model.Actor
	form  url.Values
	// permit is nil for public pages and error pages, which are small.
	permit  *request.Permit
	proxies *request.Proxies

	tokenBox secret.Box
	// formToken is set before the handler of a signed-in POST runs. Any other request may have none.
	formToken *formToken
	// shown is the state that the form displayed when it was rendered, read from its token.
	shown url.Values
	// draft is set when the page's form should be refilled with what was typed earlier.
	draft *draft

	// recorded is filled in as the response is written. refusal is set if the response shows a form's errors.
	recorded recordedResponse
	refusal  error
	// didNothing is set by a handler that responds with a question or a hint, so that its form can be sent again.
	didNothing bool
}

// newPageContext sets the security headers and identifies the visitor. Even with an error, it returns a context in
// which an error page can be rendered.
func (d *Dashboard) newPageContext(ec echo.Context) (*pageContext, error) {
	header := ec.Response().Header()
	header.Set("Content-Security-Policy", cspPrefix+"'none'")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	r := ec.Request()
	c := &pageContext{Context: ec, cookie: d.openCookie(r), tokenBox: d.tokenBox, proxies: d.proxies}
	c.frame = &views.Frame{
		Locale: text.Locale{
			Language: c.signedOutLanguage(), Zone: time.UTC, Now: d.Service.Clock.Now(), BrandName: d.Brand.Name,
			EgressAddresses: d.EgressAddresses,
		},
		Brand:         d.Brand,
		BrandStyles:   d.brandStyles,
		IsFramed:      d.isFramed(r),
		URL:           views.WithoutWorkspace(r.URL),
		PublicURL:     d.PublicURL.String(),
		RetrySchedule: d.Schedule,
		SendsMail:     d.SendsMail,
	}
	c.ctx = views.WithFrame(r.Context(), c.frame)
	if c.signInToken() == "" {
		return c, nil
	}
	if err := d.identify(c); !errors.Is(err, model.ErrNotFound) {
		return c, err
	}
	return c, nil
}

// identify loads the person behind the cookie's sign-in, and their role in the workspace that the URL names.
func (d *Dashboard) identify(c *pageContext) error {
	visitor, err := d.Accounts.Visitor(c.ctx, c.signInToken())
	if err != nil {
		return err
	}
	if visitor.Person == nil {
		d.allowFraming(c)
		visitor.Portal.Language = cmp.Or(model.Language(c.cookieText(cookiePortalLanguage)), visitor.Portal.Language)
	}
	visitor = visitor.In(c.QueryParam(views.WorkspaceParameter))
	if views.IsConsolePath(c.Request().URL.Path) {
		visitor = visitor.InPlatform()
	}
	c.actor = visitor.Actor()
	c.ctx = share.For(c.ctx, c.actor.WorkspaceSeq)
	c.frame.Visitor = &visitor
	c.frame.Audience = access.AudienceOf(c.actor)
	c.frame.Catalog = d.Service.CatalogOf(c.actor)
	c.frame.Language = c.languageOf(visitor)
	c.frame.Zone = visitor.Workspace.Location()
	return nil
}

func (c *pageContext) isSignedIn() bool { return c.frame.Visitor != nil }

func (c *pageContext) isPortalVisitor() bool { return c.actor.Kind == model.ByPortal }

func (c *pageContext) now() model.Millis { return model.At(c.frame.Now) }

func (c *pageContext) id() string { return request.Param(c, "id") }

func (c *pageContext) client() account.Client { return c.proxies.Client(c.Request()) }

func (c *pageContext) isHTMX() bool { return c.Request().Header.Get("HX-Request") == "true" }

// isForPageOfOtherWorkspace reports whether htmx would swap the response into a page of another workspace, because the
// browser has switched workspace in another tab. in_place.js sets the header.
func (c *pageContext) isForPageOfOtherWorkspace() bool {
	pageWorkspace := c.Request().Header.Get("Arauto-Page-Workspace")
	return pageWorkspace != "" && pageWorkspace != c.frame.Visitor.Workspace.ID
}
