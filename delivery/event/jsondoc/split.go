package jsondoc

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// nestedLevels is how many levels of objects inside a document are split in the same pass, which saves Child another.
// They reach an event's data.object.
const nestedLevels = 2

// Split reads the members of an object that is known to be valid and compact, such
// as a value inside a Document or a stored body. The Document shares the object's memory.
func Split(field string, object jsontext.Value) (Document, error) { return split(field, object, 0) }

// SplitNested is Split for a caller who goes on with Child.
func SplitNested(field string, object jsontext.Value) (Document, error) {
	return split(field, object, nestedLevels)
}

func split(field string, object jsontext.Value, levels int) (Document, error) {
	if object.Kind() != '{' {
		return nil, problem.WrongType.At(field, "object")
	}
	return newSlicer(object, alreadyChecked).members(levels)
}

// splitAndCheck is SplitNested for compact text that may be anything.
func splitAndCheck(text []byte) (Document, error) {
	if !bytes.HasPrefix(text, []byte("{")) {
		return nil, errNotOneObject
	}
	s := newSlicer(text)
	document, err := s.members(nestedLevels)
	if err == nil && s.offset() < len(text) {
		return nil, errNotOneObject
	}
	return document, err
}

var errNotOneObject = errors.New("not one JSON object")

// alreadyChecked keeps a decoder from looking for duplicates again, which would cost it a set of names.
var alreadyChecked = jsontext.AllowDuplicateNames(true)

// Elements returns the elements of a valid JSON array, which share its memory, and none for any other value.
func Elements(value jsontext.Value) (elements []jsontext.Value) {
	if value.Kind() != '[' {
		return nil
	}
	s := newSlicer(value, alreadyChecked)
	_, err := s.decoder.ReadToken()
	for err == nil && hasMore(s.decoder) {
		var element jsontext.Value
		element, err = s.value()
		elements = append(elements, element)
	}
	return elements
}

// slicer reads values as slices of its text. The decoder's own results are valid only until its next call.
type slicer struct {
	text    []byte
	decoder *jsontext.Decoder
}

func newSlicer(text []byte, options ...jsontext.Options) slicer {
	return slicer{text, jsontext.NewDecoder(bytes.NewBuffer(text), options...)}
}

func (s slicer) offset() int { return int(s.decoder.InputOffset()) }

func (s slicer) value() (jsontext.Value, error) {
	value, err := s.decoder.ReadValue()
	end := s.offset()
	return s.text[end-len(value) : end : end], err
}

// members reads an object, and a number of levels of the objects in it.
func (s slicer) members(levels int) (Document, error) {
	if _, err := s.decoder.ReadToken(); err != nil {
		return nil, err
	}
	// This slice stays on the stack, and the copy that is returned has the exact size.
	fields := make([]Field, 0, 16)
	for s.decoder.PeekKind() != '}' {
		field, err := s.field(levels)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	_, err := s.decoder.ReadToken()
	return append(Document{}, fields...), err
}

func (s slicer) field(levels int) (field Field, err error) {
	field.quotedName, err = s.value()
	if err != nil {
		return Field{}, err
	}
	field.Name = unquote(field.quotedName)
	if levels == 0 || s.decoder.PeekKind() != '{' {
		field.Value, err = s.value()
		return field, err
	}
	start := s.offset() + len(":")
	members, err := s.members(levels - 1)
	if err != nil {
		return Field{}, err
	}
	field.Value = s.text[start:s.offset():s.offset()]
	field.split = &splitObject{text: field.Value, members: members}
	return field, nil
}

// splitObject is an object's members, with the text that they are from.
type splitObject struct {
	text    jsontext.Value
	members Document
}
