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
	// decimal matches the text in which some platforms write amounts, so as to keep them from being rounded. Java's and
	// Python's decimals may have an exponent, as in "0E-8". The groups are the sign, the whole part and the rest.
	decimal = regexp.MustCompile(`^(?:(-)|\+)?0*([0-9]+)((?:\.[0-9]+)?(?:E[+-]?[0-9]{1,2})?)$`)
	// withComma is an amount as Brazilians write it. With three places it could be thousands, and is left as text.
	withComma = regexp.MustCompile(`^-?[0-9]+(\.[0-9]{3})*,[0-9]{1,2}$`)
	fromComma = strings.NewReplacer(".", "", ",", ".")
)

// numberIn returns a number, or the one that a text spells, or else nil.
func numberIn(value jsontext.Value) jsontext.Value {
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

// SpellsNumber reports whether a value is compared as a number.
func SpellsNumber(value jsontext.Value) bool { return numberIn(value) != nil }

// valueSet is what a field is to equal. A number equals the text that spells it, but two
// texts are equal only as written, since "007" and "7" may well be two codes.
type valueSet struct {
	// exact has the canonical form of each value, and spelled that of each number that a text among them spells.
	exact, spelled map[string]bool
	hasNumbers     bool
	moments        []moment
	zone           *time.Location
}

func newValueSet(values []jsontext.Value, zone *time.Location) valueSet {
	set := valueSet{exact: map[string]bool{}, spelled: map[string]bool{}, zone: zone}
	for _, value := range values {
		set.exact[string(jsondoc.Canonical(value))] = true
		if value.Kind() == '0' {
			set.hasNumbers = true
		} else if number := numberIn(value); number != nil {
			set.spelled[string(jsondoc.Canonical(number))] = true
		} else if at, isMoment := momentIn(value, zone); isMoment {
			set.moments = append(set.moments, at)
		}
	}
	return set
}

func (set valueSet) has(n *node) bool {
	if set.exact[string(n.canonical())] || set.spelled[string(n.canonical())] {
		return true
	}
	if set.hasNumbers && n.value.Kind() == '"' {
		if number := numberIn(n.value); number != nil {
			return set.exact[string(jsondoc.Canonical(number))]
		}
	}
	if len(set.moments) == 0 {
		return false
	}
	at, isMoment := momentIn(n.value, set.zone)
	return isMoment && slices.ContainsFunc(set.moments, func(wanted moment) bool { return at.compare(wanted) == 0 })
}

// moment is an instant, or a whole day, in the workspace's zone.
type moment struct {
	time.Time
	isDay bool
}

// zoneName is what Go, Java and SQL clients write after a time or its offset.
var zoneName = regexp.MustCompile(`( [A-Z]{3,4}|\[[A-Za-z_/]+\])$`)

// momentIn reads an ISO 8601 date or time.
func momentIn(value jsontext.Value, zone *time.Location) (moment, bool) {
	text, _ := jsondoc.TextOf(value)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return moment{Time: day, isDay: true}, true
	}
	name := zoneName.FindString(text)
	text = strings.TrimSuffix(text, name)
	if at, err := event.ParseTime("", text); err == nil {
		return moment{Time: at.In(zone)}, true
	}
	wall, err := event.ParseTime("", text+"Z")
	if name == " UTC" || name == " GMT" {
		return moment{Time: wall.In(zone)}, err == nil
	}
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	at := time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), zone)
	return moment{Time: at}, err == nil
}

// compare goes by days if either is one, so that "up to 5 March" takes in all of that day.
func (m moment) compare(other moment) int {
	if m.isDay || other.isDay {
		return cmp.Or(cmp.Compare(m.Year(), other.Year()), cmp.Compare(m.YearDay(), other.YearDay()))
	}
	return m.Compare(other.Time)
}

func hasOrder(value jsontext.Value) bool {
	_, isMoment := momentIn(value, time.UTC)
	return isMoment || SpellsNumber(value)
}

// compare orders a field against a condition's value, as numbers or as moments, whichever both are.
func compare(field, value jsontext.Value, zone *time.Location) (order int, isComparable bool) {
	if wanted := numberIn(value); wanted != nil {
		found := numberIn(field)
		if found == nil {
			return 0, false
		}
		return jsondoc.CompareNumbers(string(found), string(wanted)), true
	}
	found, isFound := momentOrDayIn(field, zone)
	wanted, isWanted := momentOrDayIn(value, zone)
	return found.compare(wanted), isFound && isWanted
}

// momentOrDayIn takes the day of a text that begins with a date and goes on in some other way.
func momentOrDayIn(value jsontext.Value, zone *time.Location) (moment, bool) {
	if at, isMoment := momentIn(value, zone); isMoment {
		return at, true
	}
	text, _ := jsondoc.TextOf(value)
	day, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return moment{Time: day, isDay: true}, err == nil
}
