package dashboard

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/text"
	"github.com/arauto-webhooks/arauto/web/request"
)

// Refuse answers with err as a page or, for an action inside a page, as a notice on that page.
func (d *Dashboard) Refuse(c echo.Context, err error) error {
	// With storage down, the page is shown as it is to someone who is not signed in.
	v, _ := d.beginVisit(c)
	status, problems := request.Refuse(c, err)
	message := text.Problem(v.ctx, problems[0])
	isActionInPage := v.byHTMX() && c.Request().Method == http.MethodPost
	if isActionInPage && status < http.StatusInternalServerError {
		return v.redirectWith(v.back(views.HomePath), views.Notice{Text: message, Bad: true})
	}
	return v.render(status, views.ErrorPage(message))
}

func (v *visit) render(status int, page templ.Component) error {
	// A page's own refresh must not take the notice that an action is about to show.
	isRefresh := v.Request().Header.Get("HX-Source") == "div#live"
	if !isRefresh {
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

// formPage is a page with a form, which can be shown empty, filled in or with problems.
type formPage func(views.Form) templ.Component

// showAgain renders a refused form with what was typed and what was wrong. An error
// that no typing can mend goes on to the error page.
func (v *visit) showAgain(err error, page formPage) error {
	status, problems := request.Refuse(v, err)
	if status == http.StatusNotFound || status == http.StatusInternalServerError {
		return err
	}
	return v.render(status, page(views.Form{Values: v.form, Problems: problems}))
}

func (v *visit) redirect(path string) error { return v.Redirect(http.StatusSeeOther, path) }

// done ends an action: it goes to path and says there what happened.
func (v *visit) done(path string, notice text.Phrase) error {
	return v.redirectWith(path, views.Notice{Text: notice.In(v.ctx)})
}

// back is the page that the visitor came from, filters included.
func (v *visit) back(fallback string) string {
	from, err := url.Parse(v.Request().Referer())
	if err != nil || from.Path == "" || !isLocalPath(from.RequestURI()) {
		return fallback
	}
	return from.RequestURI()
}

// isLocalPath reports whether a redirect to path stays on this site. Browsers read
// "//host" as another site, and a backslash as a slash.
func isLocalPath(path string) bool {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return false
	}
	parsed, err := url.Parse(path)
	return err == nil && parsed.Host == ""
}

func (v *visit) sendToLogin() error {
	if v.byHTMX() {
		// htmx would follow a redirect, and put the sign-in page inside the one on show.
		v.Response().Header().Set("HX-Redirect", views.SignInPath)
		return v.NoContent(http.StatusUnauthorized)
	}
	// Someone who follows a link in an alert gets there after signing in.
	wanted := v.Request().URL.RequestURI()
	if v.Request().Method == http.MethodGet && len(wanted) < maxNextBytes {
		v.cookie.Values[cookieNext] = wanted
		if err := v.saveCookie(); err != nil {
			return err
		}
	}
	return v.redirect(views.SignInPath)
}
