package filter_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/store/model"
)

func subscriptionOf(catalog *event.Catalog, choices ...filter.Choice) (s model.Subscription) {
	var all filter.Conditions
	for _, choice := range choices {
		s.EventTypes = append(s.EventTypes, choice.EventTypes...)
		all = append(all, choice.Conditions(catalog)...)
	}
	s.Filters = all.Stored()
	return s
}

func choose(catalog *event.Catalog, name string) filter.Choice {
	trigger, _ := catalog.Trigger(name)
	return filter.Choice{Trigger: trigger}
}

func TestTriggersReadBackAsThemselvesInAnyOrder(t *testing.T) {
	catalog := event.BuiltIn()
	if err := filter.CheckTriggers(catalog); err != nil {
		t.Fatal(err)
	}
	for _, trigger := range catalog.Triggers {
		for _, above := range []jsontext.Value{nil, jsontext.Value("10000")} {
			if above != nil && filter.AmountField(trigger, catalog) == "" {
				continue
			}
			want := []filter.Choice{{Trigger: trigger, Above: above}}
			if trigger.Kind == "order" {
				want = append(want, choose(catalog, "asset_ready"))
			}
			saved := subscriptionOf(catalog, want...)
			conditions := filter.Load(saved.Filters)
			slices.Reverse(conditions)
			slices.Reverse(saved.EventTypes)
			saved.Filters = conditions.Stored()
			if got := filter.ChoicesOf(saved, catalog); !reflect.DeepEqual(got, want) {
				t.Errorf("%v reads back as %v", saved, got)
			}
		}
	}
}

func TestWhatIsMoreOrLessThanATriggerIsNone(t *testing.T) {
	catalog := event.BuiltIn()
	paid := subscriptionOf(catalog, choose(catalog, "order_paid"))
	with := func(text string) model.Filters {
		return conditions(text, `order.status eq "paid"`, "order.status changed")
	}
	for _, s := range []model.Subscription{
		{EventTypes: model.Patterns{"order.updated"}, Filters: paid.Filters},
		{EventTypes: model.Patterns{"order.*"}, Filters: paid.Filters},
		{EventTypes: model.Patterns{"order.created", "order.updated", "price.created"}, Filters: paid.Filters},
		{EventTypes: paid.EventTypes, Filters: condition(`order.status eq "paid"`)},
		{EventTypes: paid.EventTypes, Filters: with("order.amount gte 1")},
		{EventTypes: paid.EventTypes, Filters: with("price.amount gt 1")},
		{EventTypes: model.Patterns{"*"}},
	} {
		if got := filter.ChoicesOf(s, catalog); got != nil {
			t.Errorf("%v reads back as %v", s, got)
		}
	}
}

func TestACatalogsTriggerMustHaveFiltersThatCanBeSaved(t *testing.T) {
	for filters, want := range map[string]string{
		`{}`: "must be a JSON array",
		`[{"field":"order.status","op":"is","value":1}]`: "filters[0].op",
		`[{"field":"price.amount","op":"exists"}]`:       `must start with "order."`,
	} {
		catalog := event.BuiltIn()
		err := catalog.Extend([]byte(`{"triggers":[{"name":"order_paid","event_types":["order.*"],"filters":` + filters + `}]}`))
		if err == nil {
			err = filter.CheckTriggers(catalog)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %s", filters, err, want)
		}
	}
}

// An order is created with any status and then changed at random, and is paid at most once.
func TestThePaidTriggerSendsEachSaleOnce(t *testing.T) {
	catalog := event.BuiltIn()
	paid := subscriptionOf(catalog, choose(catalog, "order_paid"))
	passes := filter.Matcher(paid.Filters, saoPaulo)
	stages := []string{"pending", "paid", "refunded"}
	random := rand.New(rand.NewPCG(27, 1))
	for range 500 {
		stage := random.IntN(2)
		status := func() string { return fmt.Sprintf(`"status":%q`, stages[stage]) }
		history := []model.Event{stored("order.created", status(), `{}`)}
		for range random.IntN(6) {
			previous := `{"note":"a"}`
			if stage < 2 && random.IntN(2) == 0 {
				previous = "{" + status() + "}"
				stage++
			}
			history = append(history, stored("order.updated", status(), previous))
		}
		history = append(history, stored("order.deleted", status(), `{}`))
		isLeftOut := func(e model.Event) bool { return !paid.EventTypes.Match(e.Type, nil) || !passes(e) }
		if sent := slices.DeleteFunc(slices.Clone(history), isLeftOut); len(sent) != min(stage, 1) {
			t.Fatalf("%d events are sent of %v", len(sent), history)
		}
	}
}
