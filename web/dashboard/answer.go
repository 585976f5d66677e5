package dashboard

import (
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
	if v.frame.IsFramed {
		d.allowFraming(v)
	}
	status, problems := request.Refuse(c, err)
	return v.refuse(status, text.Problem(v.ctx, problems[0]))
}

func (v *visit) refuse(status int, message string) error {
	isActionInPage := v.byHTMX() && v.Request().Method == http.MethodPost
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
	// A POST from another site comes without the cookie, and must not be given one in its place.
	if v.browser() == "" && v.Request().Method == http.MethodGet && status == http.StatusOK {
		if err := v.saveCookie(); err != nil {
			return err
		}
	}
	v.frame.Sealer = v.newSealer()
	html, err := views.Render(v.ctx, page)
	if err != nil {
		return err
	}
	if err := v.permit.Reserve(cap(html)); err != nil {
		return err
	}
	v.answer = answer{Status: status, Page: html}
	return v.HTMLBlob(status, html)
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
	v.refusal = err
	return v.render(status, page(views.Form{Values: v.form, Shown: v.shown, Problems: problems}))
}

// redirect leads to a page of the visit's workspace, unless path names another.
func (v *visit) redirect(path string) error {
	path = v.frame.Address(path)
	v.answer.Status = http.StatusSeeOther
	v.answer.Location = path
	return v.Redirect(http.StatusSeeOther, path)
}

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

// ownAddress is the address of the page that answers the visit, in one spelling however the workspace was named.
func (v *visit) ownAddress() string { return v.frame.Address(v.frame.URL.RequestURI()) }

// pageInUse is the page that the visitor is on, or is asking for.
func (v *visit) pageInUse() string {
	switch {
	case v.seal != nil && v.seal.Page != "":
		return v.seal.Page
	case v.Request().Method == http.MethodPost:
		return v.back(views.HomePath)
	}
	return v.Request().URL.RequestURI()
}

// sendToLogin remembers the visitor's place, so that signing in leads back to it, or on to the link in an alert.
func (d *Dashboard) sendToLogin(v *visit) error {
	if wanted := v.pageInUse(); len(wanted) < maxNextBytes {
		v.cookie.Values[cookieNext] = wanted
	}
	if err := v.saveCookie(); err != nil {
		return err
	}
	if v.byHTMX() {
		// htmx would follow a redirect, and put the sign-in page inside the one on show.
		v.Response().Header().Set("HX-Redirect", d.wayBackIn(v))
		return v.NoContent(http.StatusUnauthorized)
	}
	return v.redirect(d.wayBackIn(v))
}

// reloadPage has htmx load the page on show anew, and whole.
func (v *visit) reloadPage() error {
	v.Response().Header().Set("HX-Refresh", "true")
	return v.NoContent(http.StatusNoContent)
}
