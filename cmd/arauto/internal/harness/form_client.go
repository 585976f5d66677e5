package harness

import (
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

var formTokenInPage = regexp.MustCompile(`name="seal" value="([^"]+)"`)

// FormClient is a browser that runs no script, and follows redirects.
type FormClient struct {
	Server
	HTTP *http.Client
}

// Page is the response to a FormClient's request, after redirects.
type Page struct {
	Status     int
	Path, HTML string
}

func (c FormClient) read(response *http.Response, err error) Page {
	c.T.Helper()
	Must(c.T, err)
	defer response.Body.Close()
	html, err := io.ReadAll(response.Body)
	Must(c.T, err)
	return Page{Status: response.StatusCode, Path: response.Request.URL.Path, HTML: string(html)}
}

func (c FormClient) Get(path string) Page {
	c.T.Helper()
	return c.read(c.HTTP.Get(c.URL + path))
}

// Post gets the page at path, and posts form to it with the token of the page's last form. Any of the page's tokens
// will do, and old releases have none. A path that takes only POST gives an error page, whose language switch has a
// token.
func (c FormClient) Post(path string, form url.Values) Page {
	c.T.Helper()
	values := url.Values{}
	maps.Copy(values, form)
	for _, found := range formTokenInPage.FindAllStringSubmatch(c.Get(path).HTML, -1) {
		values.Set("seal", found[1])
	}
	return c.read(c.HTTP.PostForm(c.URL+path, values))
}

func (s Server) FormClient() FormClient {
	jar, err := cookiejar.New(nil)
	Must(s.T, err)
	return FormClient{s, &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}}
}

// SignInByForm opens the sign-in page and sends its form.
func (s Server) SignInByForm(email string) FormClient {
	s.T.Helper()
	c := s.FormClient()
	form := url.Values{"email": {email}, "password": {OwnerPassword}}
	if landed := c.Post("/login", form); landed.Path == "/login" {
		s.T.Fatalf("%s cannot sign in: %d", email, landed.Status)
	}
	return c
}

var appSecretInPage = regexp.MustCompile(`otpauth://[^"]*secret=(\w+)`)

// EnableTwoFactor turns two-factor sign-in on, and returns the TOTP secret. It returns "" on a release without that
// feature.
func (c FormClient) EnableTwoFactor() string {
	c.T.Helper()
	found := appSecretInPage.FindStringSubmatch(c.Get(views.TwoFactorPath).HTML)
	if found == nil {
		return ""
	}
	answer := c.Post(views.TwoFactorPath, url.Values{"code": {TOTPCode(c.T, found[1], 0)}})
	deliverytest.Equal(c.T, "the answer to the first code", answer.Status, http.StatusOK)
	return found[1]
}

// TOTPCode returns the code that an authenticator app shows stepsAhead periods of 30 s from now.
func TOTPCode(t *testing.T, secret string, stepsAhead int) string {
	code, err := totp.GenerateCode(secret, time.Now().Add(time.Duration(stepsAhead)*30*time.Second))
	Must(t, err)
	return code
}
