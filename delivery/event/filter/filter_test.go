package filter_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

var saoPaulo = model.Workspace{TimeZone: "America/Sao_Paulo"}.Location()

func stored(eventType, fields, previous string) model.Event {
	const body = `{"type":%q,"data":{"object":{"id":"x",%s},"previous_attributes":%s}}`
	return model.Event{
		Type: eventType, Source: model.FromObjectAPI, Body: fmt.Appendf(nil, body, eventType, fields, previous),
	}
}

// condition takes "field op value".
func condition(text string) model.Filters {
	parts := strings.SplitN(text, " ", 3)
	if len(parts) == 2 {
		return model.Filters(fmt.Sprintf(`[{"field":%q,"op":%q}]`, parts[0], parts[1]))
	}
	return model.Filters(fmt.Sprintf(`[{"field":%q,"op":%q,"value":%s}]`, parts[0], parts[1], parts[2]))
}

func TestConditions(t *testing.T) {
	e := stored("order.updated",
		`"status":"paid","total":19.90,"big":9007199254740993,"code":"200","price":"19.90","gift":true,"note":null,`+
			`"tags":["vip",7],"items":[{"sku":"a"}],"at":"2030-01-31T23:30:00-03:00","name":"Pão \u00e9 bom",`+
			`"customer":{"city":"Recife","zip":"1","new":1}`,
		`{"status":"pending","total":19.9,"customer":{"city":"Natal","zip":"1"},"gone":1}`)
	for want, conditions := range map[bool][]string{
		true: {
			`order.status eq "paid"`, `order.total eq 19.9`, `order.total eq 1.99e1`, `order.gift eq true`,
			`order.note eq null`, `order.status ne "open"`, `order.missing ne 1`, `order.status.deeper ne 1`,
			`order.status in ["open","paid"]`, `order.total in [19.900]`, `order.total gt 19.89`, `order.total gte 19.9`,
			`order.total lte 19.9`, `order.total lt 1e999999`, `order.big gt 9007199254740992`, `order.price gt "9.99"`,
			`order.total gt "10"`, `order.at gt "2030-02-01T02:00:00Z"`, `order.at lte "2030-01-31"`,
			`order.name contains "é b"`, `order.tags contains "vip"`, `order.tags contains 7.0`, `order.note exists`,
			`order.customer.city exists`, `order.items.0.sku eq "a"`, `order.status changed`,
			`order.customer.city changed`, `order.customer.new changed`, `order.customer changed`, `price.amount gt 5`,
			`order.gone changed`, `order.total eq "19.90"`, `order.code gt 100`,
		},
		false: {
			`order.status eq "Paid"`, `order.price eq "19.9"`, `order.gift eq "true"`, `order.big eq 9007199254740992`,
			`order.missing eq null`, `order.status ne "paid"`, `order.missing in [null]`, `order.total gt 19.9`,
			`order.total lt 19.9`, `order.code gt 200`, `order.note lt 1`, `order.missing lt 1`, `order.status gt "2030-01-01"`,
			`order.tags contains "vi"`, `order.total contains 9`, `order.customer contains "Recife"`,
			`order.missing contains ""`, `order.missing exists`, `order.items.1 exists`, `order.total changed`,
			`order.gift changed`, `order.customer.zip changed`, `order.missing changed`,
		},
	} {
		for _, text := range conditions {
			if got := filter.Matcher(condition(text), saoPaulo)(e); got != want {
				t.Errorf("%s = %v", text, got)
			}
		}
	}
	for eventType, want := range map[string]bool{"order.created": true, "order.deleted": false} {
		if got := filter.Matcher(condition("order.status changed"), saoPaulo)(stored(eventType, `"status":"paid"`, `{}`)); got != want {
			t.Errorf("changed in %s = %v", eventType, got)
		}
	}
}

func formIn(language model.Language) filter.Form {
	catalog := event.BuiltIn()
	recent := []model.Event{
		stored("order.created", `"total":19.9,"price":"5.00","gift":false,"code":"007","tags":["a"],"sizes":[1]`, `{}`),
		stored("order.created", `"amount":5000,"currency":"CLP","fee":"100","count":"12"`, `{}`),
		stored("order.created", `"amount":500,"currency":"BRL","fee":"19.90"`, `{}`),
		stored("price.created", `"amount":19.9,"currency":"BRL"`, `{}`),
	}
	typing := shape.Codec{Language: language, Fields: shape.Infer(catalog, recent...)}
	return filter.Form{Name: "filters", Typing: typing, Catalog: catalog}
}

func rowOf(text string) filter.Row {
	parts := append(strings.SplitN(text, " ", 3), "")
	return filter.Row{Field: parts[0], Op: filter.Op(parts[1]), Value: parts[2]}
}

