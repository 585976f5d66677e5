package text

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
)

// A destination's filters.
var (
	OnlySomeEvents     = Phrase{"Enviar só quando…", "Send only when…"}
	OnlySomeEventsHint = Phrase{"filtros, como “só pedidos pagos”", "filters, such as “only paid orders”"}
	FiltersIntro       = Phrase{"Todas as condições precisam valer. Uma condição sobre pedidos só afeta os eventos de pedidos, e assim por diante.", "Every condition must hold. A condition about orders affects only order events, and so on."}
	FilterValueHint    = Phrase{"Escreva valores em dinheiro como 19,90 e separe os itens de uma lista com ponto e vírgula. O que está entre aspas é sempre texto.", "Write money like 19.90, and put semicolons between the items of a list. What is in quotes is always text."}
	FilterField        = Phrase{"Campo", "Field"}
	FilterComparison   = Phrase{"Comparação", "Comparison"}
	FilterValue        = Phrase{"Valor", "Value"}
	AddCondition       = Phrase{"Adicionar condição", "Add a condition"}
	RemoveCondition    = Phrase{"Remover", "Remove"}
	ClearToRemove      = Phrase{"Para remover uma condição, apague o campo e o valor dela.", "To remove a condition, clear its field and its value."}
	UpdatePreview      = Phrase{"Ver a prévia e abrir outra linha", "See the preview and open another row"}
	PreviewCount       = Phrase{"Dos eventos recentes, %d de %d seriam enviados.", "Of the recent events, %d of %d would be sent."}
	NothingToPreview   = Phrase{"Não há eventos recentes desses tipos para mostrar como ficaria.", "There are no recent events of these types to try this on."}
	KindNotChosen      = Phrase{"Nenhum evento de %s está marcado acima, então a condição sobre %s não muda nada.", "No %s event is ticked above, so the condition on %s changes nothing."}
	FieldNotSeen       = Phrase{"O campo %s não aparece no catálogo nem nos eventos recentes. Confira a grafia. Numa lista, indique a posição, como em order.items.0.price.", "The field %s is in neither the catalog nor the recent events. Check its spelling. In a list, give the position, as in order.items.0.price."}
	ListOfOneNumber    = Phrase{"A lista de %s tem um número só. Se eram dois, separe-os com ponto e vírgula.", "The list for %s has a single number. If you meant two, put a semicolon between them."}
	WouldBeSent        = Phrase{"Passa", "Passes"}
	WouldBeLeftOut     = Phrase{"Fica de fora", "Left out"}

	FilteredOut = Phrase{"Ficou de fora pela condição “%s”: %s.", "Left out by the condition “%s”: %s."}
)

var (
	sentOnlyWhen      = Phrase{"%s: só quando %s.", "%s: only when %s."}
	conditionsJoin    = Phrase{" e ", " and "}
	alsoInCents       = Phrase{"%s (%s centavos)", "%s (%s cents)"}
	fieldIsMissing    = Phrase{"o evento não tem %s", "the event has no %s"}
	fieldDidNotChange = Phrase{"%s não mudou neste evento", "%s did not change in this event"}
	fieldWas          = Phrase{"no evento, %s é %s", "in the event, %s is %s"}
	fieldWasText      = Phrase{"no evento, %s é o texto %s, e não um número", "in the event, %s is the text %s, not a number"}
)

// Comparisons names each filter operator, worded to follow a field's name.
var Comparisons = map[filter.Op]Phrase{
	filter.Equals:      {"é", "is"},
	filter.Becomes:     {"passa a ser", "becomes"},
	filter.NotEquals:   {"não é", "is not"},
	filter.IsOneOf:     {"é um destes:", "is one of:"},
	filter.GreaterThan: {"é maior que", "is more than"},
	filter.AtLeast:     {"é pelo menos", "is at least"},
	filter.LessThan:    {"é menor que", "is less than"},
	filter.AtMost:      {"é no máximo", "is at most"},
	filter.Contains:    {"contém", "contains"},
	filter.Exists:      {"existe", "exists"},
	filter.Changed:     {"mudou", "has changed"},
}

// maxShownValue is in characters.
const maxShownValue = 80

// ValueCodec returns the codec that formats and parses fields' values in the reader's language.
func ValueCodec(ctx context.Context, fields shape.Fields) shape.Codec {
	return shape.Codec{Language: locale(ctx).Language, Fields: fields}
}

// Filters describes a destination's filters, one sentence per object kind: a condition applies only to its own kind.
func Filters(ctx context.Context, all filter.Conditions, fields shape.Fields, catalog *event.Catalog) string {
	byKind := map[string]filter.Conditions{}
	for _, c := range all {
		byKind[c.Kind()] = append(byKind[c.Kind()], c)
	}
	var sentences []string
	for _, name := range slices.Sorted(maps.Keys(byKind)) {
		kind, _ := catalog.Kind(name)
		label := cmp.Or(FromCatalog(ctx, kind.Label), name)
		sentences = append(sentences, sentOnlyWhen.In(ctx, label, Conditions(ctx, byKind[name], fields)))
	}
	return strings.Join(sentences, " ")
}

// Conditions describes conditions, such as "order.status passa a ser paid e order.amount é maior que 19,90".
func Conditions(ctx context.Context, all filter.Conditions, fields shape.Fields) string {
	var parts []string
	for _, group := range all.Grouped() {
		parts = append(parts, condition(ctx, group, fields))
	}
	return strings.Join(parts, conditionsJoin.In(ctx))
}

func condition(ctx context.Context, group filter.Conditions, fields shape.Fields) string {
	row := filter.RowOf(group, ValueCodec(ctx, fields))
	value := event.OneLine(row.Value, maxShownValue)
	if ValueCodec(ctx, fields).IsInCents(row.Field, group[0].Value) {
		value = alsoInCents.In(ctx, value, string(group[0].Value))
	}
	return strings.TrimSpace(row.Field + " " + Comparisons[row.Op].In(ctx) + " " + value)
}

// MismatchReason says why an event did not match a condition.
func MismatchReason(ctx context.Context, block filter.Mismatch, fields shape.Fields) string {
	field := block.Condition.Field
	switch {
	case block.Found == nil:
		return fieldIsMissing.In(ctx, field)
	case block.Condition.Op == filter.Changed:
		return fieldDidNotChange.In(ctx, field)
	case block.Found.Kind() == '"' && block.Condition.Value.Kind() == '0' && !filter.IsNumeric(block.Found):
		return fieldWasText.In(ctx, field, event.OneLine(string(block.Found), maxShownValue))
	}
	return fieldWas.In(ctx, field, event.OneLine(ValueCodec(ctx, fields).Format(field, block.Found), maxShownValue))
}
