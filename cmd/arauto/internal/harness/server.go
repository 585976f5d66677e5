package harness

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

// Server is a process that serves the dashboard and the API.
type Server struct {
	*Process
	URL string
}

func (p *Process) AwaitListening() Server {
	p.T.Helper()
	return Server{p, p.AwaitStdout(`listening on (http://\S+)\s`)}
}

// RoundTrip makes one request. It follows no redirect and leaves no connection to delay a shutdown.
func RoundTrip(t testing.TB, method, address, body string, header http.Header) (status int, answer string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), deliverytest.WaitTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	Must(t, err)
	request.Header = header
	response, err := (&http.Transport{
		DisableKeepAlives:     true,
		ExpectContinueTimeout: deliverytest.WaitTimeout,
	}).RoundTrip(request)
	Must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	Must(t, err)
	return response.StatusCode, string(content)
}

func (s Server) StatusOf(path string) int {
	status, _ := RoundTrip(s.T, http.MethodGet, s.URL+path, "", http.Header{})
	return status
}

var metricsAddrInLog = regexp.MustCompile(`"serving metrics" addr=(\S+)`)

// MetricsURL returns the base URL of a server's --metrics-addr, which it reads from the log.
func (s Server) MetricsURL() string {
	s.T.Helper()
	s.AwaitLog("serving metrics")
	return "http://" + metricsAddrInLog.FindStringSubmatch(s.Stderr.String())[1]
}

// AwaitHealthy polls until /healthz returns 200. One request is not enough: it returns 503 after a slow commit.
func (s Server) AwaitHealthy() {
	s.T.Helper()
	Eventually(s.T, "/healthz to answer 200", func() bool { return s.HealthStatus() == http.StatusOK })
}

// AwaitShutdown waits until a server that was told to stop takes no more connections.
func (s Server) AwaitShutdown() {
	s.T.Helper()
	Eventually(s.T, "the shutdown to begin", func() bool {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		return err != nil || conn.Close() != nil
	})
}

func (s Server) HealthStatus() int {
	s.T.Helper()
	return s.StatusOf("/healthz")
}

// Dial opens a connection to the server and writes the start of a request.
func (s Server) Dial(start string) net.Conn {
	s.T.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	Must(s.T, err)
	s.T.Cleanup(func() { _ = conn.Close() })
	Must(s.T, conn.SetDeadline(time.Now().Add(deliverytest.WaitTimeout)))
	_, err = io.WriteString(conn, start)
	Must(s.T, err)
	return conn
}

func (s Server) CanSignIn(email, password string) bool {
	form := url.Values{"email": {email}, "password": {password}}
	status, _ := RoundTrip(s.T, http.MethodPost, s.URL+"/login", form.Encode(),
		http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	return status == http.StatusSeeOther
}

func (s Server) RequestPasswordLink(email string) {
	form := url.Values{"email": {email}}
	status, _ := RoundTrip(s.T, http.MethodPost, s.URL+views.ForgotPath, form.Encode(),
		http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	deliverytest.Equal(s.T, "the answer to asking for a link", status, http.StatusSeeOther)
}
