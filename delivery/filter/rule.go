package filter

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
)

// Rules are conditions that have been read once, to judge many events by. They go by the kind that they are about.
type Rules map[string][]rule

type rule struct {
	Condition
	// row is the condition with any other that the form shows in the same row.
	row  Conditions
	path []string
	// wanted has the canonical form of the value or, for IsOneOf, of each of its elements.
	wanted map[string]bool
}

// Rules makes the conditions ready to judge events from any goroutine.
func (all Conditions) Rules() Rules {
	rules := Rules{}
	for _, row := range all.Grouped() {
		for _, c := range row {
			rules[c.Kind()] = append(rules[c.Kind()], newRule(c, row))
		}
	}
	return rules
}

func newRule(c Condition, row Conditions) rule {
	r := rule{Condition: c, row: row, path: strings.Split(c.Field, ".")[1:], wanted: map[string]bool{}}
	values := []jsontext.Value{c.Value}
	if c.Op == IsOneOf {
		values = jsondoc.Elements(c.Value)
	}
	for _, value := range values {
		r.wanted[string(jsondoc.Canonical(value))] = true
	}
	return r
}

// holds takes what an event has in the rule's field, which is nil if that is missing.
func (r rule) holds(s *Subject, found *node) bool {
	if found == nil {
		return r.Op == Differs
	}
	switch r.Op {
	case Exists:
		return true
	case Changed:
		return s.hasChanged(r.path, found)
	case Equals, IsOneOf:
		return r.wants(found)
	case Differs:
		return !r.wants(found)
	case Contains:
		return r.isContainedIn(found)
	}
	order, isComparable := compare(found.value, r.Value)
	switch {
	case !isComparable:
		return false
	case order == 0:
		return r.Op == AtLeast || r.Op == AtMost
	case order > 0:
		return r.Op == Above || r.Op == AtLeast
	}
	return r.Op == Below || r.Op == AtMost
}

func (r rule) wants(n *node) bool { return r.wanted[string(n.canonical())] }

func (r rule) isContainedIn(n *node) bool {
	if n.value.Kind() == '[' {
		return slices.ContainsFunc(slices.Collect(maps.Values(n.parts())), r.wants)
	}
	whole, isText := jsondoc.TextOf(n.value)
	part, isPartText := jsondoc.TextOf(r.Value)
	return isText && isPartText && strings.Contains(whole, part)
}
