package event

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The actions that every kind of object has.
const (
	Created = "created"
	Updated = "updated"
	Deleted = "deleted"
)

// hasPrevious reports whether an event of this action may have previous_attributes.
func hasPrevious(action string) bool { return action != Created && action != Deleted }

// Kind is a kind of object, such as an order.
type Kind struct {
	Name string
	// Label is a plural. Singular is optional, and lets a row read "Pedido pago".
	Label, Singular model.Wording
	Sample          jsondoc.Document
	Types           []Type
	Fields          []Field
}

// Type is a type of event, such as order.created.
type Type struct {
	Name string
	// Title heads the rows of its events, and Description explains it to someone who picks types.
	Title       model.Wording
	Description model.Wording
	Sample      jsondoc.Document
	// Previous is the previous_attributes that goes with Sample.
	Previous jsondoc.Document
}

// HasPrevious reports whether the type's events may have previous_attributes.
func (t Type) HasPrevious() bool {
	_, action, _ := strings.Cut(t.Name, ".")
	return hasPrevious(action)
}

// Kind returns the name of the kind that the type belongs to.
func (t Type) Kind() string { return kindOf(t.Name) }

func kindOf(typeName string) string {
	kind, _, _ := strings.Cut(typeName, ".")
	return kind
}

// Catalog holds the kinds and types that may be published.
type Catalog struct {
	Kinds    []Kind
	Triggers []Trigger
	// Recipes are the platform's own. Package recipe reads and checks them.
	Recipes []jsontext.Value
	// Currency is the ISO 4217 code for an object that names none.
	Currency string
	// OptIn are the types that the file marks with "wildcard": false, or did until they were removed from it.
	OptIn model.OptInTypes
	types map[string]Type
	// summaryRules is keyed by the name of a kind or a type.
	summaryRules map[string]summaryRule
}

var (
	//go:embed catalog.json
	builtInFile []byte
	//go:embed platform_catalog.json
	platformFile []byte
)

// DefaultCurrency is a catalog's currency unless its file names another.
const DefaultCurrency = "BRL"

func emptyCatalog() *Catalog {
	return &Catalog{Currency: DefaultCurrency, types: map[string]Type{}, summaryRules: map[string]summaryRule{}}
}

func embeddedCatalog(file []byte) *Catalog {
	catalog := emptyCatalog()
	if err := catalog.Extend(file); err != nil {
		panic("embedded catalog: " + err.Error())
	}
	return catalog
}

// BuiltIn returns the catalog of the four objects that Hubfy documents.
func BuiltIn() *Catalog { return embeddedCatalog(builtInFile) }

// PlatformCatalog returns the catalog of the built-in workspace, whose events are about customers' destinations.
var PlatformCatalog = sync.OnceValue(func() *Catalog { return embeddedCatalog(platformFile) })

// Kind looks a kind up by name.
func (c *Catalog) Kind(name string) (Kind, bool) {
	if i := c.kindIndex(name); i >= 0 {
		return c.Kinds[i], true
	}
	return Kind{}, false
}

func (c *Catalog) kindIndex(name string) int {
	return slices.IndexFunc(c.Kinds, func(kind Kind) bool { return kind.Name == name })
}

// Type looks a type up by name.
func (c *Catalog) Type(name string) (Type, bool) {
	found, ok := c.types[name]
	return found, ok
}

// KindsForPicking returns the kinds with those that have a trigger first, since owners want them most.
func (c *Catalog) KindsForPicking() []Kind {
	rank := func(kind Kind) int {
		if i := slices.IndexFunc(c.Triggers, func(t Trigger) bool { return t.Kind == kind.Name }); i >= 0 {
			return i
		}
		return len(c.Triggers)
	}
	return slices.SortedStableFunc(slices.Values(c.Kinds), func(a, b Kind) int { return rank(a) - rank(b) })
}

// KindsOf returns the names of the kinds of which the patterns cover a type.
func (c *Catalog) KindsOf(patterns model.Patterns) (kinds []string) {
	for _, t := range c.Types() {
		if patterns.Match(t.Name, c.OptIn) && !slices.Contains(kinds, t.Kind()) {
			kinds = append(kinds, t.Kind())
		}
	}
	return kinds
}

// Types returns every type, grouped by kind.
func (c *Catalog) Types() []Type {
	var all []Type
	for _, kind := range c.Kinds {
		all = append(all, kind.Types...)
	}
	return all
}

// TypesToTest returns the types that a destination's patterns cover. If the catalog has none of them, it returns all
// types, so that the destination can still be sent a test.
func (c *Catalog) TypesToTest(subscribed model.Patterns) []Type {
	covered := slices.DeleteFunc(c.Types(), func(t Type) bool { return !subscribed.Match(t.Name, c.OptIn) })
	if len(covered) == 0 {
		return c.Types()
	}
	return covered
}

// IsPattern reports whether a destination may subscribe to pattern: a type's
// name, "kind.*" or "*".
func (c *Catalog) IsPattern(pattern string) bool {
	if kind, wild := strings.CutSuffix(pattern, ".*"); wild {
		return c.kindIndex(kind) >= 0
	}
	_, known := c.types[pattern]
	return known || pattern == "*"
}

// Example returns the type's sample as an event without id or time.
func (t Type) Example() Envelope {
	id, _ := t.Sample.Text("", "id") // Extend has checked that it is a string.
	return Envelope{Type: t.Name, ObjectID: id, Object: t.Sample, Previous: t.Previous}
}

// ExampleBody returns the example as a destination would get it.
func (t Type) ExampleBody() []byte {
	example := t.Example()
	example.ID = "evt_01ba4c7e9f2d5a8360c1e7b94d02f6a5"
	example.RequestID = "req_01ba4c7e9f2c"
	example.CreatedAt = time.Date(2030, 3, 5, 18, 21, 0, 0, time.UTC)
	return example.Bytes()
}
