package dashboard

import (
	"net/http"
	"strings"

	"github.com/gorilla/sessions"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Inside another site a browser sends only a cookie that is SameSite=None, Secure and Partitioned. So a framed
// portal has a cookie of its own, which never holds a person's sign-in. A page under a password is therefore never
// in a frame, and someone who is signed in with one can use an embedded portal in the next tab.

const frameCookieName = "arauto_portal"

// policyOfPages is every page's Content-Security-Policy, up to the list of who may frame it.
const policyOfPages = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "

func newFrameCookieStore(config Config) *sessions.CookieStore {
	cookies := newCookieStore(config)
	cookies.Options.SameSite = http.SameSiteNoneMode
	cookies.Options.Secure = true
	cookies.Options.Partitioned = true
	return cookies
}

func (d *Dashboard) canBeEmbedded() bool { return len(d.Portal.FrameAncestors) > 0 }

// isFramed goes by the browser's word for a page, and by the script's for what htmx asks.
func (d *Dashboard) isFramed(r *http.Request) bool {
	destination := r.Header.Get("Sec-Fetch-Dest")
	isFramed := destination == "iframe" || destination == "frame" || r.Header.Get("Arauto-Framed") != ""
	return d.canBeEmbedded() && isFramed
}

// openCookie returns the cookie that a request goes by. One that cannot be decoded is as good as none.
func (d *Dashboard) openCookie(r *http.Request) *sessions.Session {
	usual := d.openUsualCookie(r)
	if !d.canBeEmbedded() {
		return usual
	}
	ofFrame, _ := d.frameCookies.New(r, frameCookieName)
	// An old browser does not say whether a link is being opened in a frame.
	mayEnterFrame := r.Header.Get("Sec-Fetch-Dest") == "" &&
		strings.HasPrefix(r.URL.Path, account.LinkPaths[model.SignInLink])
	switch {
	case d.isFramed(r):
		return ofFrame
	case usual.Values[cookieToken] != nil || usual.Values[cookieCodeStep] != nil:
		return usual
	case ofFrame.Values[cookieToken] != nil || mayEnterFrame:
		return ofFrame
	}
	return usual
}

func (d *Dashboard) openUsualCookie(r *http.Request) *sessions.Session {
	cookie, _ := d.cookies.New(r, cookieName)
	return cookie
}

func (v *visit) usesFrameCookie() bool { return v.cookie.Name() == frameCookieName }

// leaveFrameCookie comes before a person's sign-in is put into the visit's cookie.
func (d *Dashboard) leaveFrameCookie(v *visit) {
	if v.usesFrameCookie() {
		v.cookie = d.openUsualCookie(v.Request())
		// The portal's sign-in is that of the other cookie, and goes on.
		v.frame.Visitor = nil
	}
}

// allowFraming is for a page of the portal, or of the way into it.
func (d *Dashboard) allowFraming(v *visit) {
	if d.canBeEmbedded() {
		v.Response().Header().Set("Content-Security-Policy", policyOfPages+strings.Join(d.Portal.FrameAncestors, " "))
	}
}
