package jsondoc

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Equal reports whether two valid JSON values mean the same. Key order, escapes
// and the spelling of numbers do not count; every digit of a number does.
func Equal(a, b jsontext.Value) bool { return equalByParts(a, b, maxPartLevels) }

// maxPartLevels bounds equalByParts, which reads a value again at each level.
const maxPartLevels = 4

// equalByParts compares lists and objects part by part. Most parts have the same bytes, and so need no Canonical.
func equalByParts(a, b jsontext.Value, levels int) bool {
	isEqual := func(a, b jsontext.Value) bool { return equalByParts(a, b, levels-1) }
	switch {
	case bytes.Equal(a, b):
		return true
	case a.Kind() != b.Kind():
		return false
	case levels > 0 && a.Kind() == '[':
		return slices.EqualFunc(Elements(a), Elements(b), isEqual)
	case levels > 0 && a.Kind() == '{':
		aMembers, aErr := Split("", a)
		bMembers, bErr := Split("", b)
		return aErr == nil && bErr == nil && maps.EqualFunc(aMembers.Values(), bMembers.Values(), isEqual)
	}
	return bytes.Equal(Canonical(a), Canonical(b))
}

// Canonical returns bytes that are the same exactly for values that are Equal.
// The library's own canonical form rounds large integers, so it cannot be used.
// Stored fingerprints are made from these bytes, so their form never changes.
func Canonical(value jsontext.Value) []byte {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true))
	return appendCanonical(nil, decoder)
}

func appendCanonical(out []byte, decoder *jsontext.Decoder) []byte {
	token, err := decoder.ReadToken()
	if err != nil {
		return out
	}
	kind := token.Kind()
	switch kind {
	case '"':
		return append(out, Quote(token.String())...)
	case '0':
		return append(out, canonicalNumber(token.String())...)
	case '[':
		out = append(out, '[')
		for hasMore(decoder) {
			out = appendCanonical(out, decoder)
			out = append(out, ',')
		}
	case '{':
		var members [][]byte
		for hasMore(decoder) {
			name := appendCanonical(nil, decoder)
			nameAndValue := appendCanonical(name, decoder)
			members = append(members, nameAndValue)
		}
		slices.SortFunc(members, bytes.Compare)
		out = append(out, '{')
		out = append(out, bytes.Join(members, []byte(","))...)
	default:
		return append(out, byte(kind))
	}
	return appendCanonical(out, decoder) // the closing bracket
}

func hasMore(decoder *jsontext.Decoder) bool {
	kind := decoder.PeekKind()
	return kind != ']' && kind != '}' && kind != jsontext.KindInvalid
}

// canonicalNumber writes a number as its significant digits and an exponent.
// It never expands the exponent, so 1e999999999 costs no more than its text.
func canonicalNumber(number string) string {
	sign, digits, exponent := splitNumber(number)
	if digits == "" {
		return "0"
	}
	return sign + digits + "e" + exponent
}

// splitNumber splits a number into its sign, significant digits and exponent. For zero, digits is empty.
func splitNumber(number string) (sign, digits, exponent string) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(number), "e")
	unsigned := strings.TrimPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits = strings.TrimRight(padded, "0")
	trailingZeros := len(padded) - len(digits)
	return mantissa[:len(mantissa)-len(unsigned)], digits, addToDecimal(exponent, int64(trailingZeros-len(fraction)))
}

// CompareNumbers orders two JSON numbers by their exact values.
func CompareNumbers(a, b string) int {
	aSign, aDigits, aExponent := splitNumber(a)
	bSign, bDigits, bExponent := splitNumber(b)
	direction := signOf(aSign, aDigits)
	if other := signOf(bSign, bDigits); other != direction {
		return cmp.Compare(direction, other)
	}
	aMagnitude := addToDecimal(aExponent, int64(len(aDigits)))
	bMagnitude := addToDecimal(bExponent, int64(len(bDigits)))
	return direction * cmp.Or(compareIntegers(aMagnitude, bMagnitude), strings.Compare(aDigits, bDigits))
}

func signOf(sign, digits string) int {
	switch {
	case digits == "":
		return 0
	case sign == "-":
		return -1
	}
	return 1
}

// compareIntegers compares decimal integers of any length, which must have no leading zeros.
func compareIntegers(a, b string) int {
	aIsNegative := strings.HasPrefix(a, "-")
	bIsNegative := strings.HasPrefix(b, "-")
	bySize := cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	switch {
	case aIsNegative && bIsNegative:
		return -bySize
	case aIsNegative:
		return -1
	case bIsNegative:
		return 1
	}
	return bySize
}

// addToDecimal adds a small number to a decimal of any length in linear time,
// where math/big would take quadratic time to read a hostile one.
func addToDecimal(decimal string, delta int64) string {
	digits := []byte(strings.TrimLeft(decimal, "+-0"))
	sign := ""
	if strings.HasPrefix(decimal, "-") {
		sign = "-"
	}
	if len(digits) <= 18 {
		small, _ := strconv.ParseInt(sign+"0"+string(digits), 10, 64) // 18 digits always fit
		return strconv.FormatInt(small+delta, 10)
	}
	// The decimal is far larger than delta, so its sign stays and only its digits change.
	carry := delta
	if sign == "-" {
		carry = -delta
	}
	digits = append([]byte{'0'}, digits...)
	for i := len(digits) - 1; carry != 0; i-- {
		sum := int64(digits[i]-'0') + carry
		digit := (sum%10 + 10) % 10
		digits[i] = byte('0' + digit)
		carry = (sum - digit) / 10
	}
	return sign + strings.TrimLeft(string(digits), "0")
}
