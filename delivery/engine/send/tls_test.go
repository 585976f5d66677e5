package send_test

import (
	"crypto/tls"
	"net"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestEachTLSSetupHasItsOwnOutcome(t *testing.T) {
	t.Parallel()
	rsa := []tls.Certificate{deliverytest.Trusted().IssueRSA(tomorrow)}
	onlySuite := func(suite uint16) *tls.Config {
		return &tls.Config{Certificates: rsa, MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{suite}}
	}
	onlyVersion := func(version uint16) *tls.Config { return &tls.Config{MinVersion: version, MaxVersion: version} }
	asking := func(version uint16, policy tls.ClientAuthType) *tls.Config {
		return &tls.Config{MaxVersion: version, ClientAuth: policy}
	}
	presenting := func(c tls.Certificate) *tls.Config { return &tls.Config{Certificates: []tls.Certificate{c}} }
	chain := deliverytest.Trusted().IssueChain(tomorrow)
	leafAlone := chain
	leafAlone.Certificate = chain.Certificate[:1]

	for name, c := range map[string]struct {
		config *tls.Config
		want   model.Failure
	}{
		"TLS 1.0":             {onlyVersion(tls.VersionTLS10), model.OutdatedTLS},
		"TLS 1.1":             {onlyVersion(tls.VersionTLS11), model.OutdatedTLS},
		"TLS 1.2":             {onlyVersion(tls.VersionTLS12), status(200)},
		"RSA key exchange":    {onlySuite(tls.TLS_RSA_WITH_AES_128_GCM_SHA256), model.WeakCiphers},
		"3DES":                {onlySuite(tls.TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA), model.WeakCiphers},
		"RSA with ECDHE":      {onlySuite(tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256), status(200)},
		"required in 1.2":     {asking(tls.VersionTLS12, tls.RequireAnyClientCert), model.ClientCertificateWanted},
		"required in 1.3":     {asking(tls.VersionTLS13, tls.RequireAnyClientCert), model.ClientCertificateWanted},
		"optional in 1.2":     {asking(tls.VersionTLS12, tls.RequestClientCert), status(200)},
		"optional in 1.3":     {asking(tls.VersionTLS13, tls.RequestClientCert), status(200)},
		"whole chain":         {presenting(chain), status(200)},
		"no intermediate":     {presenting(leafAlone), model.CertificateIncomplete},
		"self-signed":         {presenting(deliverytest.SelfSigned(tomorrow)), model.CertificateSelfSigned},
		"a private authority": {presenting(deliverytest.NewAuthority().IssueChain(tomorrow)), model.CertificateUntrusted},
	} {
		t.Run(name, func(t *testing.T) {
			receiver := deliverytest.NewReceiverWithTLS(t, deliverytest.RespondWith(200), c.config)
			sender := newDirect(t)
			// A refusal in TLS 1.3 races with the writing of the request.
			for range 5 {
				sender.expect(receiver.URL, smallBody, c.want)
				sender.expect(receiver.URL, largeBody, c.want)
			}
			deliverytest.Equal(t, "events arrived", len(receiver.Requests()) > 0, c.want == status(200))
		})
	}
}

func TestAnOptionalClientCertificateIsNotBlamedForAHangUp(t *testing.T) {
	t.Parallel()
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	receiver := deliverytest.NewReceiverWithTLS(t, hangUp, &tls.Config{ClientAuth: tls.RequestClientCert})
	newDirect(t).expect(receiver.URL, smallBody, model.ConnectionClosed)
}

// serveHandshakes starts a receiver that goes no further than the handshake, and counts those that are completed.
func serveHandshakes(t *testing.T, config *tls.Config, completed *atomic.Int64) string {
	url := serveRaw(t, "http", func(conn net.Conn) {
		if tls.Server(conn, config).Handshake() == nil {
			completed.Add(1)
		}
	})
	return "https" + url[len("http"):]
}

func TestNoHandshakeIsCompletedWithAWeakCipher(t *testing.T) {
	t.Parallel()
	var completed atomic.Int64
	// The count is read last, once the receiver has stopped.
	t.Cleanup(func() { deliverytest.Equal(t, "completed handshakes", completed.Load(), 0) })
	url := serveHandshakes(t, &tls.Config{
		Certificates: []tls.Certificate{deliverytest.Trusted().IssueRSA(tomorrow)},
		MaxVersion:   tls.VersionTLS12,
		CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_256_CBC_SHA},
	}, &completed)
	newDirect(t).expect(url, smallBody, model.WeakCiphers)
}

func TestAServerWithNoCertificateForTheNameSaysSo(t *testing.T) {
	t.Parallel()
	url := serveHandshakes(t, &tls.Config{}, new(atomic.Int64))
	newDirect(t).expect(url, smallBody, model.CertificateMissing)
}

func TestAHangUpInTheHandshakeIsNotGivenACause(t *testing.T) {
	t.Parallel()
	url := serveRaw(t, "http", func(net.Conn) {})
	newDirect(t).expect("https"+url[len("http"):], smallBody, model.HandshakeFailed)
}
