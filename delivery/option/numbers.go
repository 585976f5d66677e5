package option

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

var numberOrNoLimit = format[*float64]{
	jsonShape: "number, or null for no limit",
	parse:     parseNumber,
	spell:     spellNumber,
}

var numberOrDefault = format[*float64]{
	jsonShape: "whole number, or null for the default",
	parse:     parseNumber,
	spell:     spellNumber,
}

var (
	// ambiguousNumber matches the likes of "1.000", which is a thousand in Brazil and one in English.
	ambiguousNumber = regexp.MustCompile(`^[1-9][0-9]{0,2}[.,][0-9]{3}$`)
	// groupedNumbers are the ways to write thousands, by the mark between the groups.
	groupedNumbers = map[string]*regexp.Regexp{
		".": regexp.MustCompile(`^[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?$`),
		",": regexp.MustCompile(`^[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?$`),
		" ": regexp.MustCompile(`^[1-9][0-9]{0,2}( [0-9]{3})+([.,][0-9]+)?$`),
	}
	thousandsMarks = map[model.Language]string{model.Portuguese: ".", model.English: ","}
)

// parseNumber takes a decimal comma or point in either language, and gives nil for a blank. The page's
// language decides only what "10.000" or "10,000" is: thousands if that is how it writes them. Otherwise
// the owner is asked, as few mean a rate with three decimals, and a wrong guess is off by a thousand times.
func parseNumber(field formField) (*float64, error) {
	digits := strings.Join(strings.Fields(input.Trim(field.first())), " ")
	if digits == "" {
		return nil, nil
	}
	if ambiguousNumber.MatchString(digits) && !strings.Contains(digits, thousandsMarks[field.language]) {
		return nil, problem.AmbiguousNumber.At(field.name, digits)
	}
	number, err := strconv.ParseFloat(strings.Replace(ungrouped(digits), ",", ".", 1), 64)
	if err != nil {
		// NaN lies in no range, so the option refuses it with the message that names its own.
		number = math.NaN()
	}
	return &number, nil
}

func ungrouped(digits string) string {
	for mark, grouped := range groupedNumbers {
		if grouped.MatchString(digits) {
			return strings.ReplaceAll(digits, mark, "")
		}
	}
	return digits
}

// spellNumber writes what both languages read alike, since the language may be switched while
// the form is open. To that end it gives a number with three decimals a fourth.
func spellNumber(number *float64) []string {
	if number == nil {
		return nil
	}
	digits := strconv.FormatFloat(*number, 'f', -1, 64)
	if ambiguousNumber.MatchString(digits) {
		digits += "0"
	}
	return []string{digits}
}
