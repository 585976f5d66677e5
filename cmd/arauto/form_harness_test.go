package main

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
)

var sealInPage = regexp.MustCompile(`name="seal" value="([^"]+)"`)

// signInByForm opens the sign-in page and sends its form as a browser does, with the seal if the release has one.
func (s running) signInByForm() *http.Client {
	s.t.Helper()
	jar, err := cookiejar.New(nil)
	must(s.t, err)
	browser := &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
	opened, err := browser.Get(s.url + "/login")
	must(s.t, err)
	defer opened.Body.Close()
	page, err := io.ReadAll(opened.Body)
	must(s.t, err)

	form := url.Values{"email": {ownerEmail}, "password": {ownerPassword}}
	if found := sealInPage.FindSubmatch(page); found != nil {
		form.Set("seal", string(found[1]))
	}
	landed, err := browser.PostForm(s.url+"/login", form)
	must(s.t, err)
	defer landed.Body.Close()
	if landed.Request.URL.Path == "/login" {
		s.t.Fatalf("the owner cannot sign in: %s", landed.Status)
	}
	return browser
}
