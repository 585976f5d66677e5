package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/destination/recipe"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
)

// serverFlags are the flags shared by serve, demo and check.
type serverFlags struct {
	Addr           string          `default:"127.0.0.1:8080" help:"Listening address."`
	PublicURL      string          `placeholder:"URL" help:"Base of links; https makes cookies Secure (default: from --addr)."`
	AllowNetwork   networks        `placeholder:"CIDRS" help:"Networks that destinations may reach although not public, over plain http too."`
	RetrySchedule  policy.Schedule `default:"${published_schedule}" help:"Waits between attempts; a cycle has one attempt more."`
	AttemptTimeout time.Duration   `default:"10s" help:"Limit on an attempt, from DNS look-up to the end of the response."`
	Retention      time.Duration   `default:"30d" help:"How long history is kept after its delivery finished."`
	AlertAfter     time.Duration   `default:"15m" help:"How long a destination fails before its owners are alerted."`
	SMTPURL        string          `name:"smtp-url" placeholder:"URL" help:"Mail server for alerts: smtp://user:password@host:587, or smtps://…"`
	MailFrom       string          `placeholder:"ADDRESS" help:"Sender of e-mail."`
	Catalog        string          `placeholder:"FILE" help:"JSON file that adds object kinds and event types, or replaces the built-in ones. SIGHUP reloads it."`
	MetricsAddr    string          `placeholder:"ADDRESS" help:"Serve Prometheus /metrics on a listener of its own."`
	TrustedProxy   networks        `placeholder:"CIDRS" help:"Proxies whose X-Forwarded-For names the client."`
	Drain          time.Duration   `default:"0s" help:"After SIGTERM, how long /healthz answers 503 while all else still works."`
	LogLevel       slog.Level      `default:"info" help:"debug, info, warn or error."`
	LogFormat      string          `default:"text" enum:"text,json" help:"text or json."`
	egressFlags
	platformFlags
}

func (f serverFlags) checkDurations() error {
	for flag, value := range map[string]time.Duration{
		"--attempt-timeout": f.AttemptTimeout,
		"--retention":       f.Retention,
		"--alert-after":     f.AlertAfter,
	} {
		if value <= 0 {
			return fmt.Errorf("%s must be longer than zero", flag)
		}
	}
	if f.Drain < 0 {
		return errors.New("--drain cannot be negative")
	}
	return nil
}

// retentionWarning returns a warning if --retention is short enough to be a mistake, such as 3m for three months.
func (f serverFlags) retentionWarning() string {
	if f.Retention <= 0 || f.Retention >= 24*time.Hour {
		return ""
	}
	amount, unit := f.Retention.Hours(), "hours"
	if f.Retention < time.Hour {
		amount, unit = f.Retention.Minutes(), "minutes"
	}
	return fmt.Sprintf("--retention is only %.3g %s (%s), after which events and deliveries are deleted; "+
		"m stands for minutes, and three months are 90d", amount, unit, f.Retention)
}

func (f serverFlags) catalog() (*event.Catalog, error) {
	catalog := event.BuiltIn()
	if f.Catalog == "" {
		return catalog, nil
	}
	file, err := readText(f.Catalog)
	if err == nil {
		err = catalog.Extend(file)
	}
	if err == nil {
		err = filter.CheckTriggers(catalog)
	}
	if err == nil {
		_, err = recipe.Of(catalog)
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

// publicURL returns --public-url, or else the address at which the server can be reached on this machine.
func (f serverFlags) publicURL(listening net.Addr) (*url.URL, error) {
	if f.PublicURL != "" {
		return parsePublicURL(f.PublicURL)
	}
	host, _, _ := net.SplitHostPort(f.Addr)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	// The port comes from the listener, since --addr may leave it to the system.
	_, port, err := net.SplitHostPort(listening.String())
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}, err
}

func parsePublicURL(typed string) (*url.URL, error) {
	invalid := errors.New("--public-url must be a scheme and a host with no path, such as https://webhooks.example")
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(typed), "/"))
	if err != nil {
		return nil, invalid
	}
	isWeb := base.Scheme == "http" || base.Scheme == "https"
	isOnlyHost := base.Host != "" && base.Path == "" && base.RawQuery == "" && base.User == nil
	if !isWeb || !isOnlyHost {
		return nil, invalid
	}
	return &url.URL{Scheme: base.Scheme, Host: strings.ToLower(base.Host)}, nil
}

// networks is a list of CIDRs, with commas or spaces between them.
type networks []netip.Prefix

func (n *networks) UnmarshalText(text []byte) error {
	for item := range strings.FieldsSeq(strings.ReplaceAll(string(text), ",", " ")) {
		network, err := parseNetwork(item)
		if err != nil {
			return fmt.Errorf("%q is not a network such as 127.0.0.0/8", item)
		}
		*n = append(*n, network.Masked())
	}
	return nil
}

// parseNetwork parses a CIDR, or a bare address as a network of that one address.
func parseNetwork(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Prefix(address.BitLen())
	}
	return netip.ParsePrefix(text)
}
