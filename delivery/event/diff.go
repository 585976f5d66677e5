package event

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// Identify checks that an object's state belongs to the given kind and id, and
// adds those two fields where they are absent.
func Identify(state Document, kind, id string) (Document, error) {
	state, idErr := pin(state, "", "id", id)
	state, kindErr := pin(state, "", "object", kind)
	if state.Get("deleted").Kind() == 't' {
		return nil, problem.Reserved.At("deleted")
	}
	return state, errors.Join(idErr, kindErr)
}

func (d Document) positions() map[string]int {
	positions := make(map[string]int, len(d))
	for i, field := range d {
		positions[field.Name] = i
	}
	return positions
}

// Overlay returns d with the top-level fields of patch in place of its own.
func (d Document) Overlay(patch Document) Document {
	merged, positions := slices.Clone(d), d.positions()
	for _, field := range patch {
		if i, present := positions[field.Name]; present {
			merged[i].Value = field.Value
		} else {
			merged = append(merged, field)
		}
	}
	return merged
}

// Previous returns the previous_attributes of a change: the whole earlier value
// of each top-level field that differs or is gone, and null for one that is new.
func Previous(before, after Document) (previous Document) {
	inBefore, inAfter := before.positions(), after.positions()
	for _, field := range before {
		if i, kept := inAfter[field.Name]; !kept || !Equal(field.Value, after[i].Value) {
			previous = append(previous, field)
		}
	}
	for _, field := range after {
		if _, existed := inBefore[field.Name]; !existed {
			field.Value = jsontext.Value("null")
			previous = append(previous, field)
		}
	}
	return previous
}

// Change is one field before and after an event. After is nil for a field that is gone.
type Change struct {
	Name          string
	Before, After jsontext.Value
}

// Changes pairs each previous attribute with the field's new value.
func (e Envelope) Changes() []Change {
	changes, positions := make([]Change, len(e.Previous)), e.Object.positions()
	for i, field := range e.Previous {
		changes[i] = Change{Name: field.Name, Before: field.Value}
		if at, present := positions[field.Name]; present {
			changes[i].After = e.Object[at].Value
		}
	}
	return changes
}
