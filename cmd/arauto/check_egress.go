package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
)

const aboutProxy = "egress proxy"

// checkProxy asks the egress proxy for a tunnel to site, the public URL, which is the only address known to be the
// operator's own. site is nil if the public URL is malformed.
func (cmd checkCommand) checkProxy(ctx context.Context, report *checkReport, site *url.URL) {
	proxy, err := cmd.proxy()
	if err != nil {
		report.fail(aboutProxy, err.Error(), "")
	}
	if proxy == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	to, isKnown := addressOf(site)
	if !isKnown {
		report.note(aboutProxy, "not checked, as that takes the public URL's address", "")
		return
	}
	tunnel, err := proxy.Tunnel(ctx, to)
	if fault, isFault := errors.AsType[*send.TunnelError](err); isFault {
		reportTunnel(report, proxy, to, fault)
		return
	}
	_ = tunnel.Close()
	report.ok(aboutProxy, fmt.Sprintf("%s opens a tunnel to %s", proxy, to))
}

// addressOf resolves the site's host and port. Like deliveries, it prefers IPv4.
func addressOf(site *url.URL) (address netip.AddrPort, isKnown bool) {
	if site == nil {
		return netip.AddrPort{}, false
	}
	hostPort := net.JoinHostPort(site.Hostname(), cmp.Or(site.Port(), site.Scheme))
	found, err := net.ResolveTCPAddr("tcp", hostPort)
	if err != nil {
		return netip.AddrPort{}, false
	}
	return netip.AddrPortFrom(found.AddrPort().Addr().Unmap(), found.AddrPort().Port()), true
}

func reportTunnel(report *checkReport, proxy *send.Proxy, to netip.AddrPort, fault *send.TunnelError) {
	const httpsPort = 443
	what := fmt.Sprintf("%s opens no tunnel to %s: %s", proxy, to, fault.Detail())
	isLikeAReceiver := to.Port() == httpsPort && endpoint.Guard{}.Permits("https", to.Addr())
	switch failure := fault.Failure; {
	case failure == model.ProxyUnreachable:
		report.fail(aboutProxy, what, "Start the proxy, and check the host and port in --egress-proxy.")
	case failure == model.ProxyCredentials:
		report.fail(aboutProxy, what, "Give the right user and password, as in http://user:password@host:3128.")
	case failure == model.ProxyFailed:
		report.fail(aboutProxy, what, "Check that this is an HTTP proxy that takes CONNECT, and read its log.")
	case failure == model.ProxyRefused && isLikeAReceiver:
		report.fail(aboutProxy, what, "Let it take CONNECT from this machine, to any public IP address.")
	default:
		// A proxy may be blocked from the platform's own network on purpose.
		report.note(aboutProxy, what, "It is up, and may only be kept from that address. Send a test to a destination.")
	}
}
