package filter

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
)

// Subject is an event that is being judged. It reads each part of the
// event once, however many conditions ask about it, and is for one goroutine.
type Subject struct {
	kind      string
	isCreated bool
	object    *node
	previous  *node
}

// NewSubject makes an event ready to be judged.
func NewSubject(e event.Envelope) *Subject {
	return &Subject{
		kind:      e.Kind(),
		isCreated: strings.HasSuffix(e.Type, "."+event.Created),
		object:    &node{children: membersOf(e.Object)},
		previous:  &node{children: membersOf(e.Previous)},
	}
}

// Block is why an event does not pass a destination's filters.
type Block struct {
	Condition Condition
	// Row is the condition with any other that the form shows in the same row.
	Row Conditions
	// Found is what the event has in the condition's field, or nil if that is missing.
	Found jsontext.Value
}

// Block returns the first condition that keeps the event from being sent, or nil if it passes.
func (s *Subject) Block(rules Rules) *Block {
	for _, r := range rules[s.kind] {
		found := s.object.at(r.path)
		if r.holds(s, found) {
			continue
		}
		block := &Block{Condition: r.Condition, Row: r.row}
		if found != nil {
			block.Found = found.value
		}
		return block
	}
	return nil
}

// hasChanged relies on previous_attributes having the whole earlier value of each top-level field that changed.
func (s *Subject) hasChanged(path []string, now *node) bool {
	if s.isCreated {
		return true
	}
	if s.previous.at(path[:1]) == nil {
		return false
	}
	earlier := s.previous.at(path)
	return earlier == nil || !bytes.Equal(earlier.canonical(), now.canonical())
}

// node is a JSON value whose parts are read when they are first asked for.
type node struct {
	value     jsontext.Value
	canonical func() []byte
	// children has an object's members by their names, and a list's elements by their numbers from 0.
	children map[string]*node
}

func newNode(value jsontext.Value) *node {
	return &node{value: value, canonical: sync.OnceValue(func() []byte { return jsondoc.Canonical(value) })}
}

func membersOf(object jsondoc.Document) map[string]*node {
	members := make(map[string]*node, len(object))
	for _, field := range object {
		members[field.Name] = newNode(field.Value)
	}
	return members
}

func (n *node) parts() map[string]*node {
	if n.children == nil {
		// A value that is no object has no members, and one that is no list no elements.
		members, _ := jsondoc.Split("", n.value)
		n.children = membersOf(members)
		for i, element := range jsondoc.Elements(n.value) {
			n.children[strconv.Itoa(i)] = newNode(element)
		}
	}
	return n.children
}

// at returns nil where the path leads nowhere.
func (n *node) at(path []string) *node {
	if n == nil || len(path) == 0 {
		return n
	}
	return n.parts()[path[0]].at(path[1:])
}

// decimal matches the text in which some platforms write amounts, so as to keep them from being rounded.
var decimal = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?$`)

func hasOrder(value jsontext.Value) bool {
	_, isComparable := compare(value, value)
	return isComparable
}

// compare orders a field against a condition's value. A number is compared only with
// numbers. Text is compared as a number or as a date, whichever both sides are.
func compare(field, value jsontext.Value) (order int, isComparable bool) {
	fieldText, fieldIsText := jsondoc.TextOf(field)
	valueText, valueIsText := jsondoc.TextOf(value)
	switch {
	case field.Kind() == '0' && value.Kind() == '0':
		return jsondoc.CompareNumbers(string(field), string(value)), true
	case field.Kind() == '0' && decimal.MatchString(valueText):
		return jsondoc.CompareNumbers(string(field), valueText), true
	case !fieldIsText || !valueIsText:
		return 0, false
	case decimal.MatchString(fieldText) && decimal.MatchString(valueText):
		return jsondoc.CompareNumbers(fieldText, valueText), true
	}
	return compareDates(fieldText, valueText)
}

// compareDates compares instants if both have a time and an offset, and otherwise the days as they are written.
func compareDates(a, b string) (order int, isComparable bool) {
	aTime, aErr := event.ParseTime("", a)
	bTime, bErr := event.ParseTime("", b)
	if aErr == nil && bErr == nil {
		return aTime.Compare(bTime), true
	}
	aDay, aErr := time.Parse(time.DateOnly, a[:min(len(a), len(time.DateOnly))])
	bDay, bErr := time.Parse(time.DateOnly, b[:min(len(b), len(time.DateOnly))])
	return aDay.Compare(bDay), aErr == nil && bErr == nil
}