func TestATypedValueMeansWhatTheOwnerMeant(t *testing.T) {
	for typed, want := range map[string]string{
		"order.total gt 19,90": "19.90", "order.total gt 19.90": "19.90", "order.total gt R$ 1.234,50": "1234.50",
		"order.total gt 10.000": "10000", "order.total gt -3": "-3", "order.total eq  7 ": "7",
		// The catalog says that amounts are in cents, and only the recent prices show otherwise.
		"order.amount gt 19,90": "1990", "order.amount gt R$ 100": "10000", "order.amount gt 0,5": "50",
		"order.amount gt 0": "0", "price.amount gt 19,90": "19.90",
		"order.price eq 19,9": `19.9`, "order.code eq 123": `"123"`, "order.status eq true": `"true"`,
		"order.fee eq 19,90": "19.90", "order.fee eq 100": "100", "order.fee gt 1.000": `"1000"`,
		"order.count gt 1.000": `"1000"`, "order.count eq 1.000": `"1.000"`,
		"order.gift eq true": "true", "order.gift eq Não": "false", "order.gift eq VERDADEIRO": "true",
		"order.new eq true": "true", "order.new eq 19,90": "19.90", "order.new eq 007": `"007"`, "order.new eq sim": `"sim"`,
		`order.new eq "true"`: `"true"`, "order.new eq “19,90”": `"19,90"`, `order.status ne ""`: `""`, "order.status ne null": "null",
		"order.status in paid, refunded": `["paid","refunded"]`, "order.status in paid,refunded;": `["paid","refunded"]`,
		`order.status in "a, b"; c`: `["a, b","c"]`, "order.total in 19,90; 5, 7": "[19.90,5,7]",
		"order.sizes contains 2": "2", "order.tags contains 2": `"2"`, "order.new contains 2": `"2"`,
		"order.created_at gte 2030-01-31": `"2030-01-31"`, "order.id exists left over": "",

		"order.amount gt 100": "ambiguous_amount", "order.amount gt 1,2345": "too_many_decimals",
		"order.total gt 10,000": "ambiguous_number", "order.total gt dez": "not_a_number", "order.total in 1,2,3": "not_a_number",
		"order.gift eq talvez": "not_a_boolean", "order.status gt paid": "has_no_order", "order.status eq": "required",
		"order.status in ;": "required", "status eq paid": "invalid_filter_field",
	} {
		form := formIn(model.Portuguese)
		conditions, err := form.Read([]filter.Row{rowOf(typed)})
		if err != nil {
			if got := problem.All(err)[0].Rule.Code; got != want {
				t.Errorf("%s is refused as %s, want %s", typed, got, want)
			}
			continue
		}
		if got := string(conditions[0].Value); got != want {
			t.Errorf("%s means %s, want %s", typed, got, want)
		}
		for _, language := range []model.Language{model.Portuguese, model.English} {
			shown := filter.RowOf(conditions, formIn(language).Typing)
			again, err := form.Read([]filter.Row{shown})
			if err != nil || again.Stored() != conditions.Stored() {
				t.Errorf("%s is shown as %v, which means %s (%v)", typed, shown, again.Stored(), err)
			}
		}
	}
}

func TestBecomesIsTwoConditionsInOneRow(t *testing.T) {
	form := formIn(model.English)
	row := filter.Row{Field: "Orders: Status", Op: filter.Becomes, Value: "paid"}
	conditions, err := form.Read([]filter.Row{row})
	const want = `[{"field":"order.status","op":"eq","value":"paid"},{"field":"order.status","op":"changed"}]`
	if err != nil || conditions.Stored() != want {
		t.Fatalf("it is stored as %s (%v)", conditions.Stored(), err)
	}
	if groups := conditions.Grouped(); len(groups) != 1 || filter.RowOf(groups[0], form.Typing) != row {
		t.Errorf("it is shown as %v", groups)
	}
}

func TestTheFormKnowsFieldsInListsAndWithDots(t *testing.T) {
	fields := shape.Infer(event.BuiltIn(), stored("order.created", `"lines":[{"sku":"a"}],"tags":["a"],"note":null,"utm.source":"x"`, `{}`))
	for _, offered := range []string{"order.lines.*.sku", `order.utm\.source`} {
		if !slices.Contains(fields.Names(event.BuiltIn()), offered) {
			t.Errorf("%s is not among %v", offered, fields.Names(event.BuiltIn()))
		}
	}
	if sort := fields.Of("order.lines[0].sku").Type; sort != shape.Text {
		t.Errorf("a field in the first line has the sort %v", sort)
	}
	for name, want := range map[string]bool{
		"order.lines.0.sku": true, "order.tags.1": true, "order.note.text": true,
		"order.lines[].sku": true, "order.nothing": false, "order.status.0": false,
	} {
		if fields.MayHave(name) != want {
			t.Errorf("%s may be there: %v", name, !want)
		}
	}
}
