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

// WriteError responds with err as a page or, for an htmx action, as a notice on the current page.
func (d *Dashboard) WriteError(ec echo.Context, err error) error {
	// If storage is down, ignore the error and render the page as for a signed-out visitor.
	c, _ := d.newPageContext(ec)
	if c.frame.IsFramed {
		d.allowFraming(c)
	}
	status, problems := request.MapError(ec, err)
	return c.showError(status, text.Problem(c.ctx, problems[0]))
}

func (c *pageContext) showError(status int, message string) error {
	isActionInPage := c.isHTMX() && c.Request().Method == http.MethodPost
	if isActionInPage && status < http.StatusInternalServerError {
		return c.redirectWith(c.referrerOr(views.HomePath), views.Notice{Text: message, Bad: true})
	}
	return c.render(status, views.ErrorPage(message))
}

func (c *pageContext) render(status int, page templ.Component) error {
	// A page's automatic refresh must not consume the notice that an action is about to show.
	isRefresh := c.Request().Header.Get("HX-Source") == "div#live"
	if !isRefresh {
		if err := c.takeNotice(); err != nil {
			return err
		}
	}
	// A cross-site POST comes without the cookie. Setting a new one would overwrite the real one.
	if c.browserID() == "" && c.Request().Method == http.MethodGet && status == http.StatusOK {
		if err := c.saveCookie(); err != nil {
			return err
		}
	}
	c.frame.FormTokens = c.newFormTokenIssuer()
	html, err := views.Render(c.ctx, page)
	if err != nil {
		return err
	}
	if err := c.permit.Reserve(cap(html)); err != nil {
		return err
	}
	c.recorded = recordedResponse{Status: status, Page: html}
	return c.HTMLBlob(status, html)
}

func (c *pageContext) show(page templ.Component) error { return c.render(http.StatusOK, page) }

// formPage is a page with a form, which can be shown empty, filled in or with problems.
type formPage func(views.Form) templ.Component

// showFormErrors renders a refused form with what was typed and what was wrong. An error that no input can fix is
// returned, for the error page.
func (c *pageContext) showFormErrors(err error, page formPage) error {
	status, problems := request.MapError(c, err)
	if status == http.StatusNotFound || status == http.StatusInternalServerError {
		return err
	}
	c.refusal = err
	return c.render(status, page(views.Form{Values: c.form, Shown: c.shown, Problems: problems}))
}

// redirect goes to a page of the request's workspace, unless path names another.
func (c *pageContext) redirect(path string) error {
	path = c.frame.Address(path)
	c.recorded.Status = http.StatusSeeOther
	c.recorded.Location = path
	return c.Redirect(http.StatusSeeOther, path)
}

// done ends a successful action: it redirects to path, where the notice is shown.
func (c *pageContext) done(path string, notice text.Phrase) error {
	return c.redirectWith(path, views.Notice{Text: notice.In(c.ctx)})
}

// referrerOr returns the local page that the visitor came from, with its query, or else fallback.
func (c *pageContext) referrerOr(fallback string) string {
	from, err := url.Parse(c.Request().Referer())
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

// canonicalURL is the requested page's URL, spelled the same however the workspace was named.
func (c *pageContext) canonicalURL() string { return c.frame.Address(c.frame.URL.RequestURI()) }

// currentPage is the page that the visitor is on, or is asking for.
func (c *pageContext) currentPage() string {
	switch {
	case c.formToken != nil && c.formToken.Page != "":
		return c.formToken.Page
	case c.Request().Method == http.MethodPost:
		return c.referrerOr(views.HomePath)
	}
	return c.Request().URL.RequestURI()
}

// sendToLogin redirects to the sign-in. It remembers the current page, such as an alert's link, to return to it.
func (d *Dashboard) sendToLogin(c *pageContext) error {
	if wanted := c.currentPage(); len(wanted) < maxNextBytes {
		c.cookie.Values[cookieNext] = wanted
	}
	if err := c.saveCookie(); err != nil {
		return err
	}
	if c.isHTMX() {
		// htmx would follow a redirect, and put the sign-in page inside the current one.
		c.Response().Header().Set("HX-Redirect", d.signInURL(c))
		return c.NoContent(http.StatusUnauthorized)
	}
	return c.redirect(d.signInURL(c))
}

// reloadPage makes htmx reload the whole page.
func (c *pageContext) reloadPage() error {
	c.Response().Header().Set("HX-Refresh", "true")
	return c.NoContent(http.StatusNoContent)
}
