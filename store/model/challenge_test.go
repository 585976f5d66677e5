package model_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
)

func TestAChallengeNamesItsFirewallOnAnyStatus(t *testing.T) {
	for _, c := range []struct{ firewall, headers, body string }{
		{"SiteGround", "Server: nginx\nSg-Captcha: challenge\n", ""},
		{"SiteGround", "SG-Captcha: Challenge", ""},
		{"SiteGround", "", `<html><meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F"></html>`},
		{"AWS WAF", "X-Amzn-Waf-Action: challenge\n", ""},
		{"AWS WAF", "X-Amzn-Waf-Action: captcha\n", ""},
		{"Cloudflare", "Cf-Mitigated: challenge\nServer: cloudflare\n", ""},
		{"Vercel", "X-Vercel-Mitigated: challenge\n", ""},
		{"Imunify360", "", "\n<title>One moment, please...</title>Please wait while your request is being verified..."},
		{"Imunify360", "", "{\n  \"message\": \"Access denied by Imunify360 bot-protection. IPs used for\"}"},
		{"Sucuri", "", "<html><title>You are being redirected...</title><script>var sucuri_cloudproxy_js=''"},
		{"Imperva", "", `<iframe src="/_Incapsula_Resource?x=1">Request unsuccessful. Incapsula incident ID: 1`},
		{"Imperva", "", `<META NAME="robots" CONTENT="noindex,nofollow"><script src="/_Incapsula_Resource?x=1">`},
		{"Hostinger", "", `<title>Checking your browser</title><script src="/hcdn-cgi/jschallenge">`},
		{"testcookie (InfinityFree)", "", `<script>document.cookie="__test="+toHex(slowAES.decrypt(c,2,a,b))`},
		{"F5 BIG-IP", "", "<html><title>Request Rejected</title>The requested URL was rejected."},
	} {
		for _, status := range []int{200, 202, 307, 403, 429} {
			attempt := model.Attempt{StatusCode: status, ResponseHeaders: c.headers, ResponseBody: c.body}
			if got := attempt.ChallengingFirewall(); got != c.firewall {
				t.Errorf("the challenger of %+v is %q, want %q", attempt, got, c.firewall)
			}
		}
	}
}

func TestAnApplicationsOwnAnswerIsNoChallengeAndCostsNoAllocation(t *testing.T) {
	for _, c := range []struct{ headers, body string }{
		{"", ""},
		{"Cf-Ray: 8a1-GRU\nServer: cloudflare\nX-Sucuri-Id: 1\nX-Iinfo: 1\nX-Vercel-Id: gru1\n", `{"ok":true}`},
		{"Access-Control-Expose-Headers: x-amzn-waf-action\nX-Note: Sg-Captcha: challenge\n", "OK"},
		{"", `{"challenge":"captcha"}`},
		{"", `{"received":{"name":"<title>Request Rejected</title>The requested URL was rejected"}}`},
		{"", `{"ok":true,"upstream":{"message":"Access denied by Imunify360 bot-protection."}}`},
		{"", "<html><title>One moment, please...</title>Saving your order</html>"},
		{"", `<html>Obrigado<script src="/_Incapsula_Resource?SWJIYLWA=1&ns=2"></script></html>`},
		{"", `<html>Obrigado<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script></html>`},
	} {
		attempt := model.Attempt{StatusCode: 200, ResponseHeaders: c.headers, ResponseBody: c.body}
		var firewall string
		allocations := testing.AllocsPerRun(10, func() { firewall = attempt.ChallengingFirewall() })
		if firewall != "" || allocations != 0 {
			t.Errorf("%+v is taken for %q, with %v allocations", c, firewall, allocations)
		}
	}
}
