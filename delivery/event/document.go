// Package event builds and reads event envelopes, and holds the catalog of
// their types. It is pure: no I/O, no clock.
package event

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Limits on any JSON that Arauto takes.
const (
	MaxBytes = 1 << 20
	MaxDepth = 64
)

// Field is one member of a JSON object, as its author spelled it.
type Field struct {
	Name   string
	Value  jsontext.Value
	quoted []byte
}

// Document is a JSON object that keeps its key order and the spelling of every
// name, string and number, which decoding into a map would lose.
type Document []Field

// Parse checks that text is one JSON object within the limits and drops the
// white space between its tokens. Problems name it as field.
func Parse(field string, text []byte) (Document, error) {
	if len(text) > MaxBytes {
		return nil, problem.TooLarge.At(field, MaxBytes>>10)
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if nestsTooDeep(text) {
		return nil, problem.TooDeep.At(field, MaxDepth)
	}
	compact, err := jsontext.AppendFormat(make([]byte, 0, len(text)), text, jsontext.PreserveRawStrings(true))
	if err != nil {
		return nil, syntaxProblem(field, text, err)
	}
	return Split(field, compact)
}

// nestsTooDeep runs before the parser, whose own much higher limit would be
// reported as bad syntax.
func nestsTooDeep(text []byte) bool {
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return true
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return false
}

func syntaxProblem(field string, text []byte, err error) error {
	cause, offset := err.Error(), 0
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		cause, offset = syntax.Err.Error(), min(int(syntax.ByteOffset), len(text))
		if errors.Is(err, jsontext.ErrDuplicateName) {
			cause = "duplicate key " + string(syntax.JSONPointer)
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		cause = "the text ends too early"
	}
	before := text[:offset]
	line := bytes.Count(before, []byte("\n")) + 1
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return problem.NotJSON.At(field, line, column, cause)
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Split reads the members of an object that is already valid and compact, such
// as a value inside a Document or a stored body.
func Split(field string, object jsontext.Value) (Document, error) {
	if object.Kind() != '{' {
		return nil, problem.WrongType.At(field, "object")
	}
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(bytes.NewBuffer(object), jsontext.AllowDuplicateNames(true))
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	// The decoder's own results are only good until its next call.
	next := func() ([]byte, error) {
		value, err := decoder.ReadValue()
		end := int(decoder.InputOffset())
		return object[end-len(value) : end : end], err
	}
	document := make(Document, 0, 16) // on the stack; the copy below has the exact size
	for decoder.PeekKind() != '}' {
		quoted, err := next()
		if err != nil {
			return nil, err
		}
		value, err := next()
		if err != nil {
			return nil, err
		}
		document = append(document, Field{Name: unquote(quoted), Value: value, quoted: quoted})
	}
	return append(Document{}, document...), nil
}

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
	changed := append(make(Document, 0, len(d)+1), d...)
	if i := d.index(name); i >= 0 {
		changed[i].Value = value
		return changed
	}
	return append(changed, Field{Name: name, Value: value, quoted: Quote(name)})
}

// Bytes returns the document as compact JSON.
func (d Document) Bytes() jsontext.Value { return d.appendTo(nil) }

func (d Document) appendTo(out []byte) []byte {
	out = append(out, '{')
	for i, field := range d {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, field.quoted...), ':'), field.Value...)
	}
	return append(out, '}')
}

// Only refuses any field that is not among known. Path is the document's own
// place in the request, such as "data.", or empty at the top.
func (d Document) Only(path string, known ...string) error {
	for _, field := range d {
		if !slices.Contains(known, field.Name) {
			return problem.UnknownField.At(path+field.Name, strings.Join(known, ", "))
		}
	}
	return nil
}

// Text returns a string field, or "" when it is absent or null.
func (d Document) Text(path, name string) (string, error) {
	switch value := d.Get(name); {
	case IsAbsent(value):
		return "", nil
	case value.Kind() == '"':
		return unquote(value), nil
	}
	return "", problem.WrongType.At(path+name, "string")
}

// Child returns an object field, or nil when it is absent or null.
func (d Document) Child(path, name string) (Document, error) {
	if value := d.Get(name); !IsAbsent(value) {
		return Split(path+name, value)
	}
	return nil, nil
}

// Decode stores a field in target, which stays as it is when the field is
// absent. Shape describes the JSON that target takes, for the message.
func (d Document) Decode(name, shape string, target any) error {
	if value := d.Get(name); value != nil && json.Unmarshal(value, target) != nil {
		return problem.WrongType.At(name, shape)
	}
	return nil
}

// IsAbsent reports whether value is missing or null.
func IsAbsent(value jsontext.Value) bool { return value == nil || value.Kind() == 'n' }

// Quote returns text as a JSON string, escaping only what JSON demands.
func Quote(text string) jsontext.Value {
	// The only error is for invalid UTF-8, which is replaced all the same.
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

func unquote(quoted []byte) string {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1])
	}
	// Parse has already refused what would fail here.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return string(text)
}

// Indent lays JSON out for reading, with every literal as it was written.
func Indent(text []byte) string {
	value := jsontext.Value(text).Clone()
	if err := value.Indent(jsontext.WithIndent("  ")); err != nil {
		return string(text)
	}
	return string(value)
}
