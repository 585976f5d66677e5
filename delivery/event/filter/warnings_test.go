package filter_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/store/model"
)

// conditions takes each as "field op value".
func conditions(texts ...string) model.Filters {
	var all filter.Conditions
	for _, text := range texts {
		all = append(all, filter.Load(condition(text))...)
	}
	return all.Stored()
}

func TestWarnings(t *testing.T) {
	const paid, changed = `order.status eq "paid"`, "order.status changed"
	usual := []model.Event{
		stored("order.updated", `"status":"paid","amount":5000,"tags":["a","b"],"items":[{"sku":"a"},{"sku":"b"}]`,
			`{"status":"pending"}`),
		stored("order.created", `"status":"pending","amount":5000`, `{}`),
	}
	ownWords := []model.Event{stored("order.updated", `"status":"approved"`, `{"status":"pending"}`)}
	noEarlier := []model.Event{stored("order.updated", `"status":"paid"`, `{}`)}
	for name, c := range map[string]struct {
		types      string
		conditions []string
		recent     []model.Event
		want       []filter.Reason
	}{
		"a trigger":               {"order.created order.updated", []string{paid, changed}, usual, nil},
		"a trigger in a new shop": {"order.created order.updated", []string{paid, changed}, nil, nil},
		"a trigger that has not fired lately": {
			"order.created order.updated", []string{`order.status eq "refunded"`, changed}, usual, nil,
		},
		"a whole kind":     {"order.*", []string{paid, changed}, usual, nil},
		"two tags":         {"*", []string{`order.tags eq "a"`, `order.tags eq "b"`}, usual, nil},
		"two items":        {"*", []string{`order.items.sku eq "a"`, `order.items.sku eq "b"`}, usual, nil},
		"a range":          {"*", []string{"order.amount gte 5000", "order.amount lte 5000"}, usual, nil},
		"a platform's own": {"*", []string{`order.status eq "approved"`, changed}, ownWords, nil},
		"a value of its own beside the catalog's": {
			"order.created order.updated", []string{`order.status eq "refunded"`, changed},
			append([]model.Event{stored("order.updated", `"status":"shipped"`, `{"status":"paid"}`)}, usual...), nil,
		},

		"a trigger where events lack its field": {
			"order.created order.updated", []string{paid, changed},
			[]model.Event{stored("order.created", `"state":"paid"`, `{}`)}, []filter.Reason{filter.UnknownField},
		},
		"one of, with no change": {
			"order.*", []string{`order.status in ["paid","refunded"]`}, usual, []filter.Reason{filter.RepeatedStatus},
		},
		"another kind": {"price.*", []string{paid}, usual, []filter.Reason{filter.KindNotChosen}},
		"a typo":       {"*", []string{`order.stauts eq "paid"`}, usual, []filter.Reason{filter.UnknownField}},
		"a word in quotes": {
			"*", []string{`order.status eq "pago"`, changed}, nil, []filter.Reason{filter.UnknownValue},
		},
		"a trigger where events have other values": {
			"order.created order.updated", []string{paid, changed}, ownWords, []filter.Reason{filter.UnknownValue},
		},
		"one number": {"*", []string{"order.amount in [1.2]"}, nil, []filter.Reason{filter.ListOfOneNumber}},
		"two values": {
			"order.created", []string{paid, `order.status eq "pending"`}, nil, []filter.Reason{filter.Contradiction},
		},
		"is and is not": {
			"order.created", []string{`order.status in ["paid"]`, `order.status ne "paid"`}, nil,
			[]filter.Reason{filter.Contradiction},
		},
		"crossed bounds": {
			"*", []string{"order.amount lt 100", "order.amount gte 100"}, nil, []filter.Reason{filter.Contradiction},
		},
		"a deletion": {"order.deleted", []string{paid, changed}, nil, []filter.Reason{filter.NoEarlierValues}},
		"updates that tell of no change": {
			"order.created order.updated", []string{paid, changed}, noEarlier, []filter.Reason{filter.NoEarlierValues},
		},
		"is, for becomes": {"order.*", []string{paid}, usual, []filter.Reason{filter.RepeatedStatus}},
		"too high an amount": {
			"order.created order.updated", []string{paid, changed, "order.amount gt 500000"}, usual,
			[]filter.Reason{filter.NoRecentEventPasses},
		},
	} {
		catalog := event.BuiltIn()
		fields := shape.Infer(catalog, c.recent...)
		review := filter.Review{Catalog: catalog, Fields: fields, Recent: c.recent, Zone: saoPaulo}
		var got []filter.Reason
		subscription := model.Subscription{EventTypes: strings.Fields(c.types), Filters: conditions(c.conditions...)}
		for _, warning := range review.Warnings(subscription) {
			got = append(got, warning.Reason)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the reasons are %v, want %v", name, got, c.want)
		}
	}
}

