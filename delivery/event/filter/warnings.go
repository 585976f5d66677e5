package filter

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/fieldpath"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Warning is about filters that can be saved, but are unlikely to do what their owner wants.
type Warning struct {
	Reason Reason
	// Conditions are the ones at fault.
	Conditions Conditions
	// Value is set for UnknownValue, and EventType for NoEarlierValues.
	Value     jsontext.Value
	EventType string
}

// Reason is a kind of Warning.
type Reason int

// The reasons.
const (
	// KindNotChosen is a condition on a kind of which no type is sent.
	KindNotChosen Reason = iota
	UnknownField
	// UnknownValue is a value that the field is not known to take.
	UnknownValue
	// ListOfOneNumber results from typing 1,2 to mean two numbers.
	ListOfOneNumber
	// Contradiction is conditions on one field that no value can meet together.
	Contradiction
	// NoEarlierValues is a chosen type that never passes a condition on a change, as its events say of none.
	NoEarlierValues
	// RepeatedStatus is a condition on a status that passes every later change of the object too.
	RepeatedStatus
	// NoRecentEventPasses is given for a kind only if no other reason explains it.
	NoRecentEventPasses
)

// Review holds what a subscription is checked against before it is saved.
type Review struct {
	Catalog *event.Catalog
	Fields  shape.Fields
	// Recent are the workspace's latest events, with their bodies.
	Recent []model.Event
	Zone   *time.Location
}

// Warnings returns the likely mistakes in a subscription's filters.
func (r Review) Warnings(subscription model.Subscription) (warnings []Warning) {
	conditions := Load(subscription.Filters)
	for _, kind := range r.Catalog.KindsForPicking() {
		ofKind := conditions.about(kind.Name)
		switch {
		case len(ofKind) == 0:
		case !slices.Contains(r.Catalog.KindsOf(subscription.EventTypes), kind.Name):
			warnings = append(warnings, Warning{Reason: KindNotChosen, Conditions: ofKind})
		default:
			warnings = append(warnings, r.kindWarnings(kind, subscription, ofKind)...)
		}
	}
	return warnings
}

func (r Review) kindWarnings(kind event.Kind, subscription model.Subscription, all Conditions) (warnings []Warning) {
	for _, row := range all.Grouped() {
		if warning, isWarned := r.rowWarning(row); isWarned {
			warnings = append(warnings, warning)
		}
	}
	if clashing := r.contradiction(all); clashing != nil {
		warnings = append(warnings, Warning{Reason: Contradiction, Conditions: clashing})
	}
	warnings = append(warnings, r.changeWarnings(kind, subscription.EventTypes, all)...)
	if len(warnings) > 0 {
		return warnings
	}
	mismatches := r.mismatchesOfAll(kind, subscription.EventTypes, all)
	hasField := func(m *Mismatch) bool { return m.Found != nil }
	// A trigger may well wait for something that has not happened lately, such as a refund.
	isPlainTrigger := slices.ContainsFunc(ChoicesOf(subscription, r.Catalog), func(c Choice) bool {
		return c.Kind == kind.Name && c.Above == nil
	})
	switch {
	case len(mismatches) == 0:
	case !slices.ContainsFunc(mismatches, hasField):
		return []Warning{{Reason: UnknownField, Conditions: mismatches[0].Row}}
	case !isPlainTrigger:
		return []Warning{{Reason: NoRecentEventPasses, Conditions: all}}
	}
	return nil
}

// oneFraction matches a list of one decimal number.
var oneFraction = regexp.MustCompile(`^\[-?[0-9]+\.[0-9]+\]$`)

func (r Review) rowWarning(row Conditions) (Warning, bool) {
	c := row[0]
	switch {
	case !r.Fields.MayHave(c.Field):
		return Warning{Reason: UnknownField, Conditions: row}, true
	case c.Op == IsOneOf && oneFraction.Match(c.Value):
		return Warning{Reason: ListOfOneNumber, Conditions: row}, true
	}
	value := unknownValue(r.Fields.Of(c.Field), c)
	return Warning{Reason: UnknownValue, Conditions: row, Value: value}, value != nil
}

// unknownValue returns a value of the condition that a field with listed values does not seem to take, or nil.
func unknownValue(field shape.Field, c Condition) jsontext.Value {
	values := c.namedValues()
	if len(field.Words.Values) == 0 || len(values) == 0 {
		return nil
	}
	isUnlisted := func(value jsontext.Value) bool { return !field.Words.WordFor(value).IsSet() }
	for _, value := range values {
		if isUnlisted(value) && !field.HasSeen(value) && !jsondoc.IsAbsent(value) {
			return value
		}
	}
	// The catalog's list is no evidence where objects move on only to values that it lacks, such as "approved".
	usesOwnValues := slices.ContainsFunc(field.Examples, isUnlisted) &&
		!slices.ContainsFunc(field.Examples, field.Words.IsLaterValue)
	if usesOwnValues && !slices.ContainsFunc(values, field.HasSeen) {
		return values[0]
	}
	return nil
}

