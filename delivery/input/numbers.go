package input

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	// ambiguousNumber matches the likes of "1.000", which is a thousand in Brazil and one in English.
	ambiguousNumber = regexp.MustCompile(`^-?[1-9][0-9]{0,2}[.,][0-9]{3}$`)
	// groupedNumbers are the ways to write thousands, by the mark between the groups.
	groupedNumbers = map[string]*regexp.Regexp{
		".": regexp.MustCompile(`^-?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?$`),
		",": regexp.MustCompile(`^-?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?$`),
		" ": regexp.MustCompile(`^-?[1-9][0-9]{0,2}( [0-9]{3})+([.,][0-9]+)?$`),
	}
	thousandsMarks = map[model.Language]string{model.Portuguese: ".", model.English: ","}
)

// PlainNumber removes a typed number's thousands separators, and gives it a decimal point. It does not check that the
// rest is a number. Both languages accept a decimal comma or point. The language matters only for "10.000" or "10,000",
// which is ten thousand if it has that language's thousands separator. Otherwise it is refused as ambiguous, because
// few people mean three decimals, and a wrong guess is off by a factor of a thousand.
func PlainNumber(field, typed string, language model.Language) (string, error) {
	digits := strings.Join(strings.Fields(Trim(typed)), " ")
	if ambiguousNumber.MatchString(digits) && !strings.Contains(digits, thousandsMarks[language]) {
		return "", problem.AmbiguousNumber.At(field, digits)
	}
	for mark, grouped := range groupedNumbers {
		if grouped.MatchString(digits) {
			digits = strings.ReplaceAll(digits, mark, "")
			break
		}
	}
	return strings.Replace(digits, ",", ".", 1), nil
}

// Unambiguous returns a plain number so that both languages read it alike, since the language
// may be switched while a form is open. To that end it gives a number with three decimals a fourth.
func Unambiguous(digits string) string {
	if ambiguousNumber.MatchString(digits) {
		return digits + "0"
	}
	return digits
}

// ParseNumber reads a number typed in a language. It returns nil for an empty field, and NaN for what is no number.
// That is outside every range, so the caller refuses it with a message that states the allowed one.
func ParseNumber(field, typed string, language model.Language) (*float64, error) {
	digits, err := PlainNumber(field, typed, language)
	if err != nil || digits == "" {
		return nil, err
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		number = math.NaN()
	}
	return &number, nil
}

// FormatNumber is the inverse of ParseNumber, in either language.
func FormatNumber(number float64) string {
	return Unambiguous(strconv.FormatFloat(number, 'f', -1, 64))
}
