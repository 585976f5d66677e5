package option

import (
	"math"
	"net/url"
	"strconv"

	"github.com/arauto-webhooks/arauto/delivery/input"
)

var numberOrNoLimit = codec[*float64]{
	jsonType:   "number, or null for no limit",
	parseForm:  parseNumber,
	encodeForm: encodeNumber,
}

var numberOrDefault = codec[*float64]{
	jsonType:   "whole number, or null for the default",
	parseForm:  parseNumber,
	encodeForm: encodeNumber,
}

// parseNumber reads a number typed in the page's language. It returns nil for an empty field.
func parseNumber(field formField) (*float64, error) {
	digits, err := input.PlainNumber(field.name, field.value(), field.typing.Language)
	if err != nil || digits == "" {
		return nil, err
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		// NaN is outside every range, so the option refuses it with a message that states the allowed range.
		number = math.NaN()
	}
	return &number, nil
}

func encodeNumber(name string, number *float64) url.Values {
	if number == nil {
		return url.Values{name: nil}
	}
	return url.Values{name: {input.Unambiguous(strconv.FormatFloat(*number, 'f', -1, 64))}}
}