// namedValues returns the values that a condition compares its field with for equality.
func (c Condition) namedValues() []jsontext.Value {
	switch {
	case c.Op != Equals && c.Op != NotEquals && c.Op != IsOneOf:
		return nil
	case c.Value.Kind() == '[':
		return jsondoc.Elements(c.Value)
	}
	return []jsontext.Value{c.Value}
}

// contradiction returns the conditions on the first field that cannot meet them all, or nil.
func (r Review) contradiction(all Conditions) Conditions {
	for _, first := range all {
		// In a list, each condition may be met by another element.
		if r.Fields.HasSeveralValues(first.Field) || strings.ContainsAny(first.Field, "*[") {
			continue
		}
		onField := slices.DeleteFunc(slices.Clone(all), func(c Condition) bool { return c.Field != first.Field })
		if !r.canHold(onField) {
			return onField
		}
	}
	return nil
}

// canHold reports whether some value meets all the conditions on one field.
func (r Review) canHold(all Conditions) bool {
	rules := all.Compile(r.Zone)[all[0].Kind()]
	meetsAll := func(value jsontext.Value) bool {
		fails := func(other rule) bool {
			return other.Op.TakesValue() && !other.matches(nil, []*fieldpath.Node{fieldpath.NewNode(value)})
		}
		return !slices.ContainsFunc(rules, fails)
	}
	for _, c := range all {
		if c.Op == Equals || c.Op == IsOneOf {
			return slices.ContainsFunc(c.namedValues(), meetsAll)
		}
	}
	for _, lower := range all {
		if slices.ContainsFunc(all, func(upper Condition) bool { return r.boundsCross(lower, upper) }) {
			return false
		}
	}
	return true
}

// boundsCross reports whether lower is a lower bound, upper is an upper bound, and nothing lies between them.
func (r Review) boundsCross(lower, upper Condition) bool {
	if lower.Op != GreaterThan && lower.Op != AtLeast || upper.Op != LessThan && upper.Op != AtMost {
		return false
	}
	order, isComparable := compare(lower.Value, upper.Value, r.Zone)
	return isComparable && (order > 0 || order == 0 && (lower.Op == GreaterThan || upper.Op == LessThan))
}

// changeWarnings are about asking for a change where no event tells of one, or not asking where one is meant.
func (r Review) changeWarnings(kind event.Kind, chosen model.Patterns, all Conditions) (warnings []Warning) {
	for _, row := range all.Grouped() {
		if row[len(row)-1].Op != Changed {
			continue
		}
		for _, t := range kind.Types {
			if r.neverChanges(t, chosen) {
				warnings = append(warnings, Warning{Reason: NoEarlierValues, Conditions: row, EventType: t.Name})
			}
		}
		return warnings
	}
	isOnStatus := func(c Condition) bool {
		return c.Field == kind.Name+"."+event.StatusField && (c.Op == Equals || c.Op == IsOneOf)
	}
	if i := slices.IndexFunc(all, isOnStatus); i >= 0 && chosen.Match(kind.Name+"."+event.Updated, r.Catalog.OptIn) {
		return []Warning{{Reason: RepeatedStatus, Conditions: all[i : i+1]}}
	}
	return nil
}

// neverChanges reports whether a type is chosen, and its events have no earlier values to compare with.
func (r Review) neverChanges(t event.Type, chosen model.Patterns) bool {
	switch {
	case !chosen.Match(t.Name, r.Catalog.OptIn), t.Name == t.Kind()+"."+event.Created:
		return false
	case !t.HasPrevious():
		// Nobody who chose a whole kind expects its deletions to count as changes.
		return slices.Contains(chosen, t.Name)
	}
	recent := r.recentOf(model.Patterns{t.Name})
	if len(recent) == 0 {
		return len(t.Previous) == 0 && t.Name != t.Kind()+"."+event.Updated
	}
	hasEarlierValues := func(e model.Event) bool { return len(StoredCandidate(e).previous.Object()) > 0 }
	return !slices.ContainsFunc(recent, hasEarlierValues)
}

// mismatchesOfAll returns why each recent event of a kind's chosen types would be left out, or nil if one would pass.
func (r Review) mismatchesOfAll(kind event.Kind, chosen model.Patterns, all Conditions) (mismatches []*Mismatch) {
	rules := all.Compile(r.Zone)
	for _, e := range r.recentOf(chosen) {
		if e.ObjectKey().Kind != kind.Name {
			continue
		}
		mismatch := StoredCandidate(e).FirstMismatch(rules)
		if mismatch == nil {
			return nil
		}
		mismatches = append(mismatches, mismatch)
	}
	return mismatches
}

func (r Review) recentOf(types model.Patterns) []model.Event {
	isOfOtherType := func(e model.Event) bool { return !types.Match(e.Type, r.Catalog.OptIn) }
	return slices.DeleteFunc(slices.Clone(r.Recent), isOfOtherType)
}
