package send_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
)

func TestAResponseIsReadInTheCharsetThatItDeclares(t *testing.T) {
	t.Parallel()
	const latin1 = "text/html; charset=ISO-8859-1"
	lateAccent := strings.Repeat("x", 2000) + "Ação"
	sender := newDirect(t)
	sender.headers = endpoint.Headers{"X-Key": "senha-ação", "accept": "application/json"}
	for _, c := range []struct {
		contentType, body, want string
		cut                     bool
	}{
		{contentType: latin1, body: "A\xe7\xe3o", want: "Ação"},
		{contentType: `text/plain;CHARSET="windows-1252"`, body: "\x80 5", want: "€ 5"},
		{contentType: "text/plain; charset=utf-16le", body: "A\x00\xe7\x00", want: "Aç"},
		{contentType: latin1, body: strings.Repeat("\xe7", 3000), want: strings.Repeat("ç", 2048), cut: true},
		{contentType: "text/html", body: lateAccent, want: lateAccent},
		{contentType: "text/html; charset=unheard-of", body: "Ação", want: "Ação"},
		{contentType: ";;", body: "Ação", want: "Ação"},
		// A receiver may echo a credential in its own charset, or byte for byte as it came.
		{contentType: latin1, body: "senha-a\xe7\xe3o \xe9", want: endpoint.Mask + " é"},
		{contentType: latin1, body: "senha-ação \xe9", want: endpoint.Mask + " é"},
		{contentType: "text/plain", body: "send application/json", want: "send application/json"},
	} {
		url := plain(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			fmt.Fprint(w, c.body)
		})
		attempt := sender.expect(url, smallBody, status(200))
		deliverytest.Equal(t, "excerpt of "+c.contentType, attempt.ResponseBody, c.want)
		deliverytest.Equal(t, "marked as cut", attempt.Truncated, c.cut)
	}
}
