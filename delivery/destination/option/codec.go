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
	// jsonType completes the message "must be a JSON …".
	jsonType string
	// decodeJSON, if set, decodes a value that is not null. Otherwise the value is unmarshalled into T.
	decodeJSON func(name string, value jsontext.Value) (T, error)
	// parseForm reads what a form sent for a field, and encodeForm is its inverse.
	parseForm  func(formField) (T, error)
	encodeForm func(name string, value T) url.Values
	// isSlowToParse makes parseForm run once, up front, since an edit is applied several times and inside a
	// transaction. It then gets neither the current settings nor the rules.
	isSlowToParse bool
}

// formField is what a form sent for one option, with the context needed to parse it.
type formField struct {
	name   string
	form   url.Values
	typing shape.Codec
	// current is the destination with the form's earlier options applied.
	current Settings
	rules   Rules
}

// value returns the field's only value, or "" if the form did not send the field.
func (f formField) value() string { return f.form.Get(f.name) }

// part returns one field of an option that has several, such as oauth2.scopes.
func (f formField) part(name string) string { return f.form.Get(f.name + "." + name) }

// FieldsOf returns the form values that belong to an option: its own field, or its parts, such as oauth2.scopes.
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
	jsonType:   "string",
	parseForm:  func(field formField) (string, error) { return field.value(), nil },
	encodeForm: func(name, value string) url.Values { return url.Values{name: {value}} },
}

// idOutsideForm is for an id that the form does not show, and so leaves as it is.
var idOutsideForm = codec[*string]{
	decodeJSON: func(name string, value jsontext.Value) (*string, error) {
		id, err := jsondoc.Document{}.With(name, value).TextOrID(name)
		return &id, err
	},
	parseForm:  func(field formField) (*string, error) { return &field.current.ExternalID, nil },
	encodeForm: func(string, *string) url.Values { return nil },
}

var checkbox = codec[bool]{
	jsonType:  "boolean",
	parseForm: func(field formField) (bool, error) { return field.value() != "", nil },
	encodeForm: func(name string, checked bool) url.Values {
		if checked {
			return url.Values{name: {"1"}}
		}
		return url.Values{name: nil}
	},
}

var headerLines = codec[endpoint.Headers]{
	decodeJSON: func(name string, value jsontext.Value) (headers endpoint.Headers, err error) {
		if json.Unmarshal(jsondoc.AsMap(value), &headers) != nil {
			return nil, problem.WrongType.At(name, "object whose values are strings")
		}
		return headers, nil
	},
	parseForm:  func(field formField) (endpoint.Headers, error) { return endpoint.ParseHeaders(field.value()) },
	encodeForm: func(name string, headers endpoint.Headers) url.Values { return url.Values{name: {headers.Lines()}} },
}

var patternCheckboxes = codec[[]string]{
	jsonType:   "array of strings",
	parseForm:  typesIn,
	encodeForm: func(name string, patterns []string) url.Values { return url.Values{name: patterns} },
}

// widestPatterns drops the boxes that are checked only because a wildcard above them is.
func widestPatterns(checked []string, optIn model.OptInTypes) []string {
	// More than this cannot come from the form, and would cost quadratic time.
	const maxBoxes = 2000
	checked = checked[:min(len(checked), maxBoxes)]
	var widest []string
	for _, pattern := range checked {
		covers := func(other string) bool { return other != pattern && model.Patterns{other}.Match(pattern, optIn) }
		if !slices.ContainsFunc(checked, covers) {
			widest = append(widest, pattern)
		}
	}
	return widest
}
