package endpoint_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
)

func TestIsAppsScript(t *testing.T) {
	for address, want := range map[string]bool{
		"https://script.google.com/macros/s/AKfy-1/exec":                   true,
		" HTTPS://Script.Google.com.:443/macros/s/AKfy-1/exec?key=1\n":     true,
		"https://script.google.com/macros/s/AKfy-1/exec/orders":            true,
		"https://script.google.com/macros/u/1/s/AKfy-1/dev":                true,
		"https://script.google.com/a/macros/loja.example/s/AKfy-1/exec":    true,
		"https://script.google.com/a/loja.example/macros/s/AKfy-1/exec":    true,
		"https://ana:********@script.google.com/macros/s/AKfy-1/exec":      true,
		"https://script.google.com/home/projects/1/edit":                   false,
		"https://script.google.com.loja.example/macros/s/AKfy-1/exec":      false,
		"https://script.google.com@loja.example/macros/s/AKfy-1/exec":      false,
		"https://loja.example/?to=script.google.com/macros/s/AKfy-1/exec/": false,
		"": false,
	} {
		if got := endpoint.IsAppsScript(address); got != want {
			t.Errorf("IsAppsScript(%q) = %v", address, got)
		}
	}
}
