package send_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func certificateOf(authority deliverytest.Authority, name string) option.Edit {
	issued := authority.IssueClient(name, time.Now().Add(time.Hour))
	return option.ClientCertificate.To(&option.Certificate{Certificate: issued.Certificate, Key: issued.Key})
}

func peerOf(r *http.Request) string {
	if len(r.TLS.PeerCertificates) == 0 {
		return "nobody"
	}
	return r.TLS.PeerCertificates[0].Subject.CommonName
}

func TestAConnectionOrSessionWithOneCertificateNeverServesAnotherDestination(t *testing.T) {
	t.Parallel()
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		r := deliverytest.New(t, storetest.MigratedSQLite(t))
		bank := deliverytest.NewReceiverWithTLS(t, deliverytest.RespondWith(200), &tls.Config{
			MaxVersion: version, ClientAuth: tls.VerifyClientCertIfGiven, ClientCAs: deliverytest.Trusted().Pool(),
		})
		// Each destination's path is the name that its requests must show.
		ana := r.Edit(r.Destination(bank.URL+"/ana", "order.*"), certificateOf(deliverytest.Trusted(), "ana"))
		r.Edit(r.Destination(bank.URL+"/bia", "price.*"), certificateOf(deliverytest.Trusted(), "bia"))
		r.Destination(bank.URL+"/nobody", "asset.*")
		sendToEach := func() {
			for _, eventType := range []string{"order.created", "price.created", "asset.created"} {
				r.Publish(eventType)
				r.Drain()
			}
		}
		sendToEach()
		sendToEach()
		deliverytest.Equal(t, "connections", bank.Connections.Load(), 3)
		// Without their connections, they resume their sessions.
		bank.CloseClientConnections()
		sendToEach()
		r.Edit(ana, option.URL.To(bank.URL+"/carla"), certificateOf(deliverytest.Trusted(), "carla"))
		sendToEach()
		r.Edit(ana, option.URL.To(bank.URL+"/nobody"), option.ClientCertificate.To(nil))
		sendToEach()

		resumed := 0
		for _, request := range bank.Await(15) {
			deliverytest.Equal(t, "the certificate at "+request.URL.Path, "/"+peerOf(request.Request), request.URL.Path)
			if request.TLS.DidResume {
				resumed++
			}
		}
		if resumed == 0 {
			t.Error("no session was resumed, so that was not tested")
		}
	}
}

func TestABankGetsTheCertificateForItsTokenTooAndCanRefuseIt(t *testing.T) {
	t.Parallel()
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		r := deliverytest.New(t, storetest.MigratedSQLite(t))
		issue := func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `{"access_token":"of-%s"}`, peerOf(r)) }
		bank := deliverytest.NewReceiverWithTLS(t, issue, &tls.Config{
			MaxVersion: version, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: deliverytest.Trusted().Pool(),
		})
		d := r.Edit(r.Destination(bank.URL), certificateOf(deliverytest.NewAuthority(), "stranger"))
		r.Expect(r.Deliver(), d, "pending 1.1=tls_client_certificate_refused")

		r.Edit(d, certificateOf(deliverytest.Trusted(), "ana"),
			option.OAuth2.To(&endpoint.OAuth2{TokenURL: bank.URL + "/token", ClientID: "a", ClientSecret: "b"}))
		r.Expect(r.Deliver(), d, "succeeded 1.1=200")
		deliverytest.Equal(t, "the token", bank.Await(2)[1].Header.Get("Authorization"), "Bearer of-ana")
	}
}
