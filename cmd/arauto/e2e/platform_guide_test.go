package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestThePlatformGuidesCommandsWork(t *testing.T) {
	in := harness.Install(t)
	deliverytest.RequireProgram(t, "install it", "openssl")
	guide := docsPage(t, "platform.md")
	box := newOutbox(in)
	harness.Must(t, box.exec(outboxExample.FindString(guide)))

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	address := listener.Addr().String()
	harness.Must(t, listener.Close())
	helpDesk := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	commands := strings.ReplaceAll(codeBlocks(guide, "sh"), "127.0.0.1:8080", address)
	commands = regexp.MustCompile(`https://[a-z.]+/hooks`).ReplaceAllString(commands, helpDesk.URL+"/hooks")
	// The outbox's object is read back just before the guide deletes its workspace.
	commands = strings.Replace(commands, "curl -X DELETE",
		`curl $ARAUTO/v1/events -H "$auth" -H "$shop"; curl -X DELETE`, 1)
	// The import is run again, and its shop then gets an event.
	commands += `python3 import.py $ARAUTO < hooks.tsv; echo "master=$master"
		curl -X PUT $ARAUTO/v1/objects/order/ord_7 -H "$auth" -H 'X-Hubfy-Workspace-Id: shop_7' -d '{}'
		until curl "$ARAUTO/v1/deliveries" -H "$auth" -H 'X-Hubfy-Workspace-Id: shop_7' | grep -qv pending; do :; done`

	output := runStrictly(in, box.folder, commands, box.env(), "ARAUTO_ADDR="+address, "ARAUTO_ALLOW_NETWORK=127.0.0.1/32")
	expectInOutput(t, output, "makes them an operator", "/enter/", `"erased_events":2`, `"id":"ord_2"`, `"deleted":true`)
	derived := hmac.New(sha256.New, []byte(regexp.MustCompile(`master=(\w+)`).FindStringSubmatch(output)[1]))
	derived.Write([]byte("shop_7"))
	for _, secret := range []string{"the-secret-that-it-has-today", hex.EncodeToString(derived.Sum(nil))} {
		isOther := func(request deliverytest.Request) bool { return !harness.SignedWith(secret, request) }
		deliverytest.Equal(t, "requests signed with "+secret, len(slices.DeleteFunc(slices.Clone(helpDesk.Requests()), isOther)), 1)
	}
	deliverytest.Equal(t, "what is left in the outbox", box.unsent(), nil)
}

func TestAFaultyPlatformFlagStopsTheStartAndSaysWhy(t *testing.T) {
	in := harness.Install(t)
	for want, flags := range map[string][]string{
		"--brand-color: write the colour in hex": {"--brand-color", "verde"},
		"--brand-logo":                           {"--brand-logo", harness.Binary(t)},
		"--portal-url must be":                   {"--portal-url", "app.example/webhooks"},
		"is not an origin":                       {"--frame-ancestors", "https://app.example; script-src *"},
		"needs an https --public-url": {
			"--frame-ancestors", "https://app.example/", "--public-url", "http://a.example",
		},
	} {
		in.StartServe(flags...).ExpectFailure(want)
	}
}

func TestTheManualsTemplateMakesAnOrdersRequest(t *testing.T) {
	api := harness.Install(t).ServeWithKey()
	erp := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	example := strings.Replace(codeBlocks(docsPage(t, "tools.md"), "json"), "https://erp.example", erp.URL, 1)
	id := api.Call(http.StatusCreated, http.MethodPost, "/v1/destinations", example).Text("id")

	preview := api.Call(http.StatusOK, http.MethodPost, "/v1/destinations/"+id+"/preview", `{"type":"order.created"}`)
	deliverytest.Equal(t, "the method", preview.Text("method"), "PUT")
	if body := preview.Text("body"); !strings.Contains(body, `"chave":"********"`) || !strings.Contains(body, `"qtd":1`) {
		t.Errorf("the body is %s", body)
	}
}
