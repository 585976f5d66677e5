package dashboard

import (
	"net/http"
	"strings"

	"github.com/gorilla/sessions"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Inside another site a browser sends only a cookie that is SameSite=None, Secure and Partitioned. So a framed portal
// has a cookie of its own, which never holds a person's sign-in. A page reached with a password is therefore never
// framed, and someone who is signed in with a password can use an embedded portal in the next tab.

const frameCookieName = "arauto_portal"

// cspPrefix is every page's Content-Security-Policy, without the value of its last directive, frame-ancestors.
const cspPrefix = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "

func newFrameCookieStore(config Config) *sessions.CookieStore {
	cookies := newCookieStore(config)
	cookies.Options.SameSite = http.SameSiteNoneMode
	cookies.Options.Secure = true
	cookies.Options.Partitioned = true
	return cookies
}

func (d *Dashboard) canBeEmbedded() bool { return len(d.Portal.FrameAncestors) > 0 }

// isFramed reports whether r comes from an embedded portal. For htmx requests, in_place.js sets Arauto-Framed.
func (d *Dashboard) isFramed(r *http.Request) bool {
	destination := r.Header.Get("Sec-Fetch-Dest")
	isFramed := destination == "iframe" || destination == "frame" || r.Header.Get("Arauto-Framed") != ""
	return d.canBeEmbedded() && isFramed
}

// openCookie picks the main cookie or the frame's. A cookie that cannot be decoded counts as empty.
func (d *Dashboard) openCookie(r *http.Request) *sessions.Session {
	mainCookie := d.openMainCookie(r)
	if !d.canBeEmbedded() {
		return mainCookie
	}
	framed, _ := d.frameCookies.New(r, frameCookieName)
	// An old browser does not say whether a link is being opened in a frame.
	mayEnterFrame := r.Header.Get("Sec-Fetch-Dest") == "" &&
		strings.HasPrefix(r.URL.Path, account.LinkPaths[model.SignInLink])
	switch {
	case d.isFramed(r):
		return framed
	case mainCookie.Values[cookieToken] != nil || mainCookie.Values[cookieCodeStep] != nil:
		return mainCookie
	case framed.Values[cookieToken] != nil || mayEnterFrame:
		return framed
	}
	return mainCookie
}

func (d *Dashboard) openMainCookie(r *http.Request) *sessions.Session {
	cookie, _ := d.cookies.New(r, cookieName)
	return cookie
}

func (c *pageContext) usesFrameCookie() bool { return c.cookie.Name() == frameCookieName }

// switchToMainCookie must be called before storing a person's sign-in, which the frame's cookie must never hold.
func (d *Dashboard) switchToMainCookie(c *pageContext) {
	if c.usesFrameCookie() {
		c.cookie = d.openMainCookie(c.Request())
		// The portal's sign-in stays in the frame's cookie, and must not be revoked.
		c.frame.Visitor = nil
	}
}

// allowFraming lets the platform embed the response. It is only for the portal and the pages that lead into it.
func (d *Dashboard) allowFraming(c *pageContext) {
	if d.canBeEmbedded() {
		c.Response().Header().Set("Content-Security-Policy", cspPrefix+strings.Join(d.Portal.FrameAncestors, " "))
	}
}
