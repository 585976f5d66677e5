package endpoint_test

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestEachAudienceSeesItsPartOfAnAddress(t *testing.T) {
	for address, want := range map[string][2]string{
		"https://erp.example:8443/wp-json/v2/sendMessage/42": {"https://erp.example:8443", "https://erp.example:8443/wp-json/v2/sendMessage/42"},
		"https://erp.example/bot123:SEGREDO/sendMessage":     {"https://erp.example", "https://erp.example/********/sendMessage"},
		"https://erp.example/hook/umsegredocomprido/a1b2c3/": {"https://erp.example", "https://erp.example/hook/********/********/"},
		"https://sk_live_1:@erp.example/a#tok":               {"https://erp.example", "https://********@erp.example/a"},
		"https://erp.example?key=a@b&dG9r==&tok":             {"https://erp.example", "https://erp.example?key=********&********&********"},
		"https://conta.loja:2024#verde@hooks.example/a":      {"https://hooks.example", "https://********@hooks.example/a"},
		"https://hooks.slack.com/triggers/T01/12/abc":        {"https://hooks.slack.com", "https://hooks.slack.com/triggers/T01/********"},
	} {
		got := [2]string{
			endpoint.ShowAddress(address, endpoint.AudiencePublic),
			endpoint.ShowAddress(address, endpoint.AudienceReport),
		}
		if got != want || endpoint.ShowAddress(address, endpoint.Editor) != address {
			t.Errorf("%q is shown as %q, want %q", address, got, want)
		}
	}
}

func TestTheAddressesOfKnownServicesAreCredentials(t *testing.T) {
	for address, want := range map[string]bool{
		"https://hooks.slack.com/services/T1/B2/hush":                        true,
		"https://HOOKS.slack.com:443/triggers/E1/2/hush":                     true,
		"https://hooks.slack.com/workflows/T1/A2/3/hush":                     true,
		"https://discord.com/api/webhooks/1/hush/github":                     true,
		"https://api.telegram.org/bot1:hush/sendMessage?chat_id=1":           true,
		"https://chat.googleapis.com/v1/spaces/A/messages?key=a&token=hush":  true,
		"https://loja.webhook.office.com/webhookb2/a@b/IncomingWebhook/hush": true,
		"https://prod-1.westus.logic.azure.com:443/workflows/1?sig=hush":     true,
		"https://hooks.zapier.com/hooks/catch/1/hush/":                       true,
		"https://hook.eu1.make.com/hush":                                     true,
		"https://hooks.slack.com.erp.example/services/T1/B2/hush":            false,
		"https://erp.example/hooks.slack.com/services/T1/B2/hush":            false,
	} {
		if endpoint.IsOfKnownService(address) != want || strings.Contains(endpoint.MaskSealedURL(address), "hush") {
			t.Errorf("%s is known: %t, and masked as %s", address, !want, endpoint.MaskSealedURL(address))
		}
	}
}

func TestAResponseDoesNotGiveAwayTheAddress(t *testing.T) {
	shown := endpoint.ShowAttempt(model.Attempt{
		URL:             "https://erp.example/webhook/segredo?chave=a%2Fb%2Bc1",
		ResponseHeaders: "Location: https://novo.example/outra/n0v0\nX-Path: /webhook/segredo\n",
		ResponseBody:    `Cannot POST \/webhook\/segredo with a\/b+c1, see n0v0`,
	}, endpoint.AudiencePublic)
	want := model.Attempt{
		URL:             "https://erp.example",
		ResponseHeaders: "Location: https://novo.example\nX-Path: /webhook/********\n",
		ResponseBody:    `Cannot POST \/webhook\/******** with ********, see ********`,
	}
	if shown != want {
		t.Errorf("got %+v", shown)
	}
}

func TestAnEchoIsHiddenHoweverItIsCasedOrCut(t *testing.T) {
	for address, body := range map[string]string{
		"https://erp.example/hook?k3J9SEGREDO=1":      "Cannot POST /hook?k3J9SEGREDO=1 here",
		"https://erp.example/k3J9SEGREDO":             "no route for /k3j9segredo here",
		"https://erp.example/hook?token=SEGREDO8abcd": "Cannot POST /hook?token=SEGREDO8",
	} {
		for _, audience := range []endpoint.Audience{endpoint.AudiencePublic, endpoint.AudienceReport} {
			shown := endpoint.ShowAttempt(model.Attempt{URL: address, ResponseBody: body}, audience)
			if strings.Contains(strings.ToUpper(shown.URL+shown.ResponseBody), "SEGREDO") {
				t.Errorf("audience %d sees %s and %s", audience, shown.URL, shown.ResponseBody)
			}
		}
	}
}
