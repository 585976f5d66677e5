package option

import (
	"net/url"
	"slices"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The form's question of when to send. Its answer stands for both EventTypes and Filters.
const (
	// When is WhenAll, WhenCustom or a trigger's name. Left out, it counts as WhenCustom.
	When = "when"
	// WhenAll and WhenCustom cannot be a trigger's name. The boxes of types and the rows count only with WhenCustom.
	WhenAll    = "*"
	WhenCustom = "+"
	// WhenAlso has further triggers, of other kinds than the one in When.
	WhenAlso = When + ".also"
)

// AboveField is the input for the amount that goes with a trigger.
func AboveField(trigger string) string { return When + ".above." + trigger }

// choicesIn returns the triggers that a form has picked, or nil if it has chosen types and filters instead.
func choicesIn(field formField) ([]filter.Choice, error) {
	name := field.form.Get(When)
	if name == "" || name == WhenAll || name == WhenCustom {
		return nil, nil
	}
	catalog := field.rules.Catalog
	var choices []filter.Choice
	for i, name := range slices.Concat([]string{name}, field.form[WhenAlso]) {
		trigger, isKnown := catalog.Trigger(name)
		switch {
		case !isKnown:
			return nil, problem.NoEventTypes.At(When)
		case i > 0 && name == choices[0].Name:
			continue
		case slices.ContainsFunc(choices, func(c filter.Choice) bool { return c.Kind == trigger.Kind }):
			return nil, problem.TwoTriggersOfKind.At(WhenAlso)
		}
		choices = append(choices, filter.Choice{Trigger: trigger})
	}
	typed := input.Trim(field.form.Get(AboveField(name)))
	amountField := filter.AmountField(choices[0].Trigger, catalog)
	if typed == "" || amountField == "" {
		return choices, nil
	}
	var err error
	choices[0].Above, err = field.typing.ParseAmount(AboveField(name), amountField, typed)
	return choices, err
}

// typesIn returns the event types that a form's answer stands for.
func typesIn(field formField) (types []string, err error) {
	if field.form.Get(When) == WhenAll {
		return []string{"*"}, nil
	}
	choices, err := choicesIn(field)
	if choices == nil && err == nil {
		return widestPatterns(field.form[field.name], field.rules.Catalog.OptIn), nil
	}
	for _, choice := range choices {
		types = append(types, choice.EventTypes...)
	}
	return types, err
}

// filtersIn returns the conditions that a form's answer stands for.
func filtersIn(field formField) (all filter.Conditions, err error) {
	saved := filter.Load(field.current.Filters)
	choices, err := choicesIn(field)
	if err != nil {
		return saved, nil //nolint:nilerr // typesIn has reported it.
	}
	if choices == nil && field.form.Get(When) != WhenAll {
		form := filter.Form{
			Name: field.name, Typing: field.typing, Catalog: field.rules.Catalog,
			Saved: saved, EventTypes: field.current.EventTypes,
		}
		return form.Read(FilterRows(field.form))
	}
	for _, choice := range choices {
		all = append(all, choice.Conditions(field.rules.Catalog)...)
	}
	if all.Equal(saved) {
		return saved, nil // Another order is no change.
	}
	return all, nil
}

// SubscriptionIn reads only the types and filters of a form, for a preview. Where no type is chosen yet, it takes all.
func SubscriptionIn(
	form url.Values, typing shape.Codec, catalog *event.Catalog, saved model.Filters,
) (model.Subscription, error) {
	field := formField{name: EventTypes.name, form: form, typing: typing, rules: Rules{Catalog: catalog}}
	types, _ := typesIn(field) // Its problem is shown on saving.
	if len(types) == 0 {
		types = []string{"*"}
	}
	field.name = Filters.name
	field.current.EventTypes = types
	field.current.Filters = saved
	conditions, err := filtersIn(field)
	return model.Subscription{EventTypes: types, Filters: conditions.Stored()}, err
}

// EncodeWhen returns the form's answer for a saved subscription: its triggers if it amounts to some, and its rows.
func EncodeWhen(subscription model.Subscription, typing shape.Codec, catalog *event.Catalog) url.Values {
	form := encodeFilters(filter.Load(subscription.Filters), typing)
	form.Set(When, WhenCustom)
	form[WhenAlso] = nil
	for _, trigger := range catalog.Triggers {
		form.Set(AboveField(trigger.Name), "")
	}
	if slices.Contains(subscription.EventTypes, "*") && subscription.Filters == "" {
		form.Set(When, WhenAll)
	}
	choices := filter.ChoicesOf(subscription, catalog)
	// The form has an amount only for the first trigger, and a field to be filled for none.
	hasAmount := func(c filter.Choice) bool { return c.Above != nil }
	hasFilled := func(c filter.Choice) bool { return c.Filled != "" }
	if len(choices) == 0 || slices.ContainsFunc(choices[1:], hasAmount) || slices.ContainsFunc(choices, hasFilled) {
		return form
	}
	first := choices[0]
	if first.Above != nil {
		field := filter.AmountField(first.Trigger, catalog)
		typed := typing.Format(field, first.Above)
		// The API can save an amount that cannot be typed there, such as a fraction of a cent.
		if read, err := typing.ParseAmount("", field, typed); err != nil || !jsondoc.Equal(read, first.Above) {
			return form
		}
		form.Set(AboveField(first.Name), typed)
	}
	form.Set(When, first.Name)
	for _, choice := range choices[1:] {
		form.Add(WhenAlso, choice.Name)
	}
	return form
}
