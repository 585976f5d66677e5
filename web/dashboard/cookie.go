package dashboard

import (
	"net/http"
	"strings"

	"github.com/gorilla/sessions"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// What the cookie holds. A cookie cannot be revoked, so the token in it counts
// only while the sign_ins table has it.
const (
	cookieName     = "arauto"
	cookieToken    = "token"
	cookieLanguage = "language"
	// cookieLastLanguage words the sign-in page, but changes no account.
	cookieLastLanguage = "last_language"
	cookieNext         = "next"
	cookieNotice       = "notice"
	cookieBadNotice    = "bad_notice"
)

func newCookieStore(config Config) *sessions.CookieStore {
	cookies := sessions.NewCookieStore(config.Key.Derive("cookie signature"), config.Key.Derive("cookie encryption"))
	cookies.Options = &sessions.Options{Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: config.PublicURL.Scheme == "https"}
	cookies.MaxAge(int(account.OwnerSignInLife.Seconds()))
	return cookies
}

func (d *Dashboard) openCookie(r *http.Request) *sessions.Session {
	cookie, _ := d.cookies.New(r, cookieName) // one that cannot be decoded is as good as none
	return cookie
}

func (v *visit) saveCookie() error { return v.cookie.Save(v.Request(), v.Response()) }

func (v *visit) cookieText(name string) string {
	text, _ := v.cookie.Values[name].(string)
	return text
}

func (v *visit) token() string { return v.cookieText(cookieToken) }

// chosenLanguage is what someone picked before signing in.
func (v *visit) chosenLanguage() (model.Language, bool) {
	language := model.Language(v.cookieText(cookieLanguage))
	return language, language != ""
}

func (v *visit) redirectWith(path string, notice views.Notice) error {
	const mostBytes = 1000 // a browser drops a cookie of over 4 KiB
	v.cookie.Values[cookieNotice] = strings.ToValidUTF8(notice.Text[:min(len(notice.Text), mostBytes)], "")
	v.cookie.Values[cookieBadNotice] = notice.Bad
	if err := v.saveCookie(); err != nil {
		return err
	}
	return v.redirect(path)
}

func (v *visit) takeNotice() error {
	text := v.cookieText(cookieNotice)
	if text == "" {
		return nil
	}
	v.frame.Notice = views.Notice{Text: text, Bad: v.cookie.Values[cookieBadNotice] == true}
	delete(v.cookie.Values, cookieNotice)
	return v.saveCookie()
}
