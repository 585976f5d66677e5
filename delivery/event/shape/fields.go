// Package shape infers the fields of a workspace's objects from the catalog and from recent events, and uses their
// types to parse the values that owners type. It is pure: no I/O, no clock.
package shape

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/currency"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/fieldpath"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// These bound what is learned from objects with very many or very large fields.
const (
	maxFieldsOfKind = 150
	maxDepth        = 4
	maxPathBytes    = 120
	maxExamples     = 6
	maxExampleBytes = 60
)

// usualDecimals is what most currencies have.
const usualDecimals = 2

// ValueType is what a field holds, or what the elements of a list are.
type ValueType int

// The value types.
const (
	// Unknown is for a field whose values so far were all null, or lists with no string, number or boolean.
	Unknown ValueType = iota
	Text
	Number
	Boolean
	// Money is a whole number of a currency's smallest unit, and DecimalText an amount written like "19.90".
	Money
	DecimalText
	// NumberText is numbers that are written as text with no fixed number of places, like "19.9" and "100".
	NumberText
)

// Field is what is known of one field.
type Field struct {
	Type ValueType
	// Decimals is how many places Money and DecimalText have.
	Decimals int
	IsList   bool
	// Examples are a few short values, the newest first.
	Examples []jsontext.Value
}

// Fields is keyed by kind and dotted path, such as order.status.
type Fields map[string]Field

// Names returns the fields in alphabetical order.
func (f Fields) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Of returns what is known of a field, however its path is written.
func (f Fields) Of(name string) Field {
	if field, isKnown := f[name]; isKnown {
		return field
	}
	asked, _ := fieldpath.Parse(name)
	for known, field := range f {
		if path, _ := fieldpath.Parse(known); slices.Equal(path.Keys(), asked.Keys()) {
			return field
		}
	}
	return Field{}
}

// MayHave reports whether objects may have a field: it is known, contains known fields, or is inside an Unknown field.
func (f Fields) MayHave(name string) bool {
	asked, _ := fieldpath.Parse(name)
	keys := strings.Join(asked.Keys(), ".")
	for knownName, field := range f {
		known, _ := fieldpath.Parse(knownName)
		knownKeys := strings.Join(known.Keys(), ".")
		switch {
		case knownKeys == keys && (field.IsList || field.Type == Unknown || !asked[len(asked)-1].IsIntoList()):
			return true
		case strings.HasPrefix(knownKeys, keys+"."), strings.HasPrefix(keys, knownKeys+".") && field.Type == Unknown:
			return true
		}
	}
	return false
}

// hasNumbersAsText reports whether all examples are numeric strings and one has a fraction, which a code never has.
func (f Field) hasNumbersAsText() bool {
	hasFraction := false
	for _, example := range f.Examples {
		text, _ := jsondoc.TextOf(example)
		if !plainNumber.MatchString(text) {
			return false
		}
		hasFraction = hasFraction || strings.Contains(text, ".")
	}
	return hasFraction
}

// Infer infers the fields from recent events, newest first. The catalog's samples fill in the fields that stay Unknown.
func Infer(catalog *event.Catalog, recent ...model.Event) Fields {
	seen := newLearner(catalog)
	for _, e := range recent {
		envelope, _ := event.Decode(e.Body) // It was checked when it was published.
		seen.learnEvent(envelope)
	}
	sampled := newLearner(catalog)
	for _, t := range catalog.Types() {
		sampled.learnEvent(t.Example())
	}
	for name, sample := range sampled.fields {
		if seen.fields[name].Type == Unknown {
			seen.fields[name] = sample
		}
	}
	for name, field := range seen.fields {
		if field.Type == Text && field.hasNumbersAsText() {
			field.Type = NumberText
			seen.fields[name] = field
		}
	}
	return seen.fields
}

type learner struct {
	catalog *event.Catalog
	fields  Fields
	// counts has the number of fields of each kind.
	counts map[string]int
	// amounts counts a field's amounts by the decimals of their currency.
	amounts map[fieldDecimals]int
}

type fieldDecimals struct {
	name     string
	decimals int
}

