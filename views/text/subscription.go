package text

import (
	"context"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The form's question of when to send.
var (
	WhenToSend     = Phrase{"Quando enviar?", "When to send?"}
	SendsWhen      = Phrase{"Quando envia:", "Sends when:"}
	OnlyAbove      = Phrase{"Só acima de %s", "Only above %s"}
	AnyAmount      = Phrase{"qualquer valor", "any amount"}
	AlsoWhen       = Phrase{"E também quando…", "And also when…"}
	AllEvents      = Phrase{"Todos os eventos", "All events"}
	PickEvents     = Phrase{"Escolher eventos…", "Choose events…"}
	AllOf          = Phrase{"%s: todos", "%s: all"}
	AllTypes       = Phrase{"Todos os tipos, inclusive os que ainda serão criados", "Every type, including those yet to be added"}
	NotInCatalog   = Phrase{"Este tipo deixou de existir.", "This type no longer exists."}
	NotInWildcards = Phrase{"Só é enviado se você marcar este aqui.", "It is sent only if you tick this one itself."}

	triggerAbove = Phrase{"%s, acima de %s", "%s, above %s"}
)

// maxTypesNamed is how many of a destination's types are named where there is one line for them.
const maxTypesNamed = 4

// Subscription says in a line which events a destination gets: as its triggers, or else as its types and filters.
func Subscription(ctx context.Context, s model.Subscription, fields shape.Fields, catalog *event.Catalog) string {
	var triggers []string
	for _, choice := range filter.ChoicesOf(s, catalog) {
		title := FromCatalog(ctx, choice.Title)
		if choice.Above != nil {
			amount := fieldValue(ctx, fields, filter.AmountField(choice.Trigger, catalog), choice.Above)
			title = triggerAbove.In(ctx, title, amount)
		}
		if choice.Filled != "" {
			title += conditionsJoin.In(ctx) + Conditions(ctx, filter.Filled(choice.Filled), fields)
		}
		triggers = append(triggers, title)
	}
	if len(triggers) > 0 {
		return strings.Join(triggers, " · ")
	}
	types := Patterns(ctx, s.EventTypes[:min(len(s.EventTypes), maxTypesNamed)], catalog)
	if more := len(s.EventTypes) - maxTypesNamed; more > 0 {
		types = AndMore.In(ctx, types, more)
	}
	if s.Filters == "" {
		return types
	}
	return types + ". " + Filters(ctx, filter.Load(s.Filters), fields, catalog)
}

// Patterns names event types and wildcards, such as "Pedido criado, Produtos: todos".
func Patterns(ctx context.Context, all model.Patterns, catalog *event.Catalog) string {
	names := make([]string, len(all))
	for i, pattern := range all {
		names[i] = FromCatalog(ctx, catalog.TitleOf(pattern))
		if kind, isKind := catalog.Kind(strings.TrimSuffix(pattern, ".*")); isKind {
			names[i] = AllOf.In(ctx, FromCatalog(ctx, kind.Label))
		}
		if pattern == "*" {
			names[i] = AllEvents.In(ctx)
		}
	}
	return strings.Join(names, ", ")
}
