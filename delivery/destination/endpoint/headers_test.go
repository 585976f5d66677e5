package endpoint_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

func TestCleanRefuses(t *testing.T) {
	many := endpoint.Headers{}
	for i := range endpoint.MaxHeaders + 1 {
		many[fmt.Sprint("X-", i)] = "v"
	}
	for want, all := range map[error][]endpoint.Headers{
		problem.ReservedHeader: {
			{"Host": "v"}, {" content-LENGTH": "1"}, {"Transfer-Encoding": "v"}, {"Hubfy-Anything": "v"},
			{"Webhook-Signature": "v"}, {"Proxy-Authorization": "v"},
		},
		problem.BadHeaderName:  {{"": "v"}, {"X A": "v"}, {"X-A\n": "v"}, {"Ação": "v"}},
		problem.BadHeaderValue: {{"X-A": "a\r\nb"}, {"X-A": "\x00"}, {"X-A": "\xff"}},
		problem.RepeatedHeader: {{"X-A": "1", "x-a": "2"}},
		problem.RetypeHeader:   {{"X-A": endpoint.Mask}},
		problem.TooManyHeaders: {many, {"X-A": strings.Repeat("v", endpoint.MaxHeaderBytes)}},
	} {
		for _, headers := range all {
			if _, err := headers.Clean(nil); !errors.Is(err, want) {
				t.Errorf("%.40q: error = %v, want %v", headers, err, want)
			}
		}
	}
}

func TestAFormKeepsMaskedValuesAndTakesNewOnes(t *testing.T) {
	saved := endpoint.Headers{"X-Token": "private"}
	typed, err := endpoint.ParseHeaders(saved.Masked().Lines() + "\r\n X-Time : 12:30 \r\n")
	if err != nil {
		t.Fatal(err)
	}
	got, err := typed.Clean(saved)
	if err != nil || !maps.Equal(got, endpoint.Headers{"X-Token": "private", "X-Time": "12:30"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestParseHeadersRefuses(t *testing.T) {
	for text, want := range map[string]error{
		"X-A: 1\nno colon": problem.BadHeaderLine,
		"X-A: 1\nX-A: 2":   problem.RepeatedHeader,
	} {
		if _, err := endpoint.ParseHeaders(text); !errors.Is(err, want) {
			t.Errorf("%q: error = %v, want %v", text, err, want)
		}
	}
}
