package event

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	currencyCode = regexp.MustCompile(`^[A-Za-z]{3}$`)
	// An amount of up to 15 digits survives the float64 in which it is formatted.
	wholeAmount = regexp.MustCompile(`^-?[0-9]{1,15}$`)
)

// IsWholeAmount reports whether a value can be written as money, counted in a currency's smallest unit.
func IsWholeAmount(value jsontext.Value) bool { return wholeAmount.Match(value) }

// CurrencyOf returns the code of the currency that an object names, or else the catalog's.
func (c *Catalog) CurrencyOf(object jsondoc.Document) string {
	code, _ := object.Text("", "currency")
	if !currencyCode.MatchString(code) {
		return c.Currency
	}
	return strings.ToUpper(code)
}

// ShowValue returns the value at a path of an event's object as an owner reads it. The object supplies the currency.
// typeName may be just a kind.
func (c *Catalog) ShowValue(
	typeName string, object jsondoc.Document, path string, value jsontext.Value,
) model.ShownValue {
	switch {
	case jsondoc.IsAbsent(value) || string(value) == `""`:
		return model.ShownValue{Kind: model.EmptyValue}
	case jsondoc.IsNested(value):
		return model.ShownValue{Kind: model.NestedValue}
	}
	kind, _ := c.Kind(kindOf(typeName))
	text := OneLine(ValueKey(value), maxValueLength)
	switch word := kind.Field(path).WordFor(value); {
	case word.IsSet():
		return model.ShownValue{Kind: model.WordValue, Text: text, Word: word}
	case value.Kind() == '"':
		return model.ShownValue{Kind: model.TextValue, Text: text}
	case c.IsMoney(typeName, path) && wholeAmount.Match(value):
		return model.ShownValue{Kind: model.MoneyValue, Text: text, Currency: c.CurrencyOf(object)}
	}
	return model.ShownValue{Kind: model.LiteralValue, Text: text}
}

// ShowChange returns both sides of one of an event's changes as an owner reads them.
func (c *Catalog) ShowChange(e Envelope, change FieldChange) (before, after model.ShownValue) {
	earlier := e.Object
	if e.Previous.Get("currency") != nil {
		earlier = e.Previous
	}
	before = c.ShowValue(e.Type, earlier, change.Name, change.Before)
	after = c.ShowValue(e.Type, e.Object, change.Name, change.After)
	return before, after
}
