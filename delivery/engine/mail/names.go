package mail

import (
	netmail "net/mail"
	"net/netip"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// isASCII reports whether text is all ASCII: any other character takes more than one byte.
func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// asciiDomain converts an internationalized domain to Punycode. ASCII domains stay as they are, because the IDNA rules
// would refuse a name like mail_relay.
func asciiDomain(domain string) (string, error) {
	if isASCII(domain) {
		return domain, nil
	}
	return idna.Lookup.ToASCII(domain)
}

// mailbox is an address whose domain is in ASCII.
type mailbox struct{ name, user, domain string }

func parseMailbox(text string) (mailbox, error) {
	address, err := netmail.ParseAddress(text)
	if err != nil {
		return mailbox{}, err
	}
	at := strings.LastIndexByte(address.Address, '@')
	domain, err := asciiDomain(address.Address[at+1:])
	return mailbox{name: address.Name, user: address.Address[:at], domain: domain}, err
}

// header returns the mailbox for From or To.
func (m mailbox) header() *netmail.Address {
	return &netmail.Address{Name: m.name, Address: m.user + "@" + m.domain}
}

// path returns the mailbox for the commands MAIL and RCPT: in angle brackets, without its name.
func (m mailbox) path() string {
	m.name = ""
	return m.header().String()
}

// greeting returns the argument of EHLO. RFC 5321, section 4.1.4, wants a full domain name or else
// the client's address in brackets, and strict servers refuse a bare name such as a container's.
func greeting(ownName string, local netip.Addr) string {
	name, err := asciiDomain(strings.TrimSuffix(ownName, "."))
	_, notAnAddress := netip.ParseAddr(name)
	if err == nil && notAnAddress != nil && strings.Contains(name, ".") {
		return name
	}
	local = local.Unmap().WithZone("")
	if local.Is6() {
		return "[IPv6:" + local.String() + "]"
	}
	return "[" + local.String() + "]"
}
