package dashboard

import (
	"cmp"
	"net/http"

	"github.com/gorilla/sessions"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const cookieName = "arauto"

// What the cookie holds.
const (
	// cookieToken counts only while the database has its sign-in, since a cookie itself cannot be revoked.
	cookieToken = "token"
	// cookieLanguage was picked before signing in, and becomes the account's.
	cookieLanguage = "language"
	// cookieLastLanguage is that of whoever signed out last. It words the sign-in page, but changes no account.
	cookieLastLanguage = "last_language"
	// cookieNext is the page to go to after signing in.
	cookieNext = "next"
	// cookieNotice is for the next page to show, as a warning if cookieBadNotice is set.
	cookieNotice    = "notice"
	cookieBadNotice = "bad_notice"
)

// A browser drops a cookie of over 4 KiB, so the two values of free length are limited.
const (
	maxNextBytes   = 500
	maxNoticeBytes = 1000
)

func newCookieStore(config Config) *sessions.CookieStore {
	cookies := sessions.NewCookieStore(config.Key.Derive("cookie signature"), config.Key.Derive("cookie encryption"))
	cookies.Options = &sessions.Options{
		Path:     "/",
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode,
		Secure:   config.PublicURL.Scheme == "https",
	}
	cookies.MaxAge(int(account.OwnerSignInLife.Seconds()))
	return cookies
}

func (d *Dashboard) openCookie(r *http.Request) *sessions.Session {
	cookie, _ := d.cookies.New(r, cookieName) // One that cannot be decoded is as good as none.
	return cookie
}

func (v *visit) saveCookie() error { return v.cookie.Save(v.Request(), v.Response()) }

func (v *visit) cookieText(name string) string {
	value, _ := v.cookie.Values[name].(string)
	return value
}

func (v *visit) token() string { return v.cookieText(cookieToken) }

// chosenLanguage is what someone picked before signing in.
func (v *visit) chosenLanguage() (model.Language, bool) {
	language := model.Language(v.cookieText(cookieLanguage))
	return language, language != ""
}

// signedOutLanguage is the language of pages for someone who is not signed in.
func (v *visit) signedOutLanguage() model.Language {
	remembered := cmp.Or(v.cookieText(cookieLanguage), v.cookieText(cookieLastLanguage))
	return cmp.Or(model.Language(remembered), model.Portuguese)
}

func (v *visit) redirectWith(path string, notice views.Notice) error {
	v.cookie.Values[cookieNotice] = input.Clip(notice.Text, maxNoticeBytes)
	v.cookie.Values[cookieBadNotice] = notice.Bad
	if err := v.saveCookie(); err != nil {
		return err
	}
	return v.redirect(path)
}

func (v *visit) takeNotice() error {
	notice := v.cookieText(cookieNotice)
	if notice == "" {
		return nil
	}
	v.frame.Notice = views.Notice{Text: notice, Bad: v.cookie.Values[cookieBadNotice] == true}
	delete(v.cookie.Values, cookieNotice)
	return v.saveCookie()
}
