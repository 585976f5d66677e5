package option

import (
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/store/model"
)

// format is how values of one type are written in JSON and in a form.
type format[T any] struct {
	// jsonShape completes the message "must be a JSON …".
	jsonShape string
	// parse reads what a form sent for a field, and spell is its inverse.
	parse func(formField) (T, error)
	spell func(T) []string
}

// formField is what a form sent for one option, from a page in the given language.
type formField struct {
	name     string
	values   []string
	language model.Language
}

// first returns the field's only value, or "" if the form did not send the field.
func (f formField) first() string {
	if len(f.values) == 0 {
		return ""
	}
	return f.values[0]
}

var text = format[string]{
	jsonShape: "string",
	parse:     func(field formField) (string, error) { return field.first(), nil },
	spell:     func(value string) []string { return []string{value} },
}

var checkbox = format[bool]{
	jsonShape: "boolean",
	parse:     func(field formField) (bool, error) { return field.first() != "", nil },
	spell: func(ticked bool) []string {
		if ticked {
			return []string{"1"}
		}
		return nil
	},
}

var headerLines = format[endpoint.Headers]{
	jsonShape: "object whose values are strings",
	parse:     func(field formField) (endpoint.Headers, error) { return endpoint.ParseHeaders(field.first()) },
	spell:     func(headers endpoint.Headers) []string { return []string{headers.Lines()} },
}

var tickedPatterns = format[[]string]{
	jsonShape: "array of strings",
	parse:     func(field formField) ([]string, error) { return widestPatterns(field.values), nil },
	spell:     func(patterns []string) []string { return patterns },
}

// widestPatterns drops the boxes that are ticked only because a wildcard above them is.
func widestPatterns(ticked []string) []string {
	// More than this cannot come from the form, and would cost quadratic time.
	const maxBoxes = 2000
	ticked = ticked[:min(len(ticked), maxBoxes)]
	var widest []string
	for _, pattern := range ticked {
		covers := func(other string) bool { return other != pattern && model.Patterns{other}.Match(pattern) }
		if !slices.ContainsFunc(ticked, covers) {
			widest = append(widest, pattern)
		}
	}
	return widest
}
