package event

import (
	"errors"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// EnsureIdentity checks that an object's state belongs to the given kind and id, and
// adds those two fields where they are absent.
func EnsureIdentity(state jsondoc.Document, kind, id string) (jsondoc.Document, error) {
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

// These bound the cost of InnermostChanges, which reads a value again at each level and repeats a name for each part.
const (
	maxChangeDepth = 4
	maxChangeName  = 200
	maxChangeBytes = 64 << 10
)

// InnermostChanges returns the event's changes with each object or list narrowed to the parts that differ, under names
// such as items[0].quantity. Before is nil for a part that is new.
func (e Envelope) InnermostChanges() []FieldChange {
	var changes []FieldChange
	for _, change := range e.Changes() {
		changes = append(changes, change.innermost(maxChangeDepth)...)
	}
	return changes
}

func (c FieldChange) innermost(levels int) []FieldChange {
	var parts []FieldChange
	switch {
	case levels == 0, len(c.Name) > maxChangeName, len(c.Before)+len(c.After) > maxChangeBytes:
	case c.Before.Kind() == '{' && c.After.Kind() == '{':
		parts = c.members()
	case c.Before.Kind() == '[' && c.After.Kind() == '[':
		parts = c.elements()
	}
	var changes []FieldChange
	for _, part := range parts {
		if part.Before == nil || part.After == nil || !jsondoc.Equal(part.Before, part.After) {
			changes = append(changes, part.innermost(levels-1)...)
		}
	}
	if len(changes) == 0 {
		return []FieldChange{c}
	}
	return changes
}

func (c FieldChange) members() []FieldChange {
	before, beforeErr := jsondoc.Split(c.Name, c.Before)
	after, afterErr := jsondoc.Split(c.Name, c.After)
	if beforeErr != nil || afterErr != nil {
		return nil
	}
	oldValues := before.Values()
	newValues := after.Values()
	var members []FieldChange
	for _, field := range before.Overlay(after) {
		members = append(members, FieldChange{
			Name: c.Name + "." + field.Name, Before: oldValues[field.Name], After: newValues[field.Name],
		})
	}
	return members
}

// elements pairs two lists' elements by position. It returns nil if the lengths differ, since no pairing is known then.
func (c FieldChange) elements() []FieldChange {
	before := jsondoc.Elements(c.Before)
	after := jsondoc.Elements(c.After)
	if len(before) != len(after) {
		return nil
	}
	elements := make([]FieldChange, len(before))
	for i := range before {
		elements[i] = FieldChange{Name: c.Name + "[" + strconv.Itoa(i) + "]", Before: before[i], After: after[i]}
	}
	return elements
}
