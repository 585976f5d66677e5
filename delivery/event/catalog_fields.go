package event

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/fieldpath"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Field has an owner's words for one field of a kind.
type Field struct {
	// Path is written as in a filter, without the kind. In a Kind, it is canonical.
	Path string
	// Label is optional.
	Label  model.Wording
	Values []ValueWord
}

// ValueWord is an owner's word for one value of a field.
type ValueWord struct {
	// Value is the content of a string, or else a JSON literal such as true.
	Value string
	Word  model.Wording
}

// Name returns the field's label, or its path if it has none.
func (f Field) Name() model.Wording { return cmp.Or(f.Label, model.Untranslated(f.Path)) }

// WordFor returns the word for a value, which is not set if the catalog has none.
func (f Field) WordFor(value jsontext.Value) model.Wording {
	if i := f.valueIndex(ValueKey(value)); i >= 0 {
		return f.Values[i].Word
	}
	return model.Wording{}
}

func (f Field) valueIndex(key string) int {
	return slices.IndexFunc(f.Values, func(known ValueWord) bool { return known.Value == key })
}

// IsLaterValue reports whether the catalog lists a value, and not first. The first is the one that objects start with.
func (f Field) IsLaterValue(value jsontext.Value) bool { return f.valueIndex(ValueKey(value)) > 0 }

// ValueKey returns a value as ValueWord.Value has it.
func ValueKey(value jsontext.Value) string {
	if text, isText := jsondoc.TextOf(value); isText {
		return text
	}
	return string(value)
}

// Field returns the words for a path, however it steps into lists. Without any, the field has only the path.
func (k Kind) Field(path string) Field {
	for _, key := range fieldpath.LookupKeys(path) {
		if i := k.fieldIndex(key); i >= 0 {
			field := k.Fields[i]
			field.Path = path
			return field
		}
	}
	return Field{Path: path}
}

func (k Kind) fieldIndex(canonical string) int {
	return slices.IndexFunc(k.Fields, func(known Field) bool {
		return fieldpath.WithoutAny(known.Path) == fieldpath.WithoutAny(canonical)
	})
}

// addField adds the words for a field. If the kind has it already, a new label replaces the old, and values are merged.
func (k *Kind) addField(path string, entry jsondoc.Document) error {
	if err := entry.RejectUnknown("", "path", "label", "values"); err != nil {
		return err
	}
	steps, isValid := fieldpath.Parse(path)
	if !isValid || steps[0].IsAny {
		return errors.New("path: must be a field's name or a dotted path, such as buyer.email")
	}
	label, labelErr := readWording(entry, "label", "")
	values, valuesErr := entry.Child("", "values")
	if err := errors.Join(labelErr, valuesErr); err != nil {
		return err
	}
	path = steps.String()
	if k.fieldIndex(path) < 0 {
		k.Fields = append(k.Fields, Field{Path: path})
	}
	field := &k.Fields[k.fieldIndex(path)]
	field.Label = cmp.Or(label, field.Label)
	for _, value := range values {
		word, err := readWording(values, value.Name, value.Name)
		if err != nil {
			return fmt.Errorf("values.%w", err)
		}
		if i := field.valueIndex(value.Name); i >= 0 {
			field.Values[i].Word = word
		} else {
			field.Values = append(field.Values, ValueWord{Value: value.Name, Word: word})
		}
	}
	return nil
}
