package model

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// URLParts is an address split into parts. Each keeps its typed spelling, which url.Parse would not preserve.
type URLParts struct {
	// Scheme and HostPort are in lower case.
	Scheme string
	// Userinfo is empty, or ends in "@".
	Userinfo string
	HostPort string
	// Target is the path, the query and the fragment.
	Target string
}

// SplitURL splits any text where a URL parser would, and never fails.
func SplitURL(text string) URLParts {
	scheme, rest, _ := strings.Cut(text, "://")
	authorityEnd := strings.IndexAny(rest, "/?#")
	if authorityEnd < 0 {
		authorityEnd = len(rest)
	}
	hostStart := strings.LastIndexByte(rest[:authorityEnd], '@') + 1
	return URLParts{
		Scheme:   strings.ToLower(scheme),
		Userinfo: rest[:hostStart],
		HostPort: strings.ToLower(rest[hostStart:authorityEnd]),
		Target:   rest[authorityEnd:],
	}
}

// SplitURLToShow splits a saved address for display. An earlier release saved addresses whose password ends the host
// early (see HasCutPassword). For such an address it drops everything between the scheme and the last "@".
func SplitURLToShow(address string) URLParts {
	parts := SplitURL(address)
	if !parts.HasCutPassword() {
		return parts
	}
	return SplitURL(parts.Scheme + "://" + address[strings.LastIndexByte(address, '@'):])
}

// String joins the parts again, with any credentials that they hold.
func (u URLParts) String() string { return u.Scheme + "://" + u.Userinfo + u.HostPort + u.Target }

// Origin is the scheme, the host and the port.
func (u URLParts) Origin() string { return u.Scheme + "://" + u.HostPort }

// IsHTTP reports whether the scheme is https or http.
func (u URLParts) IsHTTP() bool { return u.Scheme == "https" || u.Scheme == "http" }

// IsValidPort reports whether a port is from 1 to 65535, or empty for the scheme's default.
func IsValidPort(port string) bool {
	number, err := strconv.ParseUint(port, 10, 16)
	return port == "" || (err == nil && number > 0)
}

var (
	// atHost is an "@" with what could be a host after it. Its first group is that host's name.
	atHost = regexp.MustCompile(`@([^@/?#:&=]+|\[[0-9A-Fa-f:]+\])(?::[0-9]*)?(?:[/?#]|$)`)
	// usualPorts are far likelier to be ports than the start of a password.
	usualPorts = []string{"80", "443", "8080", "8443"}
)

// HasCutPassword reports whether a "#", "/" or "?" in a password seems to have ended the host early.
// In https://conta.loja:2024#verde@hooks.example, any parser takes conta.loja for the host and 2024
// for its port, so that events would go to the wrong host and the password would be shown.
func (u URLParts) HasCutPassword() bool {
	at := atHost.FindStringSubmatchIndex(u.Target)
	if at == nil {
		return false
	}
	between := u.Target[:at[0]]
	laterHost := u.Target[at[2]:at[3]]
	host, port, hasPort := strings.Cut(u.HostPort, ":")
	switch {
	case strings.HasPrefix(host, "["):
		return false
	case strings.HasPrefix(between, "#"):
		return true
	case !hasPort && !strings.Contains(u.Userinfo, ":"):
		// Without a colon there is no password.
		return false
	case strings.Contains(between, "#"), hasPort && (port == "" || !IsValidPort(port)):
		return true
	case isPlainlyHost(host, port), !strings.Contains(laterHost, "."):
		return false
	case strings.Contains(between, "?") && strings.Contains(between, "="):
		// This is a parameter's value, as in ?email=ana@loja.example.
		return false
	case !strings.Contains(host, "."):
		return true
	}
	// An "@" belongs to the path if it begins a segment, as in /@ana, or stands in any but the first.
	return hasPort && between != "/" && strings.Count(between, "/") <= 1
}

func isPlainlyHost(host, port string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || host == "localhost" || (strings.Contains(host, ".") && slices.Contains(usualPorts, port))
}
