package filter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

var (
	// decimal matches an amount written as a string, which some platforms do to avoid rounding. Java's and Python's
	// decimals may have an exponent, as in "0E-8". The groups are the sign, the whole part and the rest.
	decimal = regexp.MustCompile(`^(?:(-)|\+)?0*([0-9]+)((?:\.[0-9]+)?(?:E[+-]?[0-9]{1,2})?)$`)
	// withComma matches an amount with a decimal comma. Three digits after it could be thousands, so that stays text.
	withComma = regexp.MustCompile(`^-?[0-9]+(\.[0-9]{3})*,[0-9]{1,2}$`)
	fromComma = strings.NewReplacer(".", "", ",", ".")
)

// asNumber returns the value if it is a number, the number that it holds if it is a numeric string, and otherwise nil.
func asNumber(value jsontext.Value) jsontext.Value {
	if value.Kind() == '0' {
		return value
	}
	text, _ := jsondoc.TextOf(value)
	if withComma.MatchString(text) {
		text = fromComma.Replace(text)
	}
	if parts := decimal.FindStringSubmatch(text); parts != nil {
		return jsontext.Value(parts[1] + parts[2] + parts[3])
	}
	return nil
}

// IsNumeric reports whether a value is compared as a number.
func IsNumeric(value jsontext.Value) bool { return asNumber(value) != nil }

// valueSet holds the values that a field is compared with for equality. A number equals its string form, but two
// strings are equal only as written, since "007" and "7" may be different codes.
type valueSet struct {
	// exact has the canonical form of each value, and numericText the canonical number of each numeric string.
	exact, numericText map[string]bool
	hasNumbers         bool
	timestamps         []timestamp
	zone               *time.Location
}

func newValueSet(values []jsontext.Value, zone *time.Location) valueSet {
	set := valueSet{exact: map[string]bool{}, numericText: map[string]bool{}, zone: zone}
	for _, value := range values {
		set.exact[string(jsondoc.Canonical(value))] = true
		if value.Kind() == '0' {
			set.hasNumbers = true
		} else if number := asNumber(value); number != nil {
			set.numericText[string(jsondoc.Canonical(number))] = true
		} else if at, isTimestamp := parseTimestamp(value, zone); isTimestamp {
			set.timestamps = append(set.timestamps, at)
		}
	}
	return set
}

func (set valueSet) has(n *node) bool {
	if set.exact[string(n.canonical())] || set.numericText[string(n.canonical())] {
		return true
	}
	if set.hasNumbers && n.value.Kind() == '"' {
		if number := asNumber(n.value); number != nil {
			return set.exact[string(jsondoc.Canonical(number))]
		}
	}
	if len(set.timestamps) == 0 {
		return false
	}
	at, isTimestamp := parseTimestamp(n.value, set.zone)
	isSame := func(wanted timestamp) bool { return at.compare(wanted) == 0 }
	return isTimestamp && slices.ContainsFunc(set.timestamps, isSame)
}

// timestamp is an instant, or a whole day, in the workspace's zone.
type timestamp struct {
	time.Time
	isDay bool
}

// zoneName is what Go, Java and SQL clients write after a time or its offset.
var zoneName = regexp.MustCompile(`( [A-Z]{3,4}|\[[A-Za-z_/]+\])$`)

// parseTimestamp reads an ISO 8601 date or time.
func parseTimestamp(value jsontext.Value, zone *time.Location) (timestamp, bool) {
	text, _ := jsondoc.TextOf(value)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return timestamp{Time: day, isDay: true}, true
	}
	name := zoneName.FindString(text)
	text = strings.TrimSuffix(text, name)
	if at, err := event.ParseTime("", text); err == nil {
		return timestamp{Time: at.In(zone)}, true
	}
	wall, err := event.ParseTime("", text+"Z")
	if name == " UTC" || name == " GMT" {
		return timestamp{Time: wall.In(zone)}, err == nil
	}
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	at := time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), zone)
	return timestamp{Time: at}, err == nil
}

// compare compares whole days if either side is one, so that "up to 5 March" includes all of that day.
func (m timestamp) compare(other timestamp) int {
	if m.isDay || other.isDay {
		return cmp.Or(cmp.Compare(m.Year(), other.Year()), cmp.Compare(m.YearDay(), other.YearDay()))
	}
	return m.Compare(other.Time)
}

func isOrderable(value jsontext.Value) bool {
	_, isTimestamp := parseTimestamp(value, time.UTC)
	return isTimestamp || IsNumeric(value)
}

// compare orders a field against a condition's value, as numbers or as timestamps, whichever both are.
func compare(field, value jsontext.Value, zone *time.Location) (order int, isComparable bool) {
	if wanted := asNumber(value); wanted != nil {
		found := asNumber(field)
		if found == nil {
			return 0, false
		}
		return jsondoc.CompareNumbers(string(found), string(wanted)), true
	}
	found, isFound := parseTimestampOrDay(field, zone)
	wanted, isWanted := parseTimestampOrDay(value, zone)
	return found.compare(wanted), isFound && isWanted
}

// parseTimestampOrDay parses a timestamp, or else just the date at the start of a string.
func parseTimestampOrDay(value jsontext.Value, zone *time.Location) (timestamp, bool) {
	if at, isTimestamp := parseTimestamp(value, zone); isTimestamp {
		return at, true
	}
	text, _ := jsondoc.TextOf(value)
	day, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return timestamp{Time: day, isDay: true}, err == nil
}
