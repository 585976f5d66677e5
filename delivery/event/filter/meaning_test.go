package filter_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func expectVerdicts(t *testing.T, e model.Event, verdicts map[bool][]string) {
	t.Helper()
	for want, conditions := range verdicts {
		for _, text := range conditions {
			if got := filter.Matcher(condition(text), saoPaulo)(e); got != want {
				t.Errorf("%s = %v for %s", text, got, e.Body)
			}
		}
	}
}

func TestANumberComparesWithDecimalTextByValue(t *testing.T) {
	expectVerdicts(t, stored("order.created", `"total":"150.00","fee":"0.00","code":"007","n":7,"sizes":["38"]`, `{}`),
		map[bool][]string{
			true: {
				`order.total gt 100`, `order.total eq 150`, `order.total in [1,1.5e2]`, `order.total lte 150`, `order.fee eq 0`,
				`order.code eq 7`, `order.n eq "7"`, `order.sizes contains 38`, `order.total contains 15`,
			},
			false: {`order.fee ne 0`, `order.total gt 150`, `order.total eq 15`, `order.code eq "7"`, `order.id gt 0`},
		})
}

func TestValuesAreReadAsPlatformsAndPeopleWriteThem(t *testing.T) {
	const fields = `"br":"1.150,50","thousands":"1,150","zero":"0E-8","plus":"+150.00","status":"paid","tags":["vip"],` +
		`"utm.source":"ads","utm":{"medium":"x"},"go":"2030-03-05 14:51:00 +0000 UTC","sql":"2030-03-05 11:51:00 BRT",` +
		`"java":"2030-03-05T11:51:00-03:00[America/Sao_Paulo]","rails":"2030-03-05 14:51:00 UTC"`
	expectVerdicts(t, stored("order.created", fields, `{}`), map[bool][]string{
		true: {
			`order.br eq 1150.5`, `order.zero eq 0`, `order.plus gt 100`, `order.status eq ["paid","x"]`,
			`order.tags contains ["vip"]`, `order.utm.source eq "ads"`, `order.utm.medium eq "x"`,
			`order.go eq "2030-03-05T11:51:00"`, `order.sql eq "2030-03-05T11:51:00"`,
			`order.java eq "2030-03-05T11:51:00"`, `order.rails eq "2030-03-05T11:51:00"`,
		},
		false: {`order.thousands lt 2`, `order.status ne ["paid","x"]`, `order.tags eq ["vip","x"]`, `order.utm.source ne "ads"`},
	})
}

func TestAPathReachesIntoListsAndKeysWithDots(t *testing.T) {
	const fields = `"items":[{"sku":"B","n":1},{"sku":"A","n":3,"tags":["x"]}],"none":[],"tags":["vip"],` +
		`"utm.source":"ads","meta":{"a.b":{"c":1}}`
	expectVerdicts(t, stored("order.created", fields, `{}`), map[bool][]string{
		true: {
			`order.items.*.sku eq "A"`, `order.items[].sku in ["A"]`, `order.items[1].sku eq "A"`, `order.items.*.n gt 2`,
			`order.items.*.sku ne "C"`, `order.items[].tags[] eq "x"`, `order.items.*.tags exists`, `order.none.*.sku ne "A"`,
			`order.items.sku eq "A"`, `order.tags eq "vip"`, `order.tags eq ["vip"]`, `order.meta.*.c eq 1`,
			`order.utm\.source eq "ads"`, `order.utm.source eq "ads"`, `order.meta.a\.b.c eq 1`,
		},
		false: {
			`order.items.*.sku ne "A"`, `order.items[0].sku eq "A"`, `order.items.*.n gt 3`, `order.none.* exists`,
			`order.tags ne "vip"`, `order.utm\.source ne "ads"`, `order.utm.source ne "ads"`, `order.utm exists`,
		},
	})
}

func TestATimeWithoutAnOffsetIsInTheWorkspacesZone(t *testing.T) {
	const fields = `"paid_at":"2030-03-05T14:51:00Z","late":"2030-03-06T01:30:00Z","local":"2030-03-05 11:51:00","due":"2030-03-05"`
	expectVerdicts(t, stored("order.created", fields, `{}`), map[bool][]string{
		true: {
			`order.paid_at gt "2030-03-05T09:00:00"`, `order.paid_at lt "2030-03-05 12:00"`, `order.paid_at eq "2030-03-05T11:51:00"`,
			`order.local gt "2030-03-05T14:50:00Z"`, `order.local lt "2030-03-05T14:52:00Z"`, `order.late lte "2030-03-05"`,
			`order.late eq "2030-03-05"`, `order.due gte "2030-03-05T09:00:00"`,
		},
		false: {`order.paid_at gt "2030-03-05T12:00:00"`, `order.late gt "2030-03-05"`, `order.late ne "2030-03-05"`},
	})
}

func TestChangedKnowsWhetherTheEarlierValuesAreWhole(t *testing.T) {
	const now = `"payment":{"status":"paid","note":"b"},"items":[{"sku":"A","n":2}],"gift":null`
	for _, c := range []struct {
		field, previous    string
		published, written bool
	}{
		{"payment.status", `{"payment":{"note":"a"}}`, false, true},
		{"payment.status", `{"payment":{"status":"open"}}`, true, true},
		{"payment.status", `{"payment":{"status":"paid","note":"a"}}`, false, false},
		{"payment.status", `{"payment":null}`, true, true},
		{"payment.status", `{}`, false, false},
		{"payment.card", `{"payment":{"card":"1"}}`, true, true},
		{"payment.card", `{"payment":null}`, false, false},
		{"coupon", `{"coupon":"A"}`, true, true},
		{"gift", `{"gift":null}`, false, true},
		{"items.*.sku", `{"items":[{"sku":"A","n":1}]}`, false, false},
		{"items.*.sku", `{"items":[{"n":1}]}`, false, true},
		{"items.*.sku", `{"items":[{"sku":"A"},{"sku":"B"}]}`, true, true},
	} {
		e := stored("order.updated", now, c.previous)
		expectVerdicts(t, e, map[bool][]string{c.written: {"order." + c.field + " changed"}})
		e.Source = model.FromAPI
		expectVerdicts(t, e, map[bool][]string{c.published: {"order." + c.field + " changed"}})
	}
}

func TestWhatCanNeverBeEvaluatedIsRefused(t *testing.T) {
	for text, want := range map[string]error{
		`order.items[.sku eq 1`: problem.BadFilterField, `order.* eq 1`: problem.BadFilterField,
		`order.items[-1] exists`: problem.BadFilterField, `order[0].id exists`: problem.BadFilterField,
		`order.paid_at gt "2030-03-05T25:00"`: problem.HasNoOrder, `order.paid_at gt "05/03/2030"`: problem.HasNoOrder,
		`order.id.x exists`: problem.BadFilterField, `order.data.object.status exists`: problem.BadFilterField,
		`order.previous_attributes.status exists`: problem.BadFilterField, `order.items.#.sku exists`: problem.BadFilterField,
		`order.items[].sku eq 1`: nil, `order.object eq "order"`: nil, `order.data.total exists`: nil,
	} {
		deliverytest.ErrorIs(t, text, filter.Load(condition(text)).Check("filters", event.BuiltIn(), nil), want)
	}
}
