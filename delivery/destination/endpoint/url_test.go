package endpoint_test

import (
	"cmp"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

var goodURLs = []struct{ typed, shown, wire, password string }{
	{"\u00a0 HTTPS://Loja.Example/Hook\u200b\n", "https://loja.example/Hook", "https://loja.example/Hook", ""},
	{"https://ana:p%40ss@hooks.example/x", "https://ana:********@hooks.example/x", "https://hooks.example/x", "p@ss"},
	{"https://ana:p@s:ç@hooks.example", "https://ana:********@hooks.example", "https://hooks.example", "p@s:ç"},
	{
		"https://hooks.example:8443/a%2Fb?sp=%2Frun&z=1&a=%22x%22", "",
		"https://hooks.example:8443/a%2Fb?sp=%2Frun&z=1&a=%22x%22", "",
	},
	{"https://hooks.example/ç%2F{b}?q=ç#part", "", "https://hooks.example/%C3%A7%2F%7Bb%7D?q=%C3%A7", ""},
	{"https://minha_loja.hooks.example", "", "https://minha_loja.hooks.example", ""},
	{"https://ação.example.", "", "https://xn--ao-siap.example", ""},
	{"http://[::1]:8080/x", "", "http://[::1]:8080/x", ""},
}

func TestParseURLAccepts(t *testing.T) {
	for _, c := range goodURLs {
		got, err := endpoint.ParseURL(c.typed)
		if err != nil || got.Masked != cmp.Or(c.shown, c.typed) || got.Wire.String() != c.wire ||
			got.Password != c.password {
			t.Errorf("%q is %+v, %v", c.typed, got, err)
		}
	}
}

func TestParseURLRefusesWithoutQuoting(t *testing.T) {
	for want, texts := range map[error][]string{
		problem.Required:     {"", " \n"},
		problem.NotHTTPS:     {"hooks.example", "ftp://ana:hunter2@hooks.example", "https:/hooks.example"},
		problem.SpaceInURL:   {"https://hooks.example/a b", "https://hooks.example/a\nb"},
		problem.NotPlainText: {"https://hooks.example/\x00", "https://hooks.example/\xff"},
		problem.TooLong:      {"https://hooks.example/" + strings.Repeat("x", 2048)},
		problem.BadURL: {
			"https://", "https://ana:hunter2@", "https://ana:hunter2%@hooks.example", "https://hooks.example:0",
			"https://hooks.example:65536",
			"https://a..example", "https://hooks.example/%zz", "https://127.1", "https://0x7f000001",
			"https://2130706433", "https://[::1%25lo]",
		},
	} {
		for _, text := range texts {
			if _, err := endpoint.ParseURL(text); !errors.Is(err, want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%.50q: error = %v, want %v", text, err, want)
			}
		}
	}
}

// Only Shown and the password are stored, so they must lead back to what the guard checked.
func FuzzParseURL(f *testing.F) {
	for _, c := range goodURLs {
		f.Add(c.typed)
	}
	box := secret.NewBox(secret.Key{})
	f.Fuzz(func(t *testing.T, typed string) {
		parsed, err := endpoint.ParseURL(typed)
		if err != nil {
			if len(problem.All(err)) != 1 {
				t.Fatalf("%v would be answered as the server's own fault", err)
			}
			return
		}
		sealed, err := endpoint.Credentials{URLPassword: []byte(parsed.Password)}.Seal(box, "dst_1")
		if err != nil {
			t.Fatal(err)
		}
		opened, err := endpoint.Open(box, model.Destination{
			ID: "dst_1", Options: model.Options{URL: parsed.Masked}, Credentials: sealed,
		})
		if err != nil || !reflect.DeepEqual(opened.URL, parsed) {
			t.Fatalf("%+v is read back as %+v, %v", parsed, opened.URL, err)
		}
		if wire := parsed.Wire; wire.User != nil || wire.Fragment != "" || wire.Hostname() == "" ||
			strings.ContainsFunc(wire.Host+wire.RequestURI(), func(c rune) bool { return c <= ' ' || c > '~' }) {
			t.Fatalf("%q cannot go on the wire", wire)
		}
	})
}
