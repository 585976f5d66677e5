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

// visit is one request for a page.
type visit struct {
	echo.Context
	// ctx carries frame for the views, and ends when the visitor leaves.
	ctx    context.Context
	frame  *views.Frame
	cookie *sessions.Session
	// actor is zero for someone who is not signed in.
	actor model.Actor
	form  url.Values
	// permit is nil for public pages and error pages, which are small.
	permit  *request.Permit
	proxies *request.Proxies

	seals secret.Box
	// seal is set before the handler of a signed-in POST runs. Any other request may have none.
	seal *seal
	// shown is what the form showed of the things that it acts on.
	shown url.Values
	// draft is set when the page's form is to be shown as it was left.
	draft *draft

	// answer is filled in as the visit is answered, and refusal if that is with a form's problems.
	answer  answer
	refusal error
	// didNothing is set by a handler that answers with a question or a hint, so that its form can be sent again.
	didNothing bool
}

// beginVisit finds out who is visiting. Even with an error, it returns a visit that an error page can be shown to.
func (d *Dashboard) beginVisit(c echo.Context) (*visit, error) {
	header := c.Response().Header()
	header.Set("Content-Security-Policy", policyOfPages+"'none'")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	r := c.Request()
	v := &visit{Context: c, cookie: d.openCookie(r), seals: d.seals, proxies: d.proxies}
	v.frame = &views.Frame{
		Locale: text.Locale{
			Language: v.signedOutLanguage(), Zone: time.UTC, Now: d.Service.Clock.Now(), BrandName: d.Brand.Name,
			EgressAddresses: d.EgressAddresses,
		},
		Brand:       d.Brand,
		BrandStyles: d.brandStyles,
		IsFramed:    d.isFramed(r),
		URL:         views.WithoutWorkspace(r.URL),
		PublicURL:   d.PublicURL.String(),
		Waits:       d.Schedule,
		SendsMail:   d.SendsMail,
	}
	v.ctx = views.WithFrame(r.Context(), v.frame)
	if v.token() == "" {
		return v, nil
	}
	if err := d.identify(v); !errors.Is(err, model.ErrNotFound) {
		return v, err
	}
	return v, nil
}

// identify reads who holds the cookie's sign-in, and their role in the workspace that the address names.
func (d *Dashboard) identify(v *visit) error {
	visitor, err := d.Accounts.Visitor(v.ctx, v.token())
	if err != nil {
		return err
	}
	if visitor.Person == nil {
		d.allowFraming(v)
		visitor.Portal.Language = cmp.Or(model.Language(v.cookieText(cookieVisitLanguage)), visitor.Portal.Language)
	}
	visitor = visitor.In(v.QueryParam(views.WorkspaceParameter))
	if views.IsConsolePath(v.Request().URL.Path) {
		visitor = visitor.InPlatform()
	}
	v.actor = visitor.Actor()
	v.ctx = share.For(v.ctx, v.actor.WorkspaceSeq)
	v.frame.Visitor = &visitor
	v.frame.Audience = access.AudienceOf(v.actor)
	v.frame.Catalog = d.Service.CatalogOf(v.actor)
	v.frame.Language = v.languageOf(visitor)
	v.frame.Zone = visitor.Workspace.Location()
	return nil
}

func (v *visit) isSignedIn() bool { return v.frame.Visitor != nil }

func (v *visit) isByPortal() bool { return v.actor.Kind == model.ByPortal }

func (v *visit) now() model.Millis { return model.At(v.frame.Now) }

func (v *visit) id() string { return request.Param(v, "id") }

func (v *visit) client() account.Client { return v.proxies.Client(v.Request()) }

func (v *visit) byHTMX() bool { return v.Request().Header.Get("HX-Request") == "true" }

// isForPageOfOtherWorkspace reports whether the answer would be put into a page that names another
// workspace, because the browser has entered this one in another tab. The script sets the header.
func (v *visit) isForPageOfOtherWorkspace() bool {
	onShow := v.Request().Header.Get("Arauto-Page-Workspace")
	return onShow != "" && onShow != v.frame.Visitor.Workspace.ID
}
