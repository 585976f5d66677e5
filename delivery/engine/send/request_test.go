package send_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestLiteralsSurviveTheFirstSendARetryAndAResend(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const object = `{"id":"pro_1","z":1,"a":null,"n":9007199254740993,"p":19.90,"m":{},"l":[],"name":"Ação <b>&</b> 🎓"`
		receiver, d := r.Receiving(deliverytest.RespondWith(500))
		e, _, err := r.Service.Publish(t.Context(), r.Owner, r.Origin(),
			[]byte(`{"type":"product.created","data":{"object":`+object+`}}}`))
		r.Must(err)
		r.Advance(time.Minute)
		r.Resend(e, d, 0)
		want := `{"id":"` + e.ID + `","created_at":"2030-03-05T12:00:00.000Z","data":{"object":` + object +
			`,"object":"product"},"previous_attributes":{}},"object":"event","request":{"id":null},"type":"product.created"}`
		for _, request := range receiver.Await(3) {
			deliverytest.Equal(t, "body", string(request.Body), want)
			deliverytest.ErrorIs(t, "signature", r.Verify(request, d), nil)
		}
	})
}

func TestARequestHasExactlyTheContractsHeaders(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver, d := r.Receiving(deliverytest.RespondWith(200))
	e := r.Deliver()
	deliverytest.Equal(t, "headers", receiver.Await(1)[0].Header, http.Header{
		"Accept":         {"*/*"},
		"Content-Type":   {"application/json"},
		"Content-Length": {strconv.Itoa(len(e.Body))},
		"User-Agent":     {endpoint.UserAgent},
		"Hubfy-Event-Id": {e.ID}, "Hubfy-Signature": {signature.Sign(r.Secret(d), e.Body, r.Clock.Now())},
	})
}

func TestTheURLIsRequestedAsWritten(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	for _, c := range []struct{ host, target, wantHost, wantTarget string }{
		{"hooks.example", "/a%2Fb?sp=%2Frun&z=1&a=%22x%22", "hooks.example", "/a%2Fb?sp=%2Frun&z=1&a=%22x%22"},
		{"minha_loja.hooks.example", "", "minha_loja.hooks.example", "/"},
		{"ação.example", "", "xn--ao-siap.example", "/"},
		{"Loja.Example", "/Hook#part", "loja.example", "/Hook"},
	} {
		receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
		d := r.Destination(receiver.URLFor(c.host) + c.target)
		r.Expect(r.Deliver(), d, "succeeded 1.1=200")
		got := receiver.Requests()[0]
		deliverytest.Equal(t, "request",
			got.Method+" https://"+got.Host+got.RequestURI, "POST "+receiver.URLFor(c.wantHost)+c.wantTarget)
	}
}

func TestAURLPasswordIsSentAsBasicAuthAndNeverRecorded(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
	d := r.Destination(receiver.URLFor("ana:p%40ss@hooks.example") + "/x")
	history := r.Expect(r.Deliver(), d, "succeeded 1.1=200")
	user, password, _ := receiver.Requests()[0].BasicAuth()
	deliverytest.Equal(t, "credentials", user+" "+password, "ana p@ss")
	for _, private := range []string{"p@ss", "p%40ss", "YW5hOnBAc3M"} {
		if recorded := fmt.Sprint(history, r.Logged.String()); strings.Contains(recorded, private) {
			t.Errorf("%s is in %s", private, recorded)
		}
	}
}

func TestCustomHeadersAreSentButMaskedEvenWhenEchoed(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver, d := r.Receiving(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("X-Echo", request.Header.Get("X-Token"))
		fmt.Fprint(w, request.Header.Get("Authorization"))
	})
	r.Edit(d, option.Headers.To(endpoint.Headers{"X-Token": "private-1", "Authorization": "Bearer private-2"}))
	attempt := r.Expect(r.Deliver(), d, "succeeded 1.1=200").Attempts[0]
	sent := receiver.Requests()[0].Header
	deliverytest.Equal(t, "sent", sent.Get("X-Token")+", "+sent.Get("Authorization"), "private-1, Bearer private-2")
	if strings.Contains(fmt.Sprint(attempt), "private-") || !strings.Contains(attempt.RequestHeaders,
		"X-Token: "+endpoint.Mask) {
		t.Errorf("not masked: %+v", attempt)
	}
}

func TestStandardWebhooksHeadersPassTheOfficialVerifier(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver, d := r.Receiving(deliverytest.RespondWith(200))
	r.Edit(d, option.StandardWebhooks.To(true))
	e := r.Deliver()
	got := receiver.Await(1)[0]
	verifier, err := standardwebhooks.NewWebhook(r.Secret(d))
	r.Must(err)
	// The verifier reads the machine's clock, so the time is checked apart.
	deliverytest.ErrorIs(t, "standard signature", verifier.VerifyIgnoringTimestamp(got.Body, got.Header), nil)
	deliverytest.Equal(t, "timestamp", got.Header.Get("Webhook-Timestamp"), fmt.Sprint(r.Clock.Now().Unix()))
	deliverytest.Equal(t, "id", got.Header.Get("Webhook-Id"), e.ID)
	deliverytest.ErrorIs(t, "Hubfy signature", r.Verify(got, d), nil)
}
