package model

import (
	"regexp"
	"strconv"
	"strings"
)

// StatusCodes is one HTTP status code or a whole class of them. The zero value stands for any response, or none.
type StatusCodes struct{ Lowest, Highest int }

// SuccessCodes are the codes by which a delivery succeeds.
var SuccessCodes = StatusCodes{Lowest: 200, Highest: 299}

var statusCodesPattern = regexp.MustCompile(`^[1-5]([0-9][0-9]|xx)$`)

// ParseStatusCodes reads a code such as "404", or a class such as "5xx" in either letter case.
func ParseStatusCodes(typed string) (StatusCodes, bool) {
	typed = strings.ToLower(typed)
	if !statusCodesPattern.MatchString(typed) {
		return StatusCodes{}, false
	}
	// The pattern guarantees that both are numbers.
	lowest, _ := strconv.Atoi(strings.ReplaceAll(typed, "x", "0"))
	highest, _ := strconv.Atoi(strings.ReplaceAll(typed, "x", "9"))
	return StatusCodes{Lowest: lowest, Highest: highest}, true
}

// String is the inverse of ParseStatusCodes, and empty for the zero value.
func (c StatusCodes) String() string {
	switch {
	case !c.IsSet():
		return ""
	case c.Lowest == c.Highest:
		return strconv.Itoa(c.Lowest)
	}
	return strconv.Itoa(c.Lowest/100) + "xx"
}

// IsSet reports whether c is not the zero value, and so restricts the codes.
func (c StatusCodes) IsSet() bool { return c != StatusCodes{} }

// AreSuccesses reports whether the codes are 2xx, or one of that class.
func (c StatusCodes) AreSuccesses() bool { return c.Lowest/100 == 2 }

// IsOneSuccess reports whether this is a single code of the class 2xx. Nearly every delivery has such a code, so 2xx
// codes are not indexed, and filtering a list by one needs a scan.
func (c StatusCodes) IsOneSuccess() bool { return c.AreSuccesses() && c != SuccessCodes }
