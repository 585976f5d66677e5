package event

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	maxSummaryFields = 4
	maxTitleLength   = 60
)

// summaryRule says which fields of its object an event's row shows. Both lists hold dotted paths.
type summaryRule struct {
	fields []string
	// money are the fields that count the smallest unit of the object's currency, such as centavos.
	money []string
}

// addSummaryRule adds the summary rule for the named kind or type, replacing any built-in rule of that name.
func (c *Catalog) addSummaryRule(name string, entry jsondoc.Document) error {
	if err := entry.RejectUnknown("", "name", "fields", "money"); err != nil {
		return err
	}
	_, isType := c.types[name]
	if !isType && c.kindIndex(name) < 0 {
		return errors.New("name: must be a kind or a type of the catalog, such as order or order.updated")
	}
	// Naming other fields of a built-in kind must not make its amounts lose their currency.
	rule := summaryRule{money: slices.Clone(c.summaryRuleOf(name).money)}
	fieldsErr := entry.Decode("fields", "array of strings", &rule.fields)
	moneyErr := entry.Decode("money", "array of strings", &rule.money)
	if err := errors.Join(fieldsErr, moneyErr); err != nil {
		return err
	}
	if len(rule.fields) > maxSummaryFields {
		return fmt.Errorf("fields: a row has room for at most %d", maxSummaryFields)
	}
	for _, path := range slices.Concat(rule.fields, rule.money) {
		if slices.Contains(strings.Split(path, "."), "") {
			return fmt.Errorf("%q must be a field's name or a dotted path, such as buyer.email", path)
		}
	}
	c.summaryRules[name] = rule
	return nil
}

// readTitle reads a type's title. The default is the description if that fits in a row, and otherwise the type's name.
func readTitle(entry jsondoc.Document, name string, description model.Wording) (model.Wording, error) {
	if !jsondoc.IsAbsent(entry.Get("title")) {
		return readWording(entry, "title", name)
	}
	asTitle := func(sentence string) string {
		if sentence == "" || utf8.RuneCountInString(sentence) > maxTitleLength {
			return name
		}
		return strings.TrimSuffix(sentence, ".")
	}
	return model.Wording{PT: asTitle(description.PT), EN: asTitle(description.EN)}, nil
}
