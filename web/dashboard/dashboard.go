// Package dashboard serves the HTML pages of a workspace's people. Its handlers all read alike:
// parse, call an operation, then render again or redirect.
package dashboard

import (
	"net/http"
	"net/url"
	"time"

	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/web/request"
)

const (
	// maxRequests is how many requests each of the two gates handles at once for one workspace.
	maxRequests       = 256
	maxPublicFormSize = 16 << 10
	// maxFormSize has room for an object's JSON, each byte of which a form may encode in three,
	// and for the seal that holds what the form showed.
	maxFormSize = 5 * jsondoc.MaxBytes
	// renderSlots is how many pages one workspace renders at once. Rendering takes several times a page's size.
	renderSlots = 2
)

// Config is what the dashboard is made from.
type Config struct {
	Service   *delivery.Service
	Accounts  *account.Service
	Keys      secret.BrowserKeys
	PublicURL *url.URL
	// Schedule and Timeout are shown, and Alerts decides on banners.
	Schedule policy.Schedule
	Timeout  time.Duration
	Alerts   policy.Alerts
	// SendsMail says that a mail server is set.
	SendsMail bool
	Brand     brand.Brand
	Portal    Portal
	// EgressAddresses are where requests come from, as the operator has stated them.
	EgressAddresses []string
}

// Dashboard is the set of pages.
type Dashboard struct {
	Config
	cookies *sessions.CookieStore
	// frameCookies is for the portal inside another site.
	frameCookies *sessions.CookieStore
	origins      *http.CrossOriginProtection
	proxies      *request.Proxies
	seals        secret.Box
	// brandStyles is nil without a colour.
	brandStyles *brand.File
	// pages holds each route's handler for GET, by its path.
	pages map[string]handler
	// Strangers have a gate of their own, so that a flood of them leaves owners alone.
	publicGate   *request.Gate
	signedInGate *request.Gate
	responses    *request.ResponseLimiter
}

// New returns the dashboard.
func New(config Config, proxies *request.Proxies) (*Dashboard, error) {
	origins := http.NewCrossOriginProtection()
	// Behind a proxy that rewrites Host, only the public URL says what our origin is.
	if err := origins.AddTrustedOrigin(config.PublicURL.String()); err != nil {
		return nil, err
	}
	return &Dashboard{
		Config:       config,
		cookies:      newCookieStore(config),
		frameCookies: newFrameCookieStore(config),
		origins:      origins,
		proxies:      proxies,
		seals:        secret.NewBox(config.Keys.FormSeals),
		brandStyles:  config.Brand.Stylesheet(),
		pages:        map[string]handler{},
		publicGate:   request.NewGate(maxRequests, maxPublicFormSize),
		signedInGate: request.NewGate(maxRequests, maxFormSize),
		responses:    request.NewResponseLimiter(renderSlots),
	}, nil
}

// Mount adds the pages to e.
func (d *Dashboard) Mount(e *echo.Echo) {
	d.mountBrand(e)
	for _, r := range d.routes() {
		if r.get != nil {
			d.pages[r.path] = r.get
			e.Match([]string{http.MethodGet, http.MethodHead}, r.path, d.serve(r.needs, r.get))
		}
		switch {
		case r.post == nil:
		case r.needs == public:
			e.POST(r.path, d.serve(public, d.submitPublic(r.post)))
		default:
			e.POST(r.path, d.serve(r.needs, d.submitSignedIn(r.post)))
		}
	}
}

// serve lets a request reach its handler once it has passed the checks that all pages share.
func (d *Dashboard) serve(needs access.Permission, handle handler) echo.HandlerFunc {
	return func(c echo.Context) error {
		if d.origins.Check(c.Request()) != nil {
			return problem.CrossOrigin.New()
		}
		v, err := d.beginVisit(c)
		if err != nil {
			return err
		}
		isPost := c.Request().Method == http.MethodPost
		switch {
		case needs == public:
			return admit(d.publicGate, v, handle)
		case !v.isSignedIn() && isPost:
			return d.submitSignedOut(v)
		case !v.isSignedIn():
			return d.sendToLogin(v)
		case !isPost && v.isForPageOfOtherWorkspace():
			return v.reloadPage()
		}
		if err := access.Check(v.actor, needs); err != nil {
			return d.forbid(v, err)
		}
		return admit(d.signedInGate, v, d.withPermit(d.withBanners(handle)))
	}
}

// withPermit is middleware that bounds the memory of the response.
func (d *Dashboard) withPermit(handle handler) handler {
	return func(v *visit) error {
		permit, err := d.responses.Acquire(v.ctx, v.Context)
		if err != nil {
			return err
		}
		defer permit.Release()
		v.permit = permit
		return handle(v)
	}
}

// admit reads the visit's form through a gate, and calls handle.
func admit(gate *request.Gate, v *visit, handle handler) error {
	return gate.Admit(v.ctx, v.Context, func(body []byte) error {
		form, err := parseForm(v.Request().Header.Get(echo.HeaderContentType), body)
		if err != nil {
			return problem.Unreadable.New()
		}
		if err := request.CheckValues(form); err != nil {
			return err
		}
		v.form = form
		return handle(v)
	})
}
