package option

import (
	"net/url"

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

func parseNumber(field formField) (*float64, error) {
	return input.ParseNumber(field.name, field.value(), field.typing.Language)
}

func encodeNumber(name string, number *float64) url.Values {
	if number == nil {
		return url.Values{name: nil}
	}
	return url.Values{name: {input.FormatNumber(*number)}}
}
