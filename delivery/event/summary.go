package event

import (
	"bytes"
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

// StatusField is the field that says what stage an object is at.
const StatusField = "status"

// Summarize returns an event's short description for a list or a message. Without a body, it has only the title.
func (c *Catalog) Summarize(e model.Event) model.Summary {
	summary := model.Summary{Title: c.TitleOf(e.Type), IsTest: e.Source == model.FromTest}
	envelope, err := Decode(e.Body)
	if err != nil {
		return summary
	}
	summary.Name = nameOf(envelope.Object)
	kind, _ := c.Kind(envelope.Kind())
	rule := c.summaryRuleOf(e.Type)
	changes := changesByImportance(envelope, rule)
	details := rule.fields
	switch status := newStatus(kind, envelope); {
	case status.IsSet() && kind.Singular.IsSet():
		summary.Title = model.Wording{PT: kind.Singular.PT + " " + status.PT, EN: kind.Singular.EN + " " + status.EN}
		// What changes along with a status, such as paid_at, adds nothing to such a title.
		changes = slices.DeleteFunc(changes, func(change FieldChange) bool {
			return change.Name == StatusField || !slices.Contains(rule.fields, change.Name)
		})
	case status.IsSet() && len(changes) == 0 && !slices.Contains(details, StatusField):
		details = slices.Concat([]string{StatusField}, details)
	}

	shown := changes[:min(len(changes), maxChangesShown)]
	summary.MoreChanges = len(changes) - len(shown)
	for _, change := range shown {
		before, after := c.ShowChange(envelope, change)
		label := kind.Field(OneLine(change.Name, maxValueLength)).Name()
		summary.Changes = append(summary.Changes, model.ChangedField{Label: label, Before: before, After: after})
	}
	for _, path := range details {
		value := c.ShowValue(e.Type, envelope.Object, path, valueAt(envelope.Object, path))
		hasChanged := slices.ContainsFunc(shown, func(change FieldChange) bool { return change.Name == path })
		switch {
		case hasChanged, value.Kind == model.EmptyValue, value.Kind == model.NestedValue, value.Text == summary.Name:
		case value.Kind == model.MoneyValue && summary.Amount.Kind == model.EmptyValue:
			summary.Amount = value
		default:
			summary.Details = append(summary.Details, model.Detail{Label: kind.Field(path).Name(), Value: value})
		}
	}
	return summary
}

// newStatus returns the word for the status that an update has set, or that an object was created with if that is news.
func newStatus(kind Kind, e Envelope) model.Wording {
	field := kind.Field(StatusField)
	status := e.Object.Get(StatusField)
	earlier := e.Previous.Get(StatusField)
	isUpdated := e.Type == kind.Name+"."+Updated && earlier != nil && !bytes.Equal(earlier, status)
	isCreatedLater := e.Type == kind.Name+"."+Created && field.IsLaterValue(status)
	if isUpdated || isCreatedLater {
		return field.WordFor(status)
	}
	return model.Wording{}
}

// TitleOf returns a type's title. A type that has left the catalog may still have stored events, and gets its name as
// its title.
func (c *Catalog) TitleOf(typeName string) model.Wording {
	if known, found := c.types[typeName]; found {
		return known.Title
	}
	return model.Untranslated(typeName)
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

// MoneyFields returns the paths of a kind's amounts. The first is the object's own value, such as an order's total.
func (c *Catalog) MoneyFields(kind string) []string { return c.summaryRules[kind].money }

// changesByImportance puts the status first, then the fields that the catalog names, then the others.
// It leaves out updated_at, which changes every time and says nothing that the event's time does not.
func changesByImportance(e Envelope, rule summaryRule) []FieldChange {
	var status, named, others []FieldChange
	for _, change := range e.Changes() {
		switch {
		case change.Name == "updated_at" || bytes.Equal(change.Before, change.After):
			continue
		case change.Name == StatusField:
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
