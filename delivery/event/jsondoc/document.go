// Package jsondoc reads and changes JSON objects without re-encoding them, so that a
// publisher's key order, escapes and numbers reach the receiver as they were written.
// It is pure: no I/O, no clock.
package jsondoc

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Field is one member of a JSON object, as its author wrote it.
type Field struct {
	Name       string
	Value      jsontext.Value
	quotedName []byte
	// split is nil unless the value was split with its document. It is stale if Value has been changed since.
	split *splitObject
}

// Document is a JSON object that keeps its key order and the spelling of every
// name, string and number, which decoding into a map would lose.
type Document []Field

// Get returns a field's value, or nil when the field is absent.
func (d Document) Get(name string) jsontext.Value {
	if i := d.index(name); i >= 0 {
		return d[i].Value
	}
	return nil
}

func (d Document) index(name string) int {
	return slices.IndexFunc(d, func(f Field) bool { return f.Name == name })
}

// With returns a copy in which name has value: in its old place, or last.
func (d Document) With(name string, value jsontext.Value) Document {
	changed := make(Document, len(d), len(d)+1)
	copy(changed, d)
	if i := d.index(name); i >= 0 {
		changed[i].Value = value
		return changed
	}
	return append(changed, Field{Name: name, Value: value, quotedName: Quote(name)})
}

// Values returns each field's value by its name. It is for comparing two documents,
// where calling Get for every field would take quadratic time.
func (d Document) Values() map[string]jsontext.Value {
	values := make(map[string]jsontext.Value, len(d))
	for _, field := range d {
		values[field.Name] = field.Value
	}
	return values
}

// Overlay returns a copy that has the top-level fields of patch in place of its own, and patch's new ones last.
func (d Document) Overlay(patch Document) Document {
	own := d.Values()
	patched := patch.Values()
	merged := slices.Clone(d)
	for i, field := range merged {
		if value, replaced := patched[field.Name]; replaced {
			merged[i].Value = value
		}
	}
	for _, field := range patch {
		if _, present := own[field.Name]; !present {
			merged = append(merged, field)
		}
	}
	return merged
}

// Bytes returns the document as compact JSON.
func (d Document) Bytes() jsontext.Value { return d.AppendTo(make([]byte, 0, d.Size())) }

// Size returns enough room for the document's Bytes.
func (d Document) Size() int {
	size := len("{}")
	for _, field := range d {
		size += len(field.quotedName) + len(field.Value) + len(":,")
	}
	return size
}

// AppendTo appends the document's Bytes to out.
func (d Document) AppendTo(out []byte) []byte {
	out = append(out, '{')
	for i, field := range d {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, field.quotedName...)
		out = append(out, ':')
		out = append(out, field.Value...)
	}
	return append(out, '}')
}

// RejectUnknown refuses any field that is not among known. Path is the document's own
// place in the request, such as "data.", or empty at the top.
func (d Document) RejectUnknown(path string, known ...string) error {
	for _, field := range d {
		if !slices.Contains(known, field.Name) {
			return problem.UnknownField.At(path+field.Name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Text returns a string field, or "" when it is absent or null. An error names the field as errorPrefix+name.
func (d Document) Text(errorPrefix, name string) (string, error) {
	switch value := d.Get(name); {
	case IsAbsent(value):
		return "", nil
	case value.Kind() == '"':
		return unquote(value), nil
	}
	return "", problem.WrongType.At(errorPrefix+name, "string")
}

// AsMap returns {} in place of [], which is how PHP and Lua write a map that is empty. Anything else stays as it is.
func AsMap(value jsontext.Value) jsontext.Value {
	if string(bytes.TrimSpace(value)) == "[]" {
		return jsontext.Value("{}")
	}
	return value
}

// Child returns a field that holds a map, or nil when it is absent or null.
func (d Document) Child(errorPrefix, name string) (Document, error) {
	i := d.index(name)
	if i < 0 || IsAbsent(d[i].Value) {
		return nil, nil
	}
	if split := d[i].split; split != nil && bytes.Equal(split.text, d[i].Value) {
		return split.members, nil
	}
	return Split(errorPrefix+name, AsMap(d[i].Value))
}

// Decode unmarshals a field into target, which is unchanged if the field is absent. shape describes the expected
// JSON, for the error message.
func (d Document) Decode(name, shape string, target any) error {
	value := d.Get(name)
	if value == nil {
		return nil
	}
	if err := json.Unmarshal(value, target); err != nil {
		return problem.WrongType.At(name, shape)
	}
	return nil
}

// Null is JSON's null.
var Null = jsontext.Value("null")

// IsAbsent reports whether value is missing or null.
func IsAbsent(value jsontext.Value) bool { return value == nil || value.Kind() == 'n' }

// IsNested reports whether value is an object or an array.
func IsNested(value jsontext.Value) bool { return value.Kind() == '{' || value.Kind() == '[' }

// Encode returns a Go value as JSON. Invalid UTF-8 in it is replaced, so that
// no stored text can keep a response from being written.
func Encode(value any) (jsontext.Value, error) {
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true))
}

// From returns a Go struct as a document.
func From(value any) (Document, error) {
	encoded, err := Encode(value)
	if err != nil {
		return nil, err
	}
	return Split("", encoded)
}

// OrNull makes a zero value encode as null.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// Quote returns text as a JSON string, escaping only what JSON demands.
func Quote(text string) jsontext.Value {
	// The only error is for invalid UTF-8, which is replaced all the same.
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

// TextOf returns the text of a valid JSON string, and reports false for any other value.
func TextOf(value jsontext.Value) (string, bool) {
	if value.Kind() != '"' {
		return "", false
	}
	return unquote(value), true
}

// List returns values as a JSON array, each as it is written.
func List(values []jsontext.Value) jsontext.Value {
	list := jsontext.Value("[")
	for i, value := range values {
		if i > 0 {
			list = append(list, ',')
		}
		list = append(list, value...)
	}
	return append(list, ']')
}

func unquote(quoted []byte) string {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1])
	}
	// Parse has already refused what would fail here.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return string(text)
}

// TextOrID reads a field that holds an id or a phone number, which may be a string or a whole number.
func (d Document) TextOrID(name string) (string, error) {
	if value := d.Get(name); wholeNumber.Match(value) {
		return string(value), nil
	}
	return d.Text("", name)
}

var wholeNumber = regexp.MustCompile(`^[0-9]+$`)
