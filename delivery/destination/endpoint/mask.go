package endpoint

import (
	"strings"
)

// Mask is shown in place of a password or a header's value. Sent back in an edit, it means "keep the saved value".
const Mask = "********"

// IsMask reports whether a typed value is Mask, perhaps with asterisks deleted or added by mistake. A single asterisk
// is not, since it is a real value in headers such as If-Match.
func IsMask(typed string) bool {
	return len(typed) > 1 && strings.Trim(typed, "*") == ""
}

// IsEditedMask reports whether a typed value is ambiguous: either a new credential or a partly edited Mask. Typing into
// Mask always leaves at least half of its asterisks adjacent.
func IsEditedMask(typed string) bool {
	return typed == "*" || (!IsMask(typed) && strings.Contains(typed, Mask[:len(Mask)/2]))
}
