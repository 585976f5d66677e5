package filter

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/fieldpath"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Subject is an event that is being judged. It reads each part of the
// event once, however many conditions ask about it, and is for one goroutine.
type Subject struct {
	kind      string
	isCreated bool
	// hasWholeValues says that previous has all the earlier value of each field that it names.
	// A publisher may give only the keys that changed, at any depth.
	hasWholeValues bool
	object         *node
	previous       *node
}

// NewSubject makes an event ready to be judged.
func NewSubject(e event.Envelope, source model.Source) *Subject {
	return &Subject{
		kind:           e.Kind(),
		isCreated:      strings.HasSuffix(e.Type, "."+event.Created),
		hasWholeValues: source != model.FromAPI,
		object:         objectNode(e.Object),
		previous:       objectNode(e.Previous),
	}
}

// Block is why an event does not pass a destination's filters.
type Block struct {
	Condition Condition
	// Row is the condition with any other that the form shows in the same row.
	Row Conditions
	// Found is what the event has in the condition's field, or nil if that is missing. Several values make a list.
	Found jsontext.Value
}

// Block returns the first condition that keeps the event from being sent, or nil if it passes.
func (s *Subject) Block(rules Rules) *Block {
	for _, r := range rules[s.kind] {
		if found := s.object.at(r.path); !r.holds(s, found) {
			return &Block{Condition: r.Condition, Row: r.row, Found: valueOf(found)}
		}
	}
	return nil
}

func valueOf(found []*node) jsontext.Value {
	switch len(found) {
	case 0:
		return nil
	case 1:
		return found[0].value
	}
	values := make([]jsontext.Value, len(found))
	for i, n := range found {
		values[i] = n.value
	}
	return jsondoc.List(values)
}

func (s *Subject) hasChanged(path fieldpath.Path, found []*node) bool {
	if s.isCreated {
		return len(found) > 0
	}
	// Only a field that previous_attributes names has changed.
	return slices.ContainsFunc(follow(path, s.previous, nil), func(way branch) bool {
		earlier := s.previous.child(way.key)
		// Arauto gives null for a new field, whose value may be null too.
		isNew := s.hasWholeValues && len(way.rest) == 0 && earlier.value.Kind() == 'n'
		return isNew || s.differ(s.object.child(way.key), earlier, way.rest)
	})
}

func (s *Subject) differ(now, earlier *node, path fieldpath.Path) bool {
	if len(path) == 0 {
		if now == nil || earlier == nil {
			return now != earlier
		}
		return !bytes.Equal(now.canonical(), earlier.canonical())
	}
	return slices.ContainsFunc(follow(path, now, earlier), func(way branch) bool {
		isLeftOut := !s.hasWholeValues && earlier.object() != nil && earlier.child(way.key) == nil
		return !isLeftOut && s.differ(now.child(way.key), earlier.child(way.key), way.rest)
	})
}
