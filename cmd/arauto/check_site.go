package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
)

const aboutSite = "public URL"

// checkSite requests /healthz through the public URL, as a visitor would.
func (cmd checkCommand) checkSite(ctx context.Context, report *checkReport, site *url.URL) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	request := &http.Request{URL: site.ResolveReference(&url.URL{Path: "/healthz"}), Header: http.Header{}}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request.WithContext(ctx))
	if err != nil {
		report.fail(aboutSite, fmt.Sprintf("%s does not answer: %v", site, err), adviceForNoResponse(err))
		return
	}
	defer response.Body.Close()
	reportHealth(report, site, response)
	if response.TLS != nil {
		reportCertificate(report, response.TLS.PeerCertificates[0])
	}
	switch {
	case cmd.PublicURL == "":
		report.note(aboutSite, "it is taken from --addr, and links in mail and for the portal lead there",
			"If people come by another address, give that in --public-url.")
	case !acceptsSecureCookies(site):
		report.note(aboutSite, "it is plain http, so passwords and API keys cross the network unencrypted",
			"Put a TLS proxy in front, and give its https address in --public-url.")
	}
}

func reportHealth(report *checkReport, site *url.URL, response *http.Response) {
	start, _ := io.ReadAll(io.LimitReader(response.Body, 1<<10)) // After a read error, check the part that was read.
	body := strings.TrimSpace(string(start))
	status := response.StatusCode
	// Many servers return the same body, but few of them also send this header.
	hasRequestID := response.Header.Get(delivery.RequestIDHeader) != ""
	answers := fmt.Sprintf("%s answers %d", site, status)
	location, noLocation := response.Location()
	switch {
	case status == http.StatusOK && body == `{"status":"ok"}` && hasRequestID:
		report.ok(aboutSite, site.String()+" answers as Arauto")
	case body == `{"status":"draining"}`:
		report.fail(aboutSite, answers+", as the server is stopping", "Check again once it has restarted.")
	case status == http.StatusServiceUnavailable && strings.Contains(body, `"storage_unavailable"`):
		report.fail(aboutSite, answers+", as the server's storage is failing", "Its log gives the cause.")
	case noLocation == nil:
		report.fail(aboutSite, fmt.Sprintf("%s redirects to %s://%s", site, location.Scheme, location.Host),
			"Give the final address in --public-url, and let the proxy ask for no sign-in of its own.")
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		report.fail(aboutSite, answers+", so a proxy is there and does not reach Arauto",
			"Start arauto serve, and point the proxy at its --addr.")
	default:
		report.fail(aboutSite, answers+" for /healthz, and not as Arauto does",
			"Point the name, and every path of it in the proxy, at Arauto's --addr.")
	}
}

// reportCertificate warns in the last tenth of a certificate's life: not a fixed time, because some last only days.
func reportCertificate(report *checkReport, certificate *x509.Certificate) {
	validity := "its certificate is valid until " + certificate.NotAfter.UTC().Format("2006-01-02 15:04 MST")
	life := certificate.NotAfter.Sub(certificate.NotBefore)
	if time.Until(certificate.NotAfter) < life/10 {
		report.note(aboutSite, validity+", which is soon", "Renew it, or find out why the TLS proxy has not.")
		return
	}
	report.ok(aboutSite, validity)
}

func adviceForNoResponse(err error) string {
	_, isDNS := errors.AsType[*net.DNSError](err)
	_, isNotTLS := errors.AsType[tls.RecordHeaderError](err)
	_, isUnverified := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isDNS:
		return "Check the name's spelling in --public-url, and its DNS record."
	case isNotTLS:
		return "That port speaks plain http. Arauto has no TLS of its own, so put a TLS proxy in front of it."
	case isUnverified:
		return "Give the TLS proxy a current certificate for this name, with its whole chain. " +
			"For a private authority, set SSL_CERT_FILE."
	}
	return "Start arauto serve and the proxy in front of it, and check the scheme and port in --public-url."
}
