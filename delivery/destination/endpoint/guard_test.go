package endpoint_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// The guard is a pure function: no address in this file is looked up or dialled.

func allowing(network string) endpoint.Guard {
	return endpoint.Guard{Allowed: []netip.Prefix{netip.MustParsePrefix(network)}}
}

func TestPermits(t *testing.T) {
	guard := allowing("10.1.0.0/16")
	for _, c := range []struct {
		addresses   string
		https, http bool
	}{
		{"11.0.0.1 172.32.0.1 ::ffff:11.0.0.1 2600::1", true, false},
		{"10.1.2.3 ::ffff:10.1.2.3", true, true},
		{
			"0.0.0.0 127.0.0.1 10.2.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 192.0.2.1 224.0.0.1 255.255.255.255", false, false,
		},
		{":: ::1 ::ffff:127.0.0.1 fd00::1 fe80::1 ff02::1 64:ff9b::7f00:1 2002:7f00:1:: 2600::1%lo", false, false},
	} {
		for text := range strings.FieldsSeq(c.addresses) {
			address := netip.MustParseAddr(text)
			https, http := guard.Permits("https", address), guard.Permits("http", address)
			if https != c.https || http != c.http {
				t.Errorf("%s: https %v and http %v, want %v and %v", text, https, http, c.https, c.http)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	strict := endpoint.Guard{}
	loopback := allowing("127.0.0.0/8")
	office := allowing("10.0.0.0/8")
	for _, c := range []struct {
		guard endpoint.Guard
		url   string
		want  error
	}{
		{strict, "https://hooks.example", nil},
		{strict, "http://hooks.example", problem.NotHTTPS},
		{strict, "https://127.0.0.1", problem.NotPublic},
		{strict, "https://[::1]", problem.NotPublic},
		{strict, "http://LOCALHOST.:3000", problem.NotPublic},
		{strict, "https://app.localhost", problem.NotPublic},
		{strict, "https://printer.local", problem.NotPublic},
		{strict, "https://intranet", problem.NotPublic},
		{loopback, "http://localhost:3000", nil},
		{loopback, "http://hooks.example", problem.NotHTTPS},
		{loopback, "https://10.0.0.1", problem.NotPublic},
		{office, "http://intranet", nil},
		{office, "http://localhost", problem.NotPublic},
	} {
		parsed, err := endpoint.ParseURL(c.url)
		if err != nil {
			t.Fatal(err)
		}
		err = c.guard.Check(parsed)
		if !errors.Is(err, c.want) || err != nil && strings.Contains(err.Error(), "--") {
			t.Errorf("%s allowing %v: error = %v, want %v", c.url, c.guard.Allowed, err, c.want)
		}
	}
}
