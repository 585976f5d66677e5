package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
)

// egressFlags configure how outgoing requests leave the platform.
type egressFlags struct {
	EgressProxy     string   `placeholder:"URL" help:"Send through this HTTP proxy, by CONNECT: http://user:password@host:3128."`
	EgressAddresses networks `placeholder:"IPS" help:"The addresses or CIDRs that requests come from, shown to owners for their firewalls."`
}

// proxy parses --egress-proxy, or returns nil if unset. The flag is a string so that kong cannot echo its password.
func (f egressFlags) proxy() (*send.Proxy, error) {
	if strings.TrimSpace(f.EgressProxy) == "" {
		return nil, nil
	}
	proxy, err := send.ParseProxy(f.EgressProxy)
	if err != nil {
		return nil, fmt.Errorf("--egress-proxy %w", err)
	}
	return proxy, nil
}

// shownAddresses formats the egress addresses for display. A single address has no /32, which many panels reject.
func (f egressFlags) shownAddresses() []string {
	var shown []string
	for _, network := range f.EgressAddresses {
		address := network.String()
		if network.IsSingleIP() {
			address = network.Addr().String()
		}
		if !slices.Contains(shown, address) {
			shown = append(shown, address)
		}
	}
	return shown
}

// countingProxyFaults wraps observe so that it also counts the attempts that failed because of the egress proxy.
func countingProxyFaults(registry prometheus.Registerer, observe func(model.Result)) func(model.Result) {
	faults := promauto.With(registry).NewCounter(prometheus.CounterOpts{
		Name: "arauto_egress_proxy_faults_total",
		Help: "Attempts that the egress proxy kept from going out.",
	})
	return func(result model.Result) {
		observe(result)
		if result.Attempt.Failure.IsProxyFault() {
			faults.Inc()
		}
	}
}
