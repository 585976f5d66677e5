package account

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// Client is where a request came from.
type Client struct {
	Address, UserAgent string
	// IsProxy says that Address seems to be an untrusted proxy's, and so is shared by all visitors. ForwardedFor is
	// then the client address that the proxy reports, if any. It may be forged.
	IsProxy      bool
	ForwardedFor string
}

// throttleKey names the client for a limit that spans accounts. Counting a
// proxy as one client there would let an anonymous client lock every owner out.
func (c Client) throttleKey(email string) string {
	if !c.IsProxy {
		return c.network()
	}
	return c.network() + " for " + cmp.Or(Client{Address: c.ForwardedFor}.network(), email)
}

// network returns the client's address, or its /64 for IPv6, since one machine can have a whole /64.
func (c Client) network() string {
	if address, err := netip.ParseAddr(c.Address); err == nil && address.Unmap().Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return c.Address
}

type userAgentToken struct{ token, name string }

// A User-Agent also names the browsers and systems that its own derive from, so the first match in each list wins.
var (
	browserTokens = []userAgentToken{
		{"Edg", "Edge"}, {"OPR/", "Opera"}, {"SamsungBrowser/", "Samsung Internet"},
		{"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"}, {"Chrome/", "Chrome"}, {"CriOS/", "Chrome"},
		{"Safari/", "Safari"},
	}
	systemTokens = []userAgentToken{
		{"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Android", "Android"}, {"Windows", "Windows"},
		{"Macintosh", "Mac"}, {"CrOS", "ChromeOS"}, {"Linux", "Linux"},
	}
)

// browser returns a name by which a person can recognise their sign-in, or "". None of it is the client's own text.
func (c Client) browser() string {
	var names []string
	for _, marks := range [][]userAgentToken{browserTokens, systemTokens} {
		found := slices.IndexFunc(marks, func(m userAgentToken) bool { return strings.Contains(c.UserAgent, m.token) })
		if found >= 0 {
			names = append(names, marks[found].name)
		}
	}
	return strings.Join(names, " · ")
}
