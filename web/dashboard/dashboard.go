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
	// maxRequests is how many requests each of the two limiters admits at once for one workspace.
	maxRequests       = 256
	maxPublicFormSize = 16 << 10
	// maxFormSize fits an object's JSON, which URL encoding can triple in size, plus the form token that holds the
	// state that the form showed.
	maxFormSize = 5 * jsondoc.MaxBytes
	// renderSlots is how many pages one workspace renders at once. Rendering takes several times a page's size.
	renderSlots = 2
)

// Config holds the dashboard's dependencies and settings.
type Config struct {
	Service   *delivery.Service
	Accounts  *account.Service
	Keys      secret.BrowserKeys
	PublicURL *url.URL
	// Schedule and Timeout are only displayed. Alerts decides which banners appear.
	Schedule policy.Schedule
	Timeout  time.Duration
	Alerts   policy.Alerts
	// SendsMail is true if a mail server is configured.
	SendsMail bool
	Brand     brand.Brand
	Portal    Portal
	// EgressAddresses are the source addresses of outgoing webhooks, as configured by the operator.
	EgressAddresses []string
}

// Dashboard serves the HTML pages.
type Dashboard struct {
	Config
	cookies *sessions.CookieStore
	// frameCookies stores the cookie of a portal that is embedded in another site.
	frameCookies *sessions.CookieStore
	origins      *http.CrossOriginProtection
	proxies      *request.Proxies
	tokenBox     secret.Box
	// brandStyles is nil if no brand colour is set.
	brandStyles *brand.File
	// pages holds each route's handler for GET, by its path.
	pages map[string]handler
	// Anonymous requests have a limiter of their own, so that a flood of them does not lock owners out.
	anonymousLimiter *request.Limiter
	signedInLimiter  *request.Limiter
	responses        *request.ResponseLimiter
}

// New returns the dashboard.
func New(config Config, proxies *request.Proxies) (*Dashboard, error) {
	origins := http.NewCrossOriginProtection()
	// Behind a proxy that rewrites Host, only the public URL says what our origin is.
	if err := origins.AddTrustedOrigin(config.PublicURL.String()); err != nil {
		return nil, err
	}
	return &Dashboard{
		Config:           config,
		cookies:          newCookieStore(config),
		frameCookies:     newFrameCookieStore(config),
		origins:          origins,
		proxies:          proxies,
		tokenBox:         secret.NewBox(config.Keys.FormTokens),
		brandStyles:      config.Brand.Stylesheet(),
		pages:            map[string]handler{},
		anonymousLimiter: request.NewLimiter(maxRequests, maxPublicFormSize),
		signedInLimiter:  request.NewLimiter(maxRequests, maxFormSize),
		responses:        request.NewResponseLimiter(renderSlots),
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
			e.POST(r.path, d.serve(public, d.withPublicForm(r.post)))
		default:
			e.POST(r.path, d.serve(r.needs, d.withSignedInForm(r.post)))
		}
	}
}

// serve wraps a handler in the checks that all pages share: origin, sign-in, permission and limits.
func (d *Dashboard) serve(needs access.Permission, handle handler) echo.HandlerFunc {
	return func(ec echo.Context) error {
		if d.origins.Check(ec.Request()) != nil {
			return problem.CrossOrigin.New()
		}
		c, err := d.newPageContext(ec)
		if err != nil {
			return err
		}
		isPost := ec.Request().Method == http.MethodPost
		switch {
		case needs == public:
			return admit(d.anonymousLimiter, c, handle)
		case !c.isSignedIn() && isPost:
			return d.handleSignedOutPost(c)
		case !c.isSignedIn():
			return d.sendToLogin(c)
		case !isPost && c.isForPageOfOtherWorkspace():
			return c.reloadPage()
		}
		if err := access.Check(c.actor, needs); err != nil {
			return d.forbid(c, err)
		}
		return admit(d.signedInLimiter, c, d.withPermit(d.withBanners(handle)))
	}
}

// withPermit is middleware that bounds the memory of the response.
func (d *Dashboard) withPermit(handle handler) handler {
	return func(c *pageContext) error {
		permit, err := d.responses.Acquire(c.ctx, c.Context)
		if err != nil {
			return err
		}
		defer permit.Release()
		c.permit = permit
		return handle(c)
	}
}

// admit reads and parses the request's form within a limiter, and calls handle.
func admit(limiter *request.Limiter, c *pageContext, handle handler) error {
	return limiter.Admit(c.ctx, c.Context, func(body []byte) error {
		form, err := parseForm(c.Request().Header.Get(echo.HeaderContentType), body)
		if err != nil {
			return problem.Unreadable.New()
		}
		if err := request.CheckValues(form); err != nil {
			return err
		}
		c.form = form
		return handle(c)
	})
}
