package model

import "strings"

// challengeHeaders are set by a firewall only on a response of its own. Headers that
// it adds to everything it passes on, such as Server or Cf-Ray, prove nothing.
var challengeHeaders = []struct{ firewall, name, value string }{
	{"SiteGround", "Sg-Captcha", "challenge"},
	{"AWS WAF", "X-Amzn-Waf-Action", "challenge"},
	{"AWS WAF", "X-Amzn-Waf-Action", "captcha"},
	{"Cloudflare", "Cf-Mitigated", "challenge"},
	{"Vercel", "X-Vercel-Mitigated", "challenge"},
}

// challengePages identifies each page by two strings, which must both be present. One is not enough: Imperva, for
// example, adds its script to an application's pages too.
var challengePages = []struct{ firewall, first, second string }{
	{"SiteGround", `http-equiv="refresh"`, "/.well-known/sgcaptcha/"},
	{"Imunify360", "<title>One moment, please...</title>", "your request is being verified"},
	{"Sucuri", "<title>You are being redirected...</title>", "sucuri_cloudproxy_js"},
	{"Imperva", "/_Incapsula_Resource?", "Incapsula incident ID"},
	{"Imperva", `<script src="/_Incapsula_Resource?`, `CONTENT="noindex,nofollow"`},
	{"Hostinger", "/hcdn-cgi/jschallenge", "Checking your browser"},
	{"testcookie (InfinityFree)", `document.cookie="__test="`, "slowAES.decrypt("},
	{"F5 BIG-IP", "<title>Request Rejected</title>", "The requested URL was rejected"},
}

// imunifyRefusal is what Imunify360 sends in place of its page to a client that seems to want JSON.
const imunifyRefusal = `"Access denied by Imunify360 bot-protection`

// ChallengingFirewall returns the firewall's name if the response is a challenge, or "". A challenge is what a firewall
// sends, instead of the application's response, to a client that it suspects is a bot. Several have a 2xx status, so
// the attempt succeeds although the event never reached the application.
//
// It runs for every successful attempt, and allocates nothing.
func (a Attempt) ChallengingFirewall() string {
	if firewall := firewallInHeaders(a.ResponseHeaders); firewall != "" {
		return firewall
	}
	if a.HasHTMLResponse() {
		return firewallInPage(a.ResponseBody)
	}
	if isImunifyRefusal(a.ResponseBody) {
		return "Imunify360"
	}
	return ""
}

// StoppedAtFirewall reports whether the attempt's 2xx response is a firewall's challenge and not the application's.
func (a Attempt) StoppedAtFirewall() bool { return a.Succeeded() && a.ChallengingFirewall() != "" }

func firewallInHeaders(lines string) string {
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(line, ":")
		for _, header := range challengeHeaders {
			isNamed := len(name) == len(header.name) && strings.EqualFold(name, header.name)
			if isNamed && strings.EqualFold(strings.TrimSpace(value), header.value) {
				return header.firewall
			}
		}
	}
	return ""
}

func firewallInPage(body string) string {
	for _, page := range challengePages {
		if strings.Contains(body, page.first) && strings.Contains(body, page.second) {
			return page.firewall
		}
	}
	return ""
}

// isImunifyRefusal reports whether the refusal is the body's first field. Later in the body, the same text comes from
// an application that echoes the event or quotes another server.
func isImunifyRefusal(body string) bool {
	for _, token := range [...]string{"{", `"message"`, ":", imunifyRefusal} {
		rest, found := strings.CutPrefix(strings.TrimSpace(body), token)
		if !found {
			return false
		}
		body = rest
	}
	return true
}
