// Package filter holds the conditions that an owner puts on a destination's events, and matches events against them.
// Every published event is checked against every filter of its workspace, so conditions are compiled once into [Rules],
// and a [Candidate] parses each part of an event at most once. It is pure: no I/O, no clock.
package filter

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/fieldpath"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Limits on a destination's filters.
const (
	MaxConditions  = 20
	MaxFieldLength = 255
	// MaxBytes is for all the conditions together, in JSON.
	MaxBytes = 16 << 10
)

// Op is a comparison.
type Op string

// The comparisons. They are stored, so their values never change.
const (
	Equals      Op = "eq"
	NotEquals   Op = "ne"
	IsOneOf     Op = "in"
	GreaterThan Op = "gt"
	AtLeast     Op = "gte"
	LessThan    Op = "lt"
	AtMost      Op = "lte"
	Contains    Op = "contains"
	Exists      Op = "exists"
	Changed     Op = "changed"
)

var ops = []Op{Equals, NotEquals, IsOneOf, GreaterThan, AtLeast, LessThan, AtMost, Contains, Exists, Changed}

// TakesValue reports whether the field is compared with something.
func (op Op) TakesValue() bool { return op != Exists && op != Changed }

func (op Op) isOrdering() bool {
	return op == GreaterThan || op == AtLeast || op == LessThan || op == AtMost
}

// Condition is one thing that must hold of an event's object.
type Condition struct {
	// Field is a kind, a dot and a path, such as order.status or order.items.*.sku.
	Field string
	Op    Op
	// Value is nil for a comparison that takes none.
	Value jsontext.Value
}

// Kind returns the kind of object that the condition is about.
func (c Condition) Kind() string {
	kind, _, _ := strings.Cut(c.Field, ".")
	return kind
}

// path returns the steps inside the object. If an earlier release saved a field that fieldpath.Parse rejects, the field
// keeps its meaning: keys separated by dots.
func (c Condition) path() fieldpath.Path {
	_, inObject, _ := strings.Cut(c.Field, ".")
	path, isValid := fieldpath.Parse(inObject)
	if !isValid {
		for key := range strings.SplitSeq(inObject, ".") {
			path = append(path, fieldpath.Step{Key: key})
		}
	}
	return path
}

// Conditions is a destination's filters.
type Conditions []Condition

// Equal reports whether both have the same conditions, in any order.
func (all Conditions) Equal(others Conditions) bool {
	isMissing := func(c Condition) bool { return !all.has(c) || !others.has(c) }
	return !slices.ContainsFunc(slices.Concat(all, others), isMissing)
}

func (all Conditions) has(wanted Condition) bool {
	return slices.ContainsFunc(all, func(c Condition) bool {
		return c.Field == wanted.Field && c.Op == wanted.Op && (c.Value == nil || jsondoc.Equal(c.Value, wanted.Value))
	})
}

// about returns the conditions on one kind.
func (all Conditions) about(kind string) Conditions {
	return slices.DeleteFunc(slices.Clone(all), func(c Condition) bool { return c.Kind() != kind })
}

// MarshalJSON keeps each value as it was written.
func (all Conditions) MarshalJSON() ([]byte, error) { return all.list(), nil }

func (all Conditions) list() jsontext.Value {
	items := make([]jsontext.Value, len(all))
	for i, c := range all {
		item := jsondoc.Document{}.With("field", jsondoc.Quote(c.Field)).With("op", jsondoc.Quote(string(c.Op)))
		if c.Value != nil {
			item = item.With("value", c.Value)
		}
		items[i] = item.Bytes()
	}
	return jsondoc.List(items)
}

// Stored returns the conditions in their stored form.
func (all Conditions) Stored() model.Filters {
	if len(all) == 0 {
		return ""
	}
	return model.Filters(all.list())
}

// Load is the inverse of Stored.
func Load(stored model.Filters) Conditions {
	if stored == "" {
		return nil
	}
	all, _ := Parse("filters", jsontext.Value(stored)) // They were checked when they were saved.
	return all
}

