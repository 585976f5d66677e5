package endpoint_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

func TestWhatCameAlongWithACopiedAddressIsRemoved(t *testing.T) {
	for _, address := range []string{"https://hooks.example", "https://hooks.example/x", "https://hooks.example/x?a=[1]"} {
		for _, around := range []string{
			`@"`, `"@`, `"@"`, `'@'`, `@'`, "`@`", `“@”`, `‘@’`, `«@»`, `<@>`, `(@)`, `[@]`, `{@}`, `@)`, `(@).`,
			`"@",`, `'@';`, `" @ "`, `("@")`, `**@**`, `_@_`, `- @`, `[aqui](@)`, `[@](@)`, "\u200b<@>\n",
		} {
			typed := strings.ReplaceAll(around, "@", address)
			if got, err := endpoint.ParsePastedURL(typed); err != nil || got.Masked != address {
				t.Errorf("%q is %q, %v", typed, got.Masked, err)
			}
		}
	}
	for _, mark := range []string{".", ",", ";"} {
		if got, err := endpoint.ParsePastedURL("https://hooks.example/x" + mark); got.Masked != "https://hooks.example/x" {
			t.Errorf("after %q the address is %q, %v", mark, got.Masked, err)
		}
	}
}

func TestMarksThatBelongToAnAddressStay(t *testing.T) {
	for _, address := range []string{
		"https://hooks.example/a_(b)", "https://hooks.example/x?q='a'", `https://hooks.example/x?q={"a":1}`,
		"https://hooks.example/x?key=abc_", "https://hooks.example/x?key=abc==", "https://hooks.example/*",
		"https://hooks.example/x?key=abc%21", "http://[::1]",

		"https://hooks.example/ana@loja.example", "https://hooks.example/@ana", "https://hooks.example/x#a@b.example",
		"https://hooks.example?to=ana@loja.example", "https://hooks.example:9443/@ana.silva",
		"https://hooks.example:9443/users/ana@loja.example/hook", "https://hooks.example:9443/x?to=ana@loja.example",
		"https://hooks.example:9443?to=ana@loja.example", "https://hooks.example:9443/hook@v2",
		"https://hooks.example:8443/ana@loja.example", "http://127.0.0.1:9000/ana@loja.example",
		"http://[::1]:9000/ana@loja.example", "https://ana:********@hooks.example/ana@loja.example",
		"https://hooks.example/triggers/1@2/paths", "https://ana:********@hooks.example/x?to=ana@loja.example",
	} {
		if got, err := endpoint.ParsePastedURL(address); err != nil || got.Masked != address {
			t.Errorf("%q is %q, %v", address, got.Masked, err)
		}
	}
}

func TestAnAddressThatCanBeReadInTwoWaysIsRefusedWithTheFix(t *testing.T) {
	for _, c := range []struct {
		typed string
		rule  *problem.Rule
		cure  string
	}{
		{"https://conta.loja:2024#verde@hooks.example/x", problem.MarkInPassword, "# as %23"},
		{"https://conta.loja:2024/verde@hooks.example/x", problem.MarkInPassword, "/ as %2F"},
		{"https://conta.loja:2024?verde@hooks.example/x", problem.MarkInPassword, "? as %3F"},
		{"https://conta.loja:443#verde@hooks.example", problem.MarkInPassword, "%23"},
		{"https://conta.loja:#verde@hooks.example:8443", problem.MarkInPassword, "%23"},
		{"https://conta.loja:/verde@hooks.example", problem.MarkInPassword, "%2F"},
		{"https://conta.loja:1/verde#2@hooks.example", problem.MarkInPassword, "%23"},
		{"https://ana:azul#verde@hooks.example", problem.MarkInPassword, "%23"},
		{"https://ana:azul/verde/x@127.0.0.1:9000/x", problem.MarkInPassword, "%2F"},
		{"https://ana:12/verde/x@hooks.example", problem.MarkInPassword, "%2F"},
		{"https://ana:p@ss/verde@hooks.example", problem.MarkInPassword, "%2F"},
		{"https://ana@loja.example:2024#verde@hooks.example", problem.MarkInPassword, "%23"},
		{"https://chave#verde@hooks.example", problem.MarkInPassword, "%23"},
		{"https://hooks.example/x?key=verde!", problem.MarkEndsURL, "%21"},
		{"https://hooks.example/x?key=verde.", problem.MarkEndsURL, "%2E"},
		{"https://hooks.example/verde…", problem.MarkEndsURL, "…"},
	} {
		_, err := endpoint.ParsePastedURL(c.typed)
		if !errors.Is(err, c.rule) || !strings.Contains(err.Error(), c.cure) || strings.Contains(err.Error(), "verde") {
			t.Errorf("%q: error = %v", c.typed, err)
		}
	}
	cured, err := endpoint.ParsePastedURL("https://conta.loja:2024%23verde@hooks.example/x")
	if err != nil || cured.Password != "2024#verde" || cured.Wire.Host != "hooks.example" {
		t.Errorf("the cure gives %+v, %v", cured, err)
	}
}
