package option

import (
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// codec is how values of one type are written in JSON and in a form.
type codec[T any] struct {
	// jsonShape completes the message "must be a JSON …".
	jsonShape string
	// decode, if set, reads JSON that is not null. Without it, T's own type says how.
	decode func(name string, value jsontext.Value) (T, error)
	// parse reads what a form sent for a field, and spell is its inverse.
	parse func(formField) (T, error)
	spell func(name string, value T) url.Values
	// isSlowToParse has parse run once and at once, since an edit is applied several times and inside
	// a transaction. It is then given neither the destination nor the rules.
	isSlowToParse bool
}

// formField is what a form sent for one option, with what it takes to understand that.
type formField struct {
	name   string
	form   url.Values
	typing shape.Typing
	// soFar is the destination with the form's earlier options applied.
	soFar Settings
	rules Rules
}

// first returns the field's only value, or "" if the form did not send the field.
func (f formField) first() string { return f.form.Get(f.name) }

// part is first for an option that has several fields.
func (f formField) part(name string) string { return f.form.Get(f.name + "." + name) }

// FieldsOf returns those of a form's values that belong to an option: its own field, or its
// parts, such as oauth2.scopes.
func FieldsOf(form url.Values, name string) url.Values {
	fields := url.Values{}
	for field, values := range form {
		if field == name || strings.HasPrefix(field, name+".") {
			fields[field] = values
		}
	}
	return fields
}

var text = codec[string]{
	jsonShape: "string",
	parse:     func(field formField) (string, error) { return field.first(), nil },
	spell:     func(name, value string) url.Values { return url.Values{name: {value}} },
}

var checkbox = codec[bool]{
	jsonShape: "boolean",
	parse:     func(field formField) (bool, error) { return field.first() != "", nil },
	spell: func(name string, ticked bool) url.Values {
		if ticked {
			return url.Values{name: {"1"}}
		}
		return url.Values{name: nil}
	},
}

var headerLines = codec[endpoint.Headers]{
	decode: func(name string, value jsontext.Value) (headers endpoint.Headers, err error) {
		if json.Unmarshal(jsondoc.AsMap(value), &headers) != nil {
			return nil, problem.WrongType.At(name, "object whose values are strings")
		}
		return headers, nil
	},
	parse: func(field formField) (endpoint.Headers, error) { return endpoint.ParseHeaders(field.first()) },
	spell: func(name string, headers endpoint.Headers) url.Values { return url.Values{name: {headers.Lines()}} },
}

var tickedPatterns = codec[[]string]{
	jsonShape: "array of strings",
	parse:     func(field formField) ([]string, error) { return widestPatterns(field.form[field.name]), nil },
	spell:     func(name string, patterns []string) url.Values { return url.Values{name: patterns} },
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
