package text

import (
	"context"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/currency"

	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	emptyValue   = Phrase{"(vazio)", "(empty)"}
	fieldChanged = Phrase{"%s mudou", "%s changed"}
	testTitle    = Phrase{"Teste · %s", "Test · %s"}
	moreChanges  = Plural{
		Phrase{"mais 1 campo", "1 more field"},
		Phrase{"mais %d campos", "%d more fields"},
	}
)

// EventTitle names what kind of thing happened, such as "Pedido atualizado".
func EventTitle(ctx context.Context, s model.Summary) string {
	title := Phrase{pt: s.TitlePT, en: s.TitleEN}.format(ctx)
	if s.IsTest {
		return testTitle.In(ctx, title)
	}
	return title
}

// Headline says what happened, such as "Pedido atualizado: status pending → paid".
func Headline(ctx context.Context, s model.Summary) string {
	return EventTitle(ctx, s) + HeadlineChanges(ctx, s)
}

// HeadlineChanges is what follows the title in a headline, from the colon on. It is empty if nothing changed.
func HeadlineChanges(ctx context.Context, s model.Summary) string {
	if len(s.Changes) == 0 {
		return ""
	}
	changes := make([]string, len(s.Changes))
	for i, change := range s.Changes {
		if change.Before.Kind == model.NestedValue || change.After.Kind == model.NestedValue {
			changes[i] = fieldChanged.In(ctx, change.Field)
		} else {
			changes[i] = change.Field + " " + shownValue(ctx, change.Before) + " → " + shownValue(ctx, change.After)
		}
	}
	if s.MoreChanges > 0 {
		changes = append(changes, moreChanges.In(ctx, s.MoreChanges))
	}
	return ": " + strings.Join(changes, "; ")
}

// Subject describes an event's object: its name, its id and its details, such as "ord_81f · R$ 197,00". With an empty
// objectID, it leaves the id out.
func Subject(ctx context.Context, s model.Summary, objectID string) string {
	var parts []string
	for _, part := range []string{s.Name, objectID} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	for _, detail := range s.Details {
		shown := shownValue(ctx, detail.Value)
		if detail.Value.Kind == model.LiteralValue {
			// Unlike a name or a sum of money, "3" or "true" does not say what it is.
			shown = detail.Field + " " + shown
		}
		parts = append(parts, shown)
	}
	return strings.Join(parts, " · ")
}

func shownValue(ctx context.Context, value model.ShownValue) string {
	switch value.Kind {
	case model.EmptyValue:
		return emptyValue.In(ctx)
	case model.MoneyValue:
		return money(ctx, value)
	default:
		return value.Text
	}
}

// money formats 19700 BRL as "R$ 197,00". For an unknown currency, the amount is left unconverted.
func money(ctx context.Context, value model.ShownValue) string {
	unit, unitErr := currency.ParseISO(value.Currency)
	smallestUnits, amountErr := strconv.ParseFloat(value.Text, 64)
	if unitErr != nil || amountErr != nil {
		return value.Text + " " + value.Currency
	}
	decimals, _ := currency.Standard.Rounding(unit)
	amount := unit.Amount(smallestUnits / math.Pow10(decimals))
	return printers[locale(ctx).Language].Sprint(currency.Symbol(amount))
}
