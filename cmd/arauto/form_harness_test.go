package main

import (
	"io"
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

var sealInPage = regexp.MustCompile(`name="seal" value="([^"]+)"`)

// visitor is a browser that runs no script, and follows redirects.
type visitor struct {
	running
	client *http.Client
}

// page is where a request of a visitor ended.
type page struct {
	status     int
	path, html string
}

func (v visitor) read(response *http.Response, err error) page {
	v.t.Helper()
	must(v.t, err)
	defer response.Body.Close()
	html, err := io.ReadAll(response.Body)
	must(v.t, err)
	return page{status: response.StatusCode, path: response.Request.URL.Path, html: string(html)}
}

func (v visitor) open(path string) page {
	v.t.Helper()
	return v.read(v.client.Get(v.url + path))
}

func (v visitor) post(path string, form url.Values) page {
	v.t.Helper()
	return v.read(v.client.PostForm(v.url+path, form))
}

func (s running) visitor() visitor {
	jar, err := cookiejar.New(nil)
	must(s.t, err)
	return visitor{s, &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}}
}

// signInByForm opens the sign-in page and sends its form as a browser does, with the seal if the release has one.
func (s running) signInByForm(email string) visitor {
	s.t.Helper()
	v := s.visitor()
	form := url.Values{"email": {email}, "password": {ownerPassword}}
	if found := sealInPage.FindStringSubmatch(v.open("/login").html); found != nil {
		form.Set("seal", found[1])
	}
	if landed := v.post("/login", form); landed.path == "/login" {
		s.t.Fatalf("%s cannot sign in: %d", email, landed.status)
	}
	return v
}

var appSecretInPage = regexp.MustCompile(`otpauth://[^"]*secret=(\w+)`)

// enableTwoFactor returns the app's secret, or "" on a release that has no such page.
func (v visitor) enableTwoFactor() string {
	v.t.Helper()
	found := appSecretInPage.FindStringSubmatch(v.open(views.TwoFactorPath).html)
	if found == nil {
		return ""
	}
	answer := v.post(views.TwoFactorPath, url.Values{"code": {appCode(v.t, found[1], 0)}})
	deliverytest.Equal(v.t, "the answer to the first code", answer.status, http.StatusOK)
	return found[1]
}

// appCode returns what an authenticator app shows, or will after some steps of 30 s.
func appCode(t *testing.T, secret string, stepsAhead int) string {
	code, err := totp.GenerateCode(secret, time.Now().Add(time.Duration(stepsAhead)*30*time.Second))
	must(t, err)
	return code
}
