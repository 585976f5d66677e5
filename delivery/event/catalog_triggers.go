package event

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Trigger is a moment that an owner can pick, such as "an order is paid". It stands for ordinary types and filters.
type Trigger struct {
	Name  string
	Title model.Wording
	// Kind is the one kind that all its types and filters are about.
	Kind       string
	EventTypes model.Patterns
	// Filters is a JSON array of conditions, or nil. Package filter reads and checks it.
	Filters jsontext.Value
}

// Trigger looks a trigger up by name.
func (c *Catalog) Trigger(name string) (Trigger, bool) {
	if i := c.triggerIndex(name); i >= 0 {
		return c.Triggers[i], true
	}
	return Trigger{}, false
}

func (c *Catalog) triggerIndex(name string) int {
	return slices.IndexFunc(c.Triggers, func(t Trigger) bool { return t.Name == name })
}

// addTrigger adds a trigger, or replaces the one of that name.
func (c *Catalog) addTrigger(name string, entry jsondoc.Document) error {
	if err := entry.RejectUnknown("", "name", "title", "event_types", "filters"); err != nil {
		return err
	}
	if !kindName.MatchString(name) {
		return errors.New("name: must be lower-case letters, digits and underscores, such as order_paid")
	}
	var patterns []string
	title, titleErr := readWording(entry, "title", name)
	patternsErr := entry.Decode("event_types", "array of strings", &patterns)
	if err := errors.Join(titleErr, patternsErr); err != nil {
		return err
	}
	if len(patterns) == 0 {
		return errors.New("event_types: must name at least one type")
	}
	trigger := Trigger{Name: name, Title: title, Kind: kindOf(patterns[0]), EventTypes: patterns}
	for _, pattern := range patterns {
		if pattern == "*" || !c.IsPattern(pattern) || kindOf(pattern) != trigger.Kind {
			return fmt.Errorf("event_types: %q must be in the catalog, and all must be of one kind", pattern)
		}
	}
	if filters := entry.Get("filters"); !jsondoc.IsAbsent(filters) {
		trigger.Filters = filters
	}
	if i := c.triggerIndex(name); i >= 0 {
		c.Triggers[i] = trigger
	} else {
		c.Triggers = append(c.Triggers, trigger)
	}
	return nil
}
