package send_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

const clientSecret = "s3gredo/do+cliente"

// erp is a receiver that takes only the last token which its own token service gave.
type erp struct {
	*deliverytest.Rig
	tokens, receiver *deliverytest.Receiver
	destination      model.Destination
	issued           atomic.Int64
}

func newERP(t *testing.T) *erp {
	t.Parallel()
	e := &erp{Rig: deliverytest.New(t, storetest.MigratedSQLite(t))}
	e.tokens = deliverytest.NewReceiver(t, e.issue)
	e.receiver, e.destination = e.Receiving(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != fmt.Sprint("Bearer the-token-", e.issued.Load()) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "got ", r.Header.Get("Authorization"))
	})
	e.fetchFrom(e.tokens.URL)
	return e
}

func (e *erp) fetchFrom(tokenURL string) {
	e.Edit(e.destination, option.OAuth2.To(&endpoint.OAuth2{
		TokenURL: tokenURL, ClientID: "loja", ClientSecret: clientSecret, Scopes: []string{"pedidos", "notas"},
	}))
}

func (e *erp) issue(w http.ResponseWriter, r *http.Request) {
	// RFC 6749 has both form-encoded before they go into the header.
	if id, secret, _ := r.BasicAuth(); id != "loja" || secret != url.QueryEscape(clientSecret) {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	fmt.Fprintf(w, `{"access_token":"the-token-%d","token_type":"bearer","expires_in":3600}`, e.issued.Add(1))
}

func TestATokenIsFetchedOnceAndRenewedOnExpiryOrA401(t *testing.T) {
	e := newERP(t)
	e.Act(e.Service.Pause, e.destination)
	e.PublishMany("order.created", 60)
	e.Resume(e.destination, delivery.SendBacklog)
	e.Advance(59 * time.Minute)
	history := e.Expect(e.Deliver(), e.destination, "succeeded 1.1=200")
	deliverytest.Equal(t, "delivered, and tokens fetched",
		[]int{e.Count(e.destination, model.Succeeded), len(e.tokens.Requests())}, []int{61, 1})
	deliverytest.Equal(t, "the request for it", string(e.tokens.Requests()[0].Body), "grant_type=client_credentials&scope=pedidos+notas")
	deliverytest.Equal(t, "the echo", history.Attempts[0].ResponseBody, "got ********")

	e.Advance(45 * time.Second)
	e.Expect(e.Deliver(), e.destination, "succeeded 1.1=200")
	deliverytest.Equal(t, "requests and tokens after its expiry", []int{len(e.receiver.Requests()), len(e.tokens.Requests())}, []int{62, 2})

	e.issued.Add(1)
	e.Act(e.Service.Pause, e.destination)
	e.PublishMany("order.created", 20)
	e.Resume(e.destination, delivery.SendBacklog)
	e.Drain()
	deliverytest.Equal(t, "delivered, and tokens fetched, after a revocation",
		[]int{e.Count(e.destination, model.Succeeded), len(e.tokens.Requests())}, []int{82, 3})
	if kept := e.Database.Texts(t) + e.Logged.String(); strings.Contains(kept, "the-token") {
		t.Error("a token is stored or logged")
	}
}

func TestALargeEventIsSentAgainWithANewToken(t *testing.T) {
	e := newERP(t)
	e.Deliver()
	e.Advance(time.Minute)
	e.issued.Add(1)
	event := e.PublishLarge(e.Owner, 100_000)
	e.Drain()
	e.Expect(event, e.destination, "succeeded 1.1=200")
	deliverytest.Equal(t, "requests and tokens", []int{len(e.receiver.Requests()), len(e.tokens.Requests())}, []int{3, 2})
}

func TestAReceiverThatRefusesEveryTokenGetsOneRequestForEachNewOne(t *testing.T) {
	e := newERP(t)
	e.receiver.Handle(deliverytest.RespondWith(http.StatusUnauthorized))
	event := e.Deliver()
	e.Advance(time.Minute)
	e.Expect(event, e.destination, "pending 1.1=401 1.2=401")
	deliverytest.Equal(t, "requests and tokens", []int{len(e.receiver.Requests()), len(e.tokens.Requests())}, []int{2, 2})
}

func TestAnEditOfTheCredentialsDropsTheirToken(t *testing.T) {
	e := newERP(t)
	e.Deliver()
	e.fetchFrom(e.tokens.URL + "/v2")
	e.Deliver()
	deliverytest.Equal(t, "where the second token came from", e.tokens.Await(2)[1].URL.Path, "/v2")
	e.Edit(e.destination, option.OAuth2.To(nil))
	e.Deliver()
	deliverytest.Equal(t, "authorization without OAuth2", e.receiver.Await(3)[2].Header.Get("Authorization"), "")
}

func TestAServiceThatWantsTheClientInTheFormGetsItThere(t *testing.T) {
	e := newERP(t)
	e.tokens.Handle(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"access_token":"the-token-%d","expires_in":"3600"}`, e.issued.Add(1))
	})
	e.Expect(e.Deliver(), e.destination, "succeeded 1.1=200")
	form, err := url.ParseQuery(string(e.tokens.Requests()[2].Body))
	e.Must(err)
	deliverytest.Equal(t, "the secret", form.Get("client_secret"), clientSecret)
}

func TestATokensFailureHasItsOwnNameAndSendsNothing(t *testing.T) {
	e := newERP(t)
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if _, _, isBasic := r.BasicAuth(); !isBasic && status != http.StatusUnauthorized {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			w.Header().Set("Location", e.receiver.URL)
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for _, c := range []struct {
		handler http.HandlerFunc
		failure model.Failure
		error   string
	}{
		{answer(401, `{"error":"invalid_client","error_description":"not `+clientSecret+`"}`), model.TokenRefused, "HTTP 401 invalid_client not ********"},
		{answer(400, `{"error":"invalid_scope"}`), model.TokenRefused, "HTTP 400 invalid_scope"},
		{answer(503, "<html>"), model.TokenUnreachable, "HTTP 503"},
		{answer(307, ""), model.TokenFailed, "HTTP 307"},
		{answer(200, `{"token":"the-token"}`), model.TokenFailed, "no usable access_token"},
		{answer(200, `{"access_token":"a\r\nX-Evil: 1"}`), model.TokenFailed, "no usable access_token"},
	} {
		e.tokens.Handle(c.handler)
		e.Restart() // This ends the backoff from the case before.
		attempt := e.Expect(e.Deliver(), e.destination, "pending 1.1="+string(c.failure)).Attempts[0]
		if !strings.HasSuffix(attempt.Error, c.error) {
			t.Errorf("the error is %q, want it to end in %q", attempt.Error, c.error)
		}
	}

	e.fetchFrom(e.tokens.URLFor("hooks.example"))
	e.Drain()
	asked := len(e.tokens.Requests())
	e.Sending.Guard = endpoint.Guard{}
	e.Restart()
	attempt := e.Expect(e.Deliver(), e.destination, "pending 1.1=oauth2_unreachable").Attempts[0]
	if !strings.Contains(attempt.Error, "not public") || len(e.tokens.Requests()) != asked {
		t.Errorf("the guard let the request for a token by: %s", attempt.Error)
	}
	deliverytest.Equal(t, "requests at the receiver", len(e.receiver.Requests()), 0)
}
