package endpoint

import (
	"regexp"
	"strings"
)

// Mask stands wherever a password or a header's value would be shown. Sent back
// in an edit, it means "keep the saved one".
const Mask = "********"

// IsMask reports whether a typed value is Mask, perhaps with asterisks deleted or added by a slip.
// A single asterisk is not, since it is a real value in headers such as If-Match.
func IsMask(typed string) bool {
	return len(typed) > 1 && strings.Trim(typed, "*") == ""
}

// IsDamagedMask reports whether a typed value could be a new credential or what is left of Mask.
// Whatever is typed into Mask leaves at least half of its asterisks together.
func IsDamagedMask(typed string) bool {
	return typed == "*" || (!IsMask(typed) && strings.Contains(typed, Mask[:len(Mask)/2]))
}

// MaskTokens hides the places in a URL where services put a token: the user, the query's values and a chat's path.
// It works on the text alone, so it also serves an address that today's rules would refuse.
func MaskTokens(address string) string {
	if ChatFormatOf(address) != "" {
		address = MaskChatURL(address)
	}
	address, _, _ = strings.Cut(address, "#")
	address, query, hasQuery := strings.Cut(address, "?")
	address = userInURL.ReplaceAllString(address, "://"+Mask+"@")
	if !hasQuery {
		return address
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		parameters[i] = Mask
		if name, value, _ := strings.Cut(parameter, "="); strings.Trim(value, "=") != "" {
			parameters[i] = name + "=" + Mask
		}
	}
	return address + "?" + strings.Join(parameters, "&")
}

var userInURL = regexp.MustCompile(`://[^/]*@`)
