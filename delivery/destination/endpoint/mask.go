package endpoint

import (
	"strings"
)

// Mask stands wherever a password or a header's value would be shown. Sent back
// in an edit, it means "keep the saved one".
const Mask = "********"

// IsMask reports whether a typed value is Mask, perhaps with asterisks deleted or added by mistake. A single asterisk
// is not, since it is a real value in headers such as If-Match.
func IsMask(typed string) bool {
	return len(typed) > 1 && strings.Trim(typed, "*") == ""
}

// IsEditedMask reports whether a typed value could be a new credential or what is left of Mask.
// Whatever is typed into Mask leaves at least half of its asterisks together.
func IsEditedMask(typed string) bool {
	return typed == "*" || (!IsMask(typed) && strings.Contains(typed, Mask[:len(Mask)/2]))
}
