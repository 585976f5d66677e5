package event

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Identify checks that an object's state belongs to the given kind and id, and
// adds those two fields where they are absent.
func Identify(state jsondoc.Document, kind, id string) (jsondoc.Document, error) {
	state, idErr := ensureEquals(state, "", "id", id)
	state, kindErr := ensureEquals(state, "", "object", kind)
	if state.Get("deleted").Kind() == 't' {
		return nil, problem.Reserved.At("deleted")
	}
	return state, errors.Join(idErr, kindErr)
}

// Previous returns the previous_attributes of a change: the whole earlier value
// of each top-level field that differs or is gone, and null for one that is new.
func Previous(before, after jsondoc.Document) jsondoc.Document {
	oldValues := before.Values()
	newValues := after.Values()
	var previous jsondoc.Document
	for _, field := range before {
		newValue, kept := newValues[field.Name]
		if !kept || !jsondoc.Equal(field.Value, newValue) {
			previous = append(previous, field)
		}
	}
	for _, field := range after {
		if _, existed := oldValues[field.Name]; !existed {
			field.Value = jsondoc.Null
			previous = append(previous, field)
		}
	}
	return previous
}

// FieldChange is one field before and after an event. After is nil for a field that is gone.
type FieldChange struct {
	Name          string
	Before, After jsontext.Value
}

// Changes pairs each previous attribute with the field's new value.
func (e Envelope) Changes() []FieldChange {
	newValues := e.Object.Values()
	changes := make([]FieldChange, len(e.Previous))
	for i, field := range e.Previous {
		changes[i] = FieldChange{Name: field.Name, Before: field.Value, After: newValues[field.Name]}
	}
	return changes
}
