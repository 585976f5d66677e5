package dashboard

import (
	"net/http"

	"github.com/gorilla/sessions"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/views"
)

const cookieName = "arauto"

// The keys of the cookie's values.
const (
	// cookieToken is the sign-in's token. It is checked against the database, because a cookie cannot be revoked.
	cookieToken = "token"
	// cookieBrowser is a random id that outlasts sign-ins. Form tokens, stored responses and drafts are bound to it.
	cookieBrowser = "browser"
	// cookieWorkspace is the id of the workspace that was entered last.
	cookieWorkspace = "workspace"
	// cookiePortalOf is the id of that workspace if it was entered through a portal link.
	cookiePortalOf = "portal_of"
	// cookiePortalLanguage is the language that a portal visitor has switched to. It lasts for that sign-in.
	cookiePortalLanguage = "visit_language"
	// cookieLanguage is a language picked before signing in. It becomes the account's language.
	cookieLanguage = "language"
	// cookieLastLanguage is the language at the last sign-out. The sign-in page uses it, but no account adopts it.
	cookieLastLanguage = "last_language"
	// cookieCodeStep is the token of a sign-in that still awaits its two-factor code.
	cookieCodeStep = "code_step"
	// cookieAppSecret is the secret of an authenticator app that has not been confirmed yet.
	cookieAppSecret = "app_secret"
	// cookieNext is the page to go to after signing in.
	cookieNext = "next"
	// cookieNotice is a flash message for the next page, shown as a warning if cookieBadNotice is set.
	cookieNotice    = "notice"
	cookieBadNotice = "bad_notice"
)

// Browsers drop a cookie over 4 KiB, so the two variable-length values are limited.
const (
	maxNextBytes   = 500
	maxNoticeBytes = 1000
)

func newCookieStore(config Config) *sessions.CookieStore {
	cookies := sessions.NewCookieStore(config.Keys.CookieSignature[:], config.Keys.CookieEncryption[:])
	cookies.Options = &sessions.Options{
		Path:     "/",
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   config.PublicURL.Scheme == "https",
	}
	// The cookie outlives a sign-in, so that the browser is still recognized if the sign-in expires with a form open.
	cookies.MaxAge(int((account.SignInTTL + formTokenTTL).Seconds()))
	return cookies
}

func (c *pageContext) saveCookie() error {
	if c.browserID() == "" {
		c.cookie.Values[cookieBrowser] = ident.Token()
	}
	return c.cookie.Save(c.Request(), c.Response())
}

// resetCookie clears everything but the browser's id.
func (c *pageContext) resetCookie() {
	browser := c.browserID()
	clear(c.cookie.Values)
	c.cookie.Values[cookieBrowser] = browser
}

func (c *pageContext) cookieText(name string) string {
	value, _ := c.cookie.Values[name].(string)
	return value
}

func (c *pageContext) signInToken() string { return c.cookieText(cookieToken) }

func (c *pageContext) browserID() string { return c.cookieText(cookieBrowser) }

// setNotice puts a flash message for the next page into the cookie. The caller saves the cookie.
func (c *pageContext) setNotice(notice views.Notice) {
	c.recorded.Notice = notice
	c.cookie.Values[cookieNotice] = input.Truncate(notice.Text, maxNoticeBytes)
	c.cookie.Values[cookieBadNotice] = notice.Bad
}

func (c *pageContext) redirectWith(path string, notice views.Notice) error {
	c.setNotice(notice)
	if err := c.saveCookie(); err != nil {
		return err
	}
	return c.redirect(path)
}

func (c *pageContext) takeNotice() error {
	notice := c.cookieText(cookieNotice)
	if notice == "" {
		return nil
	}
	c.frame.Notice = views.Notice{Text: notice, Bad: c.cookie.Values[cookieBadNotice] == true}
	delete(c.cookie.Values, cookieNotice)
	return c.saveCookie()
}