func TestFieldsAndValuesAreTypedInEitherLanguage(t *testing.T) {
	catalog := event.BuiltIn()
	const more = `[{"path":"answers.1","label":"Cidade"},{"path":"answers[2]","label":"Cargo"}]`
	if err := catalog.Extend([]byte(`{"kinds":[{"name":"order","fields":` + more + `}]}`)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ seen, field, value, want string }{
		{"paid", "order.status", "pago", `order.status eq "paid"`},
		{"paid", " pedidos:  STATUS ", " PAGO ", `order.status eq "paid"`},
		{"paid", "Orders: Status", "Paid", `order.status eq "paid"`},
		{"paid", "status", `"pago"`, `order.status eq "pago"`},
		{"paid", "forma de pagamento", "cartao", `order.payment_method eq "card"`},
		{"paid", "Preços: Ativo", "não", `price.active eq false`},
		{"paid", "Valor", "R$ 100", `order.amount eq 10000`},
		{"pago", "Status", "pago", `order.status eq "pago"`},
		{"paid", "Status", "canceled", `order.status eq "canceled"`},
		{"paid", "Status", "cancelado", `order.status eq ["canceled","cancelled"]`},
		{"paid", "Status", "cancelled", `order.status eq ["canceled","cancelled"]`},
		{"paid", "Cidade", "Recife", `order.answers.1 eq "Recife"`},
		{"paid", "Pedidos: Cargo", "Dona", `order.answers.2 eq "Dona"`},
	} {
		fields := shape.Infer(catalog, stored("order.created", fmt.Sprintf(`"status":%q`, c.seen), `{}`))
		for _, language := range []model.Language{model.Portuguese, model.English} {
			form := filter.Form{
				Typing: shape.Codec{Language: language, Fields: fields}, Catalog: catalog, EventTypes: model.Patterns{"order.*"},
			}
			got, err := form.Read([]filter.Row{{Field: c.field, Op: filter.Equals, Value: c.value}})
			if err != nil || got.Stored() != condition(c.want) {
				t.Fatalf("%+v is read as %s (%v)", c, got.Stored(), err)
			}
			shown := filter.RowOf(got, form.Typing)
			if again, err := form.Read([]filter.Row{shown}); err != nil || !again.Equal(got) {
				t.Errorf("%s is shown as %v, which is read as %s (%v)", got.Stored(), shown, again.Stored(), err)
			}
		}
	}
}

func TestAFieldIsShownByItsPathWhereItsLabelIsAnothersToo(t *testing.T) {
	catalog := event.BuiltIn()
	const sales = `{"name":"sale","label":"Pedidos","fields":[{"path":"status","label":"Status"}]}`
	if err := catalog.Extend([]byte(`{"kinds":[` + sales + `]}`)); err != nil {
		t.Fatal(err)
	}
	typing := shape.Codec{Language: model.Portuguese, Fields: shape.Infer(catalog)}
	for name, want := range map[string]string{
		"order.status": "order.status", "sale.status": "sale.status", "order.amount": "Pedidos: Valor",
	} {
		if got := typing.FormatField(name); got != want || typing.ParseField(got, nil) != name {
			t.Errorf("%s is shown as %q, which is read as %s", name, got, typing.ParseField(got, nil))
		}
	}
}
