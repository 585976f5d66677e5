// Package dashboard serves the owner's HTML pages. Its handlers all read alike:
// parse, call an operation, then render again or redirect.
package dashboard

import (
	"net/http"
	"net/url"
	"time"

	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/alert"
	"github.com/arauto-webhooks/arauto/delivery/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/mail"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

// Config is what the dashboard is made from.
type Config struct {
	Service   *delivery.Service
	Accounts  *account.Service
	Key       secret.Key
	PublicURL *url.URL
	Schedule  dispatch.Schedule
	Timeout   time.Duration
	Alerts    alert.Policy
	// Mail is nil when no mail server is set.
	Mail *mail.Queue
}

// Dashboard is the set of pages.
type Dashboard struct {
	Config
	cookies *sessions.CookieStore
	origins *http.CrossOriginProtection
	// Strangers have a gate of their own, so a flood of them leaves owners alone.
	publicGate, ownerGate *request.Gate
}

// New returns the dashboard.
func New(config Config) (*Dashboard, error) {
	d := &Dashboard{
		Config: config, cookies: newCookieStore(config), origins: http.NewCrossOriginProtection(),
		// A form encodes each byte of an object's JSON in up to three.
		publicGate: request.NewGate(256, 16<<10), ownerGate: request.NewGate(256, 4*jsondoc.MaxBytes),
	}
	// Behind a proxy that rewrites Host, only the public URL says what our origin is.
	return d, d.origins.AddTrustedOrigin(config.PublicURL.String())
}

type handler func(*visit) error

// route is an address with its handler for GET, for POST, or both.
type route struct {
	path      string
	get, post handler
}

func (d *Dashboard) publicRoutes() []route {
	return []route{
		{"/", d.home, nil},
		{views.LoginPath, d.loginForm, d.login},
		{"/logout", nil, d.logout},
		{"/language", nil, d.switchLanguage},
		{account.LinkPaths[model.SetupLink] + ":token", d.setupForm, d.setup},
		{account.LinkPaths[model.SignInLink] + ":token", d.enterForm, d.enter},
		{views.ForgotPath, d.forgotForm, d.forgot},
		{account.LinkPaths[model.ResetLink] + ":token", d.resetForm, d.reset},
	}
}

func (d *Dashboard) ownerRoutes() []route {
	destination, deliveryPath, object := views.DestinationPath(":id"), views.DeliveryPath(":id"), views.ObjectsPath+"/:kind/:id"
	return []route{
		{"/settings", d.home, nil},
		{views.AccountPath, d.account, d.savePreferences},
		{views.AccountPath + "/password", d.account, d.changePassword},

		{views.HomePath, d.destinations, nil},
		{views.DestinationsPath, d.home, nil},
		{views.DestinationsPath + "/new", d.newDestinationForm, d.createDestination},
		{destination, d.destination, nil},
		{destination + "/edit", d.editDestinationForm, d.editDestination},
		{destination + "/test", d.testForm, d.sendTest},
		{destination + "/pause", nil, d.pause},
		{destination + "/resume", d.resumeForm, d.resume},
		{destination + "/delete", d.confirmDelete, d.deleteDestination},
		{destination + "/secret", d.secret, nil},
		{destination + "/rotate", d.confirm(views.ConfirmRotate), d.secretAction(d.Service.RotateSecret, text.SecretRotated)},
		{destination + "/prepare-secret", nil, d.secretAction(d.Service.PrepareSecret, text.SecretPrepared)},
		{destination + "/activate-secret", d.confirm(views.ConfirmActivate), d.secretAction(d.Service.ActivateSecret, text.SecretActivated)},
		{destination + "/discard-secret", nil, d.secretAction(d.Service.DiscardSecret, text.SecretDiscarded)},
		{destination + "/activity", d.activity, nil},
		{destination + "/recover", d.recoverForm, d.startRecovery},
		{destination + "/recoveries/:recovery/cancel", nil, d.cancelRecovery},

		{views.DeliveriesPath, d.deliveries, d.resendSelected},
		{deliveryPath, d.delivery, nil},
		{deliveryPath + "/resend", nil, d.resend},
		{deliveryPath + "/curl", d.curl, nil},

		{views.EventsPath, d.events, nil},
		{views.EventPath(":id"), d.event, nil},
		{views.EventPath(":id") + "/send", nil, d.sendEvent},
		{views.SearchPath, d.search, nil},

		{views.ObjectsPath, d.objects, nil},
		{views.ObjectsPath + "/new", ownersOnly(d.newObjectForm), ownersOnly(d.saveObject)},
		{object, d.object, nil},
		{object + "/edit", ownersOnly(d.editObjectForm), ownersOnly(d.saveObject)},
		{object + "/delete", ownersOnly(d.confirmDeleteObject), ownersOnly(d.deleteObject)},

		{views.GuidePath, d.guide, nil},

		{views.KeysPath, d.keys, d.createKey},
		{views.KeysPath + "/:id/revoke", d.confirmRevoke, d.revokeKey},
	}
}

// Mount adds the pages to e.
func (d *Dashboard) Mount(e *echo.Echo) {
	add := func(routes []route, needsSignIn bool) {
		for _, r := range routes {
			if r.get != nil {
				e.Match([]string{http.MethodGet, http.MethodHead}, r.path, d.serve(r.get, needsSignIn))
			}
			if r.post != nil {
				e.POST(r.path, d.serve(r.post, needsSignIn))
			}
		}
	}
	add(d.publicRoutes(), false)
	add(d.ownerRoutes(), true)
}
