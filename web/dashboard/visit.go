package dashboard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// visit is one request for a page.
type visit struct {
	echo.Context
	// ctx carries frame, for the views.
	ctx    context.Context
	frame  *views.Frame
	cookie *sessions.Session
	// by is zero when signed out.
	by   model.Actor
	form url.Values
}

// begin finds out who is visiting. Its visit is usable even with an error.
func (d *Dashboard) begin(c echo.Context) (*visit, error) {
	header := c.Response().Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	r := c.Request()
	v := &visit{Context: c, cookie: d.openCookie(r), frame: &views.Frame{
		Locale: text.Locale{Zone: time.UTC, Now: d.Service.Clock.Now()}, URL: r.URL, PublicURL: d.PublicURL.String(),
		Waits: d.Schedule, SendsMail: d.Mail != nil,
	}}
	v.ctx = views.WithFrame(r.Context(), v.frame)
	v.frame.Language = model.Language(cmp.Or(v.cookieText(cookieLanguage), v.cookieText(cookieLastLanguage), string(model.Portuguese)))
	if v.token() == "" {
		return v, nil
	}
	visitor, err := d.Accounts.Visitor(v.ctx, v.token())
	if errors.Is(err, model.ErrNotFound) {
		return v, nil
	}
	if err != nil {
		return v, err
	}
	v.frame.Visitor, v.frame.Language, v.frame.Zone = &visitor, visitor.Language(), visitor.Workspace.Location()
	v.by = visitor.Actor()
	return v, nil
}

func (d *Dashboard) serve(handle handler, needsSignIn bool) echo.HandlerFunc {
	gate := d.publicGate
	if needsSignIn {
		gate = d.ownerGate
	}
	return func(c echo.Context) error {
		if d.origins.Check(c.Request()) != nil {
			return problem.CrossOrigin.New()
		}
		v, err := d.begin(c)
		if err != nil {
			return err
		}
		if needsSignIn && v.frame.Visitor == nil {
			return v.sendToLogin()
		}
		return gate.Admit(c, func(body []byte) error {
			if needsSignIn && c.Request().Method == http.MethodGet {
				if err := d.loadBanners(v); err != nil {
					return err
				}
			}
			if v.form, err = url.ParseQuery(string(body)); err != nil {
				return problem.Unreadable.New()
			}
			if err := request.CheckValues(v.form); err != nil {
				return err
			}
			return handle(v)
		})
	}
}

// Refuse answers with err as a page, or, for an action inside a page, as a notice on it.
func (d *Dashboard) Refuse(c echo.Context, err error) error {
	v, _ := d.begin(c) // with storage down, the page is shown as if signed out
	status, problems := request.Refuse(c, err)
	message := text.Problem(v.ctx, problems[0])
	if v.byHTMX() && c.Request().Method == http.MethodPost && status < http.StatusInternalServerError {
		return v.redirectWith(v.back(views.HomePath), views.Notice{Text: message, Bad: true})
	}
	return v.render(status, views.ErrorPage(message))
}

func (v *visit) id() string { return request.Param(v, "id") }

func (v *visit) client() account.Client { return account.Client(v.RealIP()) }

func (v *visit) byHTMX() bool { return v.Request().Header.Get("HX-Request") == "true" }

func (v *visit) render(status int, page templ.Component) error {
	// A page's own refresh must not take the notice that an action is about to show.
	if v.Request().Header.Get("HX-Source") != "div#live" {
		if err := v.takeNotice(); err != nil {
			return err
		}
	}
	var html bytes.Buffer
	if err := page.Render(v.ctx, &html); err != nil {
		return err
	}
	return v.HTMLBlob(status, html.Bytes())
}

func (v *visit) show(page templ.Component) error { return v.render(http.StatusOK, page) }

// showAgain renders a refused form with what was typed and what was wrong.
func (v *visit) showAgain(err error, page func(views.Form) templ.Component) error {
	status, problems := request.Refuse(v, err)
	if status == http.StatusNotFound || status == http.StatusInternalServerError {
		return err
	}
	return v.render(status, page(views.Form{Values: v.form, Problems: problems}))
}

func (v *visit) redirect(path string) error { return v.Redirect(http.StatusSeeOther, path) }

// done ends an action: it goes to path and says what happened.
func (v *visit) done(path string, notice text.Phrase) error {
	return v.redirectWith(path, views.Notice{Text: notice.In(v.ctx)})
}

// back is the page that the visitor came from, filters included.
func (v *visit) back(fallback string) string {
	from, err := url.Parse(v.Request().Referer())
	if err != nil || !isLocalPath(from.RequestURI()) || from.Path == "" {
		return fallback
	}
	return from.RequestURI()
}

// isLocalPath reports whether a redirect to path stays on this site.
func isLocalPath(path string) bool {
	parsed, err := url.Parse(path)
	return err == nil && parsed.Host == "" && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") && !strings.Contains(path, `\`)
}

func (v *visit) sendToLogin() error {
	r := v.Request()
	if v.byHTMX() {
		v.Response().Header().Set("HX-Redirect", views.LoginPath)
		return v.NoContent(http.StatusUnauthorized)
	}
	// Someone who follows a link in an alert gets there after signing in.
	if r.Method == http.MethodGet && len(r.URL.RequestURI()) < 500 {
		v.cookie.Values[cookieNext] = r.URL.RequestURI()
		if err := v.saveCookie(); err != nil {
			return err
		}
	}
	return v.redirect(views.LoginPath)
}
