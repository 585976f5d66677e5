// Package endpoint holds the rules on where and how a destination is reached:
// its URL, the addresses that it may resolve to, and its credentials. It is
// pure: it looks up no name and opens no connection.
package endpoint

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// MaxURLLength limits a destination's URL, in characters.
const MaxURLLength = 2048

// Mask stands wherever a password or a header's value would be shown. Sent back
// in an edit, it means "keep the saved one".
const Mask = "********"

// URL is a destination's address.
type URL struct {
	// Shown is the address as the owner wrote it, tidied, with Mask for a password.
	Shown string
	// Wire is what is requested: punycode, no credentials, no fragment.
	Wire           *url.URL
	User, Password string
}

// Underscores are not legal in host names, but real servers have them.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.VerifyDNSLength(true))

var (
	asciiHost = regexp.MustCompile(`^[a-z0-9_.-]+$`)
	// Resolvers disagree on forms such as 127.1 and 0x7f000001.
	numericHost = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

// ParseURL reads an address as people paste it. Its problems never quote the
// input, which may hold a password.
func ParseURL(text string) (URL, error) {
	text = problem.Trim(text)
	if len(text) <= MaxURLLength && strings.ContainsFunc(text, unicode.IsSpace) {
		return URL{}, problem.SpaceInURL.At("url")
	}
	if err := problem.RequireText("url", text, MaxURLLength); err != nil {
		return URL{}, err
	}
	return parseURL(text)
}

func parseURL(text string) (URL, error) {
	scheme, rest, _ := strings.Cut(text, "://")
	if scheme = strings.ToLower(scheme); scheme != "https" && scheme != "http" {
		return URL{}, problem.NotHTTPS.At("url")
	}
	authority, target := rest, ""
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority, target = rest[:end], rest[end:]
	}
	at := strings.LastIndexByte(authority, '@') + 1
	credentials, hostPort := authority[:at], strings.ToLower(authority[at:])
	sent, _, _ := strings.Cut(target, "#")
	path, query, hasQuery := strings.Cut(sent, "?")
	if hasQuery {
		query = "?" + escape(query, "")
	}
	wire, err := url.Parse(scheme + "://" + escape(credentials, unsafeInPath+"[]") + hostPort + escape(path, unsafeInPath) + query)
	if err != nil || strings.Contains(hostPort, "%") || !encodeHost(wire) {
		return URL{}, problem.BadURL.At("url")
	}
	parsed := URL{Wire: wire, User: wire.User.Username()}
	parsed.Password, _ = wire.User.Password()
	wire.User = nil
	if parsed.Password != "" {
		user, _, _ := strings.Cut(credentials, ":")
		credentials = user + ":" + Mask + "@"
	}
	parsed.Shown = scheme + "://" + credentials + hostPort + target
	return parsed, nil
}

// Were one of these left in a path, net/url would encode the whole path anew
// and turn %2F into a slash.
const unsafeInPath = "\"<>\\^`{|}"

// escape percent-encodes non-ASCII bytes and those in also, and nothing else.
func escape(text, also string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		if c > '~' || strings.IndexByte(also, c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// encodeHost turns the host into punycode, and reports whether it and the port are valid.
func encodeHost(wire *url.URL) bool {
	port := wire.Port()
	if number, err := strconv.ParseUint(port, 10, 16); port != "" && (err != nil || number == 0) {
		return false
	}
	if address, err := netip.ParseAddr(wire.Hostname()); err == nil {
		return address.Is6() == strings.HasPrefix(wire.Host, "[")
	}
	host, err := hostNames.ToASCII(strings.TrimSuffix(wire.Hostname(), "."))
	if err != nil || !asciiHost.MatchString(host) || numericHost.MatchString(host) || strings.HasSuffix(host, ".") {
		return false
	}
	wire.Host = strings.TrimSuffix(host+":"+port, ":")
	return true
}

// HasCredentials reports whether requests carry Basic authorization.
func (u URL) HasCredentials() bool { return u.User != "" || u.Password != "" }
