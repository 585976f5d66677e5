package main

import (
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/event"
)

// serverFlags belong to serve and demo.
type serverFlags struct {
	Addr           string            `default:"127.0.0.1:8080" help:"Listening address."`
	PublicURL      string            `placeholder:"URL" help:"Base of links; https makes cookies Secure (default: from --addr)."`
	AllowNetwork   networks          `placeholder:"CIDRS" help:"Networks that destinations may reach although not public, over plain http too."`
	RetrySchedule  dispatch.Schedule `default:"${published_schedule}" help:"Waits between attempts; a cycle has one attempt more."`
	AttemptTimeout time.Duration     `default:"10s" help:"Limit on an attempt, from DNS look-up to the end of the response."`
	Retention      time.Duration     `default:"720h" help:"How long history is kept after its delivery finished."`
	AlertAfter     time.Duration     `default:"15m" help:"How long a destination fails before its owners are alerted."`
	SMTPURL        string            `name:"smtp-url" placeholder:"URL" help:"Mail server for alerts: smtp://user:password@host:587, or smtps://…"`
	MailFrom       string            `placeholder:"ADDRESS" help:"Sender of e-mail."`
	Catalog        string            `placeholder:"FILE" help:"JSON file that adds object kinds and event types."`
	PlatformToken  string            `placeholder:"TOKEN" help:"Turns on the platform routes."`
	MetricsAddr    string            `placeholder:"ADDRESS" help:"Serve Prometheus /metrics on a listener of its own."`
	TrustedProxy   networks          `placeholder:"CIDRS" help:"Proxies whose X-Forwarded-For names the client."`
	LogLevel       slog.Level        `default:"info" help:"debug, info, warn or error."`
	LogFormat      string            `default:"text" enum:"text,json" help:"text or json."`
}

func (f serverFlags) check() error {
	for flag, value := range map[string]time.Duration{"--attempt-timeout": f.AttemptTimeout, "--retention": f.Retention, "--alert-after": f.AlertAfter} {
		if value <= 0 {
			return fmt.Errorf("%s must be longer than zero", flag)
		}
	}
	return nil
}

func (f serverFlags) catalog() (*event.Catalog, error) {
	catalog := event.BuiltIn()
	if f.Catalog == "" {
		return catalog, nil
	}
	file, err := os.ReadFile(f.Catalog)
	if err == nil {
		err = catalog.Extend(file)
	}
	if err != nil {
		return nil, fmt.Errorf("--catalog %s: %w", f.Catalog, err)
	}
	return catalog, nil
}

func (f serverFlags) logger(out io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

func (f serverFlags) publicURL(listening net.Addr) (*url.URL, error) {
	if f.PublicURL == "" {
		host, _, _ := net.SplitHostPort(f.Addr)
		_, port, err := net.SplitHostPort(listening.String())
		if host == "" || net.ParseIP(host).IsUnspecified() {
			host = "localhost"
		}
		return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}, err
	}
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(f.PublicURL), "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.Path != "" || base.RawQuery != "" || base.User != nil {
		return nil, fmt.Errorf("--public-url must be a scheme and a host with no path, such as https://webhooks.example")
	}
	return &url.URL{Scheme: base.Scheme, Host: strings.ToLower(base.Host)}, nil
}

func commaSeparated(text []byte) []string {
	return strings.Fields(strings.ReplaceAll(string(text), ",", " "))
}

// networks is a list of CIDRs, in which a bare address stands for itself.
type networks []netip.Prefix

func (n *networks) UnmarshalText(text []byte) error {
	for _, item := range commaSeparated(text) {
		network, err := netip.ParsePrefix(item)
		if address, addressErr := netip.ParseAddr(item); addressErr == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is not a network such as 127.0.0.0/8", item)
		}
		*n = append(*n, network.Masked())
	}
	return nil
}