// IndexedField names one element of a list, such as filters[2], for reporting a problem.
func IndexedField(list string, index int) string { return fmt.Sprintf("%s[%d]", list, index) }

// Parse reads the conditions in a compact JSON array. They have yet to be checked.
func Parse(name string, list jsontext.Value) (Conditions, error) {
	if list.Kind() != '[' {
		return nil, problem.WrongType.At(name, "array of conditions")
	}
	var all Conditions
	for i, item := range jsondoc.Elements(list) {
		c, err := parseCondition(item)
		if err != nil {
			return nil, problem.Within(IndexedField(name, i), err)
		}
		all = append(all, c)
	}
	return all, nil
}

func parseCondition(item jsontext.Value) (Condition, error) {
	fields, err := jsondoc.Split("", item)
	if err != nil {
		return Condition{}, err
	}
	field, fieldErr := fields.Text("", "field")
	op, opErr := fields.Text("", "op")
	c := Condition{Field: field, Op: Op(op), Value: fields.Get("value")}
	// Clients with typed structs write null for a field that they leave out.
	if !c.Op.TakesValue() && jsondoc.IsAbsent(c.Value) {
		c.Value = nil
	}
	return c, errors.Join(fields.RejectUnknown("", "field", "op", "value"), fieldErr, opErr)
}

// Check refuses too many conditions, or a condition that can never be evaluated. A kind that is missing from the
// catalog is still accepted if a saved condition is about it.
func (all Conditions) Check(name string, catalog *event.Catalog, saved Conditions) error {
	if len(all) > MaxConditions || len(all.list()) > MaxBytes {
		return problem.TooManyConditions.At(name, MaxConditions, MaxBytes>>10)
	}
	var problems []error
	for i, c := range all {
		problems = append(problems, problem.Within(IndexedField(name, i), c.check(catalog, saved)))
	}
	return errors.Join(problems...)
}

func (c Condition) check(catalog *event.Catalog, saved Conditions) error {
	if err := checkField(c.Field, catalog, saved); err != nil {
		return err
	}
	switch {
	case !slices.Contains(ops, c.Op):
		return problem.NotOneOf.At("op", "eq, ne, in, gt, gte, lt, lte, contains, exists, changed")
	case !c.Op.TakesValue() && c.Value != nil:
		return problem.TakesNoValue.At("value", string(c.Op))
	case c.Op.TakesValue() && c.Value == nil:
		return problem.Required.At("value")
	case c.Op == IsOneOf && len(jsondoc.Elements(c.Value)) == 0:
		return problem.WrongType.At("value", "array with at least one value")
	case c.Op.isOrdering() && !isOrderable(c.Value):
		return problem.HasNoOrder.At("value")
	}
	return nil
}

// misplacedPath matches a path that descends into an object's id or kind, which are strings, or that starts at the
// envelope instead of the object.
var misplacedPath = regexp.MustCompile(`^(id|object|data\.object|(data\.)?previous_attributes)[.\[]`)

func checkField(field string, catalog *event.Catalog, saved Conditions) error {
	if err := input.RequireText("field", field, MaxFieldLength); err != nil {
		return err
	}
	kind, inObject, _ := strings.Cut(field, ".")
	_, isInCatalog := catalog.Kind(kind)
	isSaved := slices.ContainsFunc(saved, func(c Condition) bool { return c.Kind() == kind })
	path, isValid := fieldpath.Parse(inObject)
	// An object is not a list, so a path cannot begin with a wildcard.
	if !isValid || path[0].IsAny || misplacedPath.MatchString(inObject) || !isInCatalog && !isSaved {
		return problem.BadFilterField.At("field", field, ExampleField(catalog))
	}
	return nil
}

// ExampleField returns a field to show as an example.
func ExampleField(catalog *event.Catalog) string {
	if _, hasOrders := catalog.Kind("order"); hasOrders {
		return "order.status"
	}
	return catalog.Kinds[0].Name + ".id"
}