func newLearner(catalog *event.Catalog) learner {
	return learner{catalog: catalog, fields: Fields{}, counts: map[string]int{}, amounts: map[fieldDecimals]int{}}
}

func (l learner) learnEvent(e event.Envelope) {
	l.learnObject(e, "", e.Object)
	l.learnObject(e, "", e.Previous)
}

func (l learner) learnObject(e event.Envelope, prefix string, object jsondoc.Document) {
	for _, member := range object {
		path := prefix + fieldpath.Escape(member.Name)
		if member.Name == "" || len(path) > maxPathBytes || path == "object" {
			continue
		}
		switch member.Value.Kind() {
		case '{':
			l.learnInner(e, path+".", member.Value)
		case '[':
			l.learnValue(e, path, member.Value)
			elements := jsondoc.Elements(member.Value)
			for _, element := range elements[:min(len(elements), maxExamples)] {
				l.learnValue(e, path, element)
				l.learnInner(e, path+".*.", element)
			}
		default:
			l.learnValue(e, path, member.Value)
		}
	}
}

// learnInner learns a nested object's fields. It skips a value that is not an object, or is nested too deep.
func (l learner) learnInner(e event.Envelope, prefix string, value jsontext.Value) {
	if value.Kind() == '{' && strings.Count(prefix, ".") < maxDepth {
		inner, _ := jsondoc.Split("", value) // It is an object.
		l.learnObject(e, prefix, inner)
	}
}

func (l learner) learnValue(e event.Envelope, path string, value jsontext.Value) {
	kind := e.Kind()
	name := kind + "." + path
	field, isKnown := l.fields[name]
	if !isKnown && l.counts[kind] == maxFieldsOfKind {
		return
	}
	if !isKnown {
		l.counts[kind]++
	}
	sort, decimals := typeOf(value)
	if sort == Number && wholeNumber.Match(value) && l.catalog.IsMoney(e.Type, path) {
		sort = Money
		decimals = decimalsOfCurrency(e.Object)
	}
	// One fraction proves that a field is not in cents, and one string of another form that it is not DecimalText.
	isDisproved := field.Type == Money && sort == Number || field.Type == DecimalText && sort == Text
	if field.Type == Unknown || isDisproved {
		field.Type = sort
		field.Decimals = decimals
	}
	if field.Type == Money && sort == Money {
		field.Decimals = l.mostCommonDecimals(name, field.Decimals, decimals)
	}
	field.IsList = field.IsList || value.Kind() == '['
	isNew := !slices.ContainsFunc(field.Examples, func(other jsontext.Value) bool { return bytes.Equal(other, value) })
	if sort != Unknown && isNew && len(value) <= maxExampleBytes && len(field.Examples) < maxExamples {
		field.Examples = append(field.Examples, value)
	}
	l.fields[name] = field
}

// mostCommonDecimals counts one more amount and returns the field's most common number of decimals, so that a stray
// sale in yen does not change what a shop's 100,00 means.
func (l learner) mostCommonDecimals(name string, soFar, found int) int {
	l.amounts[fieldDecimals{name, found}]++
	lead := l.amounts[fieldDecimals{name, found}] - l.amounts[fieldDecimals{name, soFar}]
	if lead > 0 || lead == 0 && found == usualDecimals {
		return found
	}
	return soFar
}

var (
	wholeNumber = regexp.MustCompile(`^-?[0-9]+$`)
	decimalText = regexp.MustCompile(`^"-?[0-9]+\.([0-9]{2})"$`)
)

func typeOf(value jsontext.Value) (sort ValueType, decimals int) {
	switch value.Kind() {
	case '"':
		if decimalText.Match(value) {
			return DecimalText, 2
		}
		return Text, 0
	case '0':
		return Number, 0
	case 't', 'f':
		return Boolean, 0
	}
	return Unknown, 0
}

// decimalsOfCurrency returns how many decimals the object's currency has, or usualDecimals if it names no known one.
func decimalsOfCurrency(object jsondoc.Document) int {
	code, _ := object.Text("", "currency")
	unit, err := currency.ParseISO(code)
	if err != nil {
		return usualDecimals
	}
	decimals, _ := currency.Standard.Rounding(unit)
	return decimals
}
