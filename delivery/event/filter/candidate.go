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

// Candidate is an event that is being matched. It parses each part of the event once, however many conditions read it,
// and is not safe for concurrent use.
type Candidate struct {
	kind      string
	isCreated bool
	// hasWholeValues says that previous has the complete earlier value of each field that it names. A publisher may
	// instead give only the keys that changed, at any depth.
	hasWholeValues bool
	object         *node
	previous       *node
}

// NewCandidate makes an event ready for matching.
func NewCandidate(e event.Envelope, source model.Source) *Candidate {
	return &Candidate{
		kind:           e.Kind(),
		isCreated:      strings.HasSuffix(e.Type, "."+event.Created),
		hasWholeValues: source != model.FromAPI,
		object:         objectNode(e.Object),
		previous:       objectNode(e.Previous),
	}
}

// Mismatch is why an event does not pass a destination's filters.
type Mismatch struct {
	Condition Condition
	// Row is the condition together with any other condition that the form shows in the same row.
	Row Conditions
	// Found is what the event has in the condition's field, or nil if that is missing. Several values make a list.
	Found jsontext.Value
}

// FirstMismatch returns the first condition that keeps the event from being sent, or nil if it passes.
func (c *Candidate) FirstMismatch(rules Rules) *Mismatch {
	for _, r := range rules[c.kind] {
		if found := c.object.at(r.path); !r.matches(c, found) {
			return &Mismatch{Condition: r.Condition, Row: r.row, Found: valueOf(found)}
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

func (c *Candidate) hasChanged(path fieldpath.Path, found []*node) bool {
	if c.isCreated {
		return len(found) > 0
	}
	// Only a field that previous_attributes names has changed.
	return slices.ContainsFunc(branches(path, c.previous, nil), func(next branch) bool {
		earlier := c.previous.child(next.key)
		// Arauto writes null as the earlier value of a new field, and the new value may be null too.
		isNew := c.hasWholeValues && len(next.rest) == 0 && earlier.value.Kind() == 'n'
		return isNew || c.differ(c.object.child(next.key), earlier, next.rest)
	})
}

func (c *Candidate) differ(now, earlier *node, path fieldpath.Path) bool {
	if len(path) == 0 {
		if now == nil || earlier == nil {
			return now != earlier
		}
		return !bytes.Equal(now.canonical(), earlier.canonical())
	}
	return slices.ContainsFunc(branches(path, now, earlier), func(next branch) bool {
		isLeftOut := !c.hasWholeValues && earlier.object() != nil && earlier.child(next.key) == nil
		return !isLeftOut && c.differ(now.child(next.key), earlier.child(next.key), next.rest)
	})
}
