package send

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	errProxyTimeout = errors.New("it took the connection and did not answer")
	errNotAProxy    = errors.New("it hung up, or its answer was not HTTP")
)

// TunnelError is why the proxy gave no tunnel. It holds no text from the proxy, which could echo its credentials.
type TunnelError struct {
	// Failure says whether the proxy or the receiver is at fault.
	Failure model.Failure
	// Status is 0 if the proxy gave none.
	Status int
	// Cause may be nil. It may name the proxy's address, so it is for the operator alone.
	Cause error
}

// Error is safe to show to an owner.
func (e *TunnelError) Error() string {
	if e.Status == 0 {
		return "the egress proxy opened no tunnel"
	}
	return fmt.Sprintf("the egress proxy answered HTTP %d", e.Status)
}

func (e *TunnelError) Unwrap() error { return e.Cause }

// Detail is for the operator's log. It may name the proxy's address.
func (e *TunnelError) Detail() string {
	if e.Cause != nil {
		return e.Cause.Error()
	}
	return e.Error()
}

// squidFailures maps the X-Squid-Error header, which ends in a Linux errno.
var squidFailures = map[string]model.Failure{
	"ERR_CONNECT_FAIL 110": model.ConnectTimeout,
	"ERR_CONNECT_FAIL 111": model.ConnectionRefused,
}

// classifyTunnelResponse distinguishes a proxy that could not reach the receiver from one that would not try.
func classifyTunnelResponse(response *http.Response) model.Failure {
	status := response.StatusCode
	squidError := response.Header.Get("X-Squid-Error")
	if failure, isKnown := squidFailures[squidError]; isKnown {
		return failure
	}
	switch {
	// Tinyproxy answers a wrong password with 401.
	case status == http.StatusProxyAuthRequired, status == http.StatusUnauthorized:
		return model.ProxyCredentials
	case status == http.StatusForbidden:
		return model.ProxyRefused
	// Squid has other 503s, as for when it is shutting down.
	case squidError != "" && !strings.HasPrefix(squidError, "ERR_CONNECT_FAIL"):
		return model.ProxyFailed
	case status == http.StatusGatewayTimeout:
		return model.ConnectTimeout
	case status == http.StatusBadGateway, status == http.StatusServiceUnavailable:
		return model.Unreachable
	// This is how Tinyproxy reports an unreachable host.
	case response.Status == "500 Unable to connect":
		return model.Unreachable
	}
	return model.ProxyFailed
}

// proxyFaultLogger logs each kind of proxy fault at most once a minute.
type proxyFaultLogger struct {
	log   *slog.Logger
	clock clock.Clock

	mu       sync.Mutex
	loggedAt map[model.Failure]time.Time
}

func (w *proxyFaultLogger) logFault(proxy *Proxy, to netip.AddrPort, err error) {
	fault, isTunnel := errors.AsType[*TunnelError](err)
	if !isTunnel || !fault.Failure.IsProxyFault() || w.log == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	now := w.clock.Now()
	if now.Sub(w.loggedAt[fault.Failure]).Abs() < time.Minute {
		return
	}
	w.loggedAt[fault.Failure] = now
	message := "the egress proxy is keeping deliveries from going out"
	if fault.Failure == model.ProxyRefused {
		message += "; permit this address and port in its rules, or have the destination's owner change them"
	}
	w.log.Error(message,
		"proxy", proxy.String(), "to", to.String(), "failure", fault.Failure, "error", fault.Detail())
}
