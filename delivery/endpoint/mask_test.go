package endpoint_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
)

func TestMaskTokensKeepsOnlyWhatNamesTheReceiver(t *testing.T) {
	for address, want := range map[string]string{
		"":                                       "",
		"https://erp.example:8443/@loja/hooks":   "https://erp.example:8443/@loja/hooks",
		"https://sk_live_1:@erp.example/a#tok":   "https://********@erp.example/a",
		"https://erp.example?key=a@b&dG9r==&tok": "https://erp.example?key=********&********&********",
	} {
		if got := endpoint.MaskTokens(address); got != want {
			t.Errorf("%q became %q, want %q", address, got, want)
		}
	}
}
