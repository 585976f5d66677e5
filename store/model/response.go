package model

import (
	"regexp"
	"slices"
	"strings"
)

// DiagnosticHeaders are the response headers that show who responded, or why. A recorded attempt lists them first and
// in this order, which puts the potentially long ones last.
var DiagnosticHeaders = []string{
	"Cf-Mitigated", "Sg-Captcha", "X-Amzn-Waf-Action", "X-Vercel-Mitigated",
	"Ngrok-Error-Code", "X-Amzn-Errortype", "X-Sucuri-Block", "X-Vercel-Error",
	"Www-Authenticate", "Location",
}

// ResponseHeader returns the first value of a response header, whatever its letter case, or "".
func (a Attempt) ResponseHeader(name string) string {
	for line := range strings.Lines(a.ResponseHeaders) {
		have, value, _ := strings.Cut(line, ":")
		if strings.EqualFold(have, name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// HasHTMLResponse reports whether the response's body is markup. It checks the body itself, since firewalls and error
// pages often get their Content-Type wrong.
func (a Attempt) HasHTMLResponse() bool {
	return strings.HasPrefix(strings.TrimSpace(a.ResponseBody), "<")
}

// certificateIsWanted matches the error pages of servers that require a client certificate: nginx's, IIS's 403.7 (which
// many IIS servers show only to local clients), and a generic wording.
var certificateIsWanted = regexp.MustCompile(
	`No required SSL certificate was sent|403\.7 - Forbidden|(?i)client certificate (is )?required`)

// AsksForClientCertificate reports whether a server completed the handshake but responded that it needs a certificate.
func (a Attempt) AsksForClientCertificate() bool {
	isDenial := slices.Contains([]int{400, 401, 403, 496}, a.StatusCode)
	return isDenial && certificateIsWanted.MatchString(a.ResponseBody)
}

// RefusesClientCertificate reports whether the response is nginx's page about a certificate that it does not accept.
func (a Attempt) RefusesClientCertificate() bool {
	isDenial := a.StatusCode == 400 || a.StatusCode == 495
	return isDenial && strings.Contains(a.ResponseBody, "The SSL certificate error")
}
