package event

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Limits on a summary. The lengths are in characters.
const (
	maxChangesShown = 2
	maxNameLength   = 120
	maxValueLength  = 60
)

// Summarize returns an event's short description for a list or a message. Without a body, it has only the title.
func (c *Catalog) Summarize(e model.Event) model.Summary {
	title := c.titleOf(e.Type)
	summary := model.Summary{TitlePT: title.PT, TitleEN: title.EN, IsTest: e.Source == model.FromTest}
	envelope, err := Decode(e.Body)
	if err != nil {
		return summary
	}
	rule := c.summaryRuleOf(e.Type)
	summary.Name = nameOf(envelope.Object)
	currency := currencyOf(envelope.Object)
	for _, field := range rule.fields {
		value := rule.displayValue(field, valueAt(envelope.Object, field), currency)
		isWorthShowing := value.Kind != model.EmptyValue && value.Kind != model.NestedValue
		if isWorthShowing && value.Text != summary.Name {
			summary.Details = append(summary.Details, model.Detail{Field: field, Value: value})
		}
	}

	changes := changesByImportance(envelope, rule)
	shown := changes[:min(len(changes), maxChangesShown)]
	summary.MoreChanges = len(changes) - len(shown)
	earlierCurrency := currency
	if envelope.Previous.Get("currency") != nil {
		earlierCurrency = currencyOf(envelope.Previous)
	}
	for _, change := range shown {
		summary.Changes = append(summary.Changes, model.ChangedField{
			Field:  OneLine(change.Name, maxValueLength),
			Before: rule.displayValue(change.Name, change.Before, earlierCurrency),
			After:  rule.displayValue(change.Name, change.After, currency),
		})
	}
	return summary
}

// titleOf returns a type's title. A type that has left the catalog may still have stored events, and gets its name as
// its title.
func (c *Catalog) titleOf(typeName string) Wording {
	if known, found := c.types[typeName]; found {
		return known.Title
	}
	return Wording{PT: typeName, EN: typeName}
}

func (c *Catalog) summaryRuleOf(typeName string) summaryRule {
	if rule, found := c.summaryRules[typeName]; found {
		return rule
	}
	return c.summaryRules[kindOf(typeName)]
}

// IsMoney reports whether the field at a dotted path, in events of a type, is an amount in the currency's smallest
// unit, such as cents.
func (c *Catalog) IsMoney(typeName, path string) bool {
	return slices.Contains(c.summaryRuleOf(typeName).money, path)
}

// changesByImportance puts the status first, then the fields that the catalog names, then the others.
// It leaves out updated_at, which changes every time and says nothing that the event's time does not.
func changesByImportance(e Envelope, rule summaryRule) []FieldChange {
	var status, named, others []FieldChange
	for _, change := range e.Changes() {
		switch {
		case change.Name == "updated_at" || bytes.Equal(change.Before, change.After):
			continue
		case change.Name == "status":
			status = append(status, change)
		case slices.Contains(rule.fields, change.Name):
			named = append(named, change)
		default:
			others = append(others, change)
		}
	}
	return slices.Concat(status, named, others)
}

func nameOf(object jsondoc.Document) string {
	for _, field := range []string{"name", "title"} {
		// A field that is not a string gives an error and no text, and so is not used as a name.
		text, _ := object.Text("", field)
		if name := OneLine(text, maxNameLength); name != "" {
			return name
		}
	}
	return ""
}

var (
	currencyCode = regexp.MustCompile(`^[A-Za-z]{3}$`)
	// An amount of up to 15 digits survives the float64 in which it is formatted.
	wholeAmount = regexp.MustCompile(`^-?[0-9]{1,15}$`)
)

func currencyOf(object jsondoc.Document) string {
	code, _ := object.Text("", "currency")
	if !currencyCode.MatchString(code) {
		return ""
	}
	return strings.ToUpper(code)
}

// valueAt follows a dotted path, and returns nil where that leads nowhere.
func valueAt(object jsondoc.Document, path string) jsontext.Value {
	first, rest, goesDeeper := strings.Cut(path, ".")
	if !goesDeeper {
		return object.Get(first)
	}
	child, err := object.Child("", first)
	if err != nil {
		return nil
	}
	return valueAt(child, rest)
}

func (r summaryRule) displayValue(field string, value jsontext.Value, currency string) model.ShownValue {
	switch {
	case jsondoc.IsAbsent(value) || string(value) == `""`:
		return model.ShownValue{Kind: model.EmptyValue}
	case jsondoc.IsNested(value):
		return model.ShownValue{Kind: model.NestedValue}
	case value.Kind() == '"':
		text, _ := jsondoc.TextOf(value)
		return model.ShownValue{Kind: model.TextValue, Text: OneLine(text, maxValueLength)}
	case currency != "" && slices.Contains(r.money, field) && wholeAmount.Match(value):
		return model.ShownValue{Kind: model.MoneyValue, Text: string(value), Currency: currency}
	}
	return model.ShownValue{Kind: model.LiteralValue, Text: OneLine(string(value), maxValueLength)}
}

// OneLine returns a copy of the start of text, with an ellipsis if there was more. It drops
// the marks that change the direction of writing, which would reorder the rest of the row.
func OneLine(text string, maxLength int) string {
	var line []rune
	for _, r := range strings.TrimSpace(text) {
		switch {
		case len(line) == maxLength:
			return string(line) + "…"
		case unicode.Is(unicode.Bidi_Control, r):
			continue
		case unicode.IsControl(r):
			line = append(line, ' ')
		default:
			line = append(line, r)
		}
	}
	return string(line)
}
