package event_test

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event"
)

func TestAnExtendedCatalogHasStandardTypesAndPublishableSamples(t *testing.T) {
	catalog := event.BuiltIn()
	err := catalog.Extend([]byte(
		`{"kinds":[{"name":"plan"}],"types":[{"name":"plan.renewed"},{"name":"order.refunded"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, eventType := range catalog.Types() {
		names = append(names, eventType.Name)
		sample := eventType.Test()
		sample.ID = "evt_1"
		if e, err := event.ParseEnvelope(sample.Bytes(), catalog); err != nil || !e.SameContent(sample) {
			t.Errorf("the sample of %s is read as %s, %v", eventType.Name, e.Bytes(), err)
		}
	}
	const want = "product.created product.updated product.deleted price.created price.updated price.deleted " +
		"asset.created asset.updated asset.deleted order.created order.updated order.deleted order.refunded " +
		"plan.created plan.updated plan.deleted plan.renewed"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("types = %s", got)
	}
}

func TestAFaultyCatalogNamesTheEntry(t *testing.T) {
	for file, want := range map[string]string{
		`{"summaries":[{"name":"plan"}]}`:                                                `summaries[0] "plan": name`,
		`{"summaries":[{"name":"order","fields":"status"}]}`:                             `summaries[0] "order": fields`,
		`{"summaries":[{"name":"order","fields":["buyer."]}]}`:                           `"buyer." must be a field's name`,
		`{"summaries":[{"name":"order","fields":["a","b","c","d","e"]}]}`:                `at most 4`,
		`{"currency":"reais"}`:                                                           "currency: must be an ISO 4217 code",
		`{"kinds":[{"name":"order","label":"Vendas","fields":[]}]}`:                      "it can only be given fields",
		`{"kinds":[{"name":"order","fields":[{"path":"a..b"}]}]}`:                        `kinds[0] "order": fields[0] "a..b": path`,
		`{"kinds":[{"name":"order","fields":[{"path":"a","values":{"x":{"pt":"y"}}}]}]}`: `fields[0] "a": values.x: must be`,
		`{"triggers":[{"name":"sold"}]}`:                                                 `triggers[0] "sold": event_types`,
		`{"triggers":[{"name":"sold","event_types":["order.sold"]}]}`:                    `"order.sold" must be in the catalog`,
		`{"triggers":[{"name":"sold","event_types":["order.*","price.*"]}]}`:             `must be of one kind`,
		`{"kinds":[`:                    "not valid JSON",
		`{"kind":[]}`:                   "kind: unknown field",
		`{"kinds":{}}`:                  "kinds: must be a JSON array",
		`{"kinds":[{"name":"plan"},7]}`: "kinds[1]",
		`{"kinds":[{"name":"Plan"}]}`:   `kinds[0] "Plan": name`,
		`{"kinds":[{"name":"order"}]}`:  `kinds[0] "order": name`,
		`{"kinds":[{"name":"plan","label":{"pt":"Plano"}}]}`:                     `kinds[0] "plan": label`,
		`{"kinds":[{"name":"plan","sample":{}}]}`:                                `kinds[0] "plan": sample.id`,
		`{"types":[{"name":"order.paid"},{"name":"order.paid"}]}`:                `types[1] "order.paid": name`,
		`{"types":[{"name":"plan.paid"}]}`:                                       `types[0] "plan.paid": name`,
		`{"types":[{"name":"order.*"}]}`:                                         `types[0] "order.*": name`,
		`{"types":[{"name":"order.paid","sample":{"id":"o","object":"price"}}]}`: `types[0] "order.paid": sample.object`,
	} {
		if err := event.BuiltIn().Extend([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %s", file, err, want)
		}
	}
}

func TestIsPattern(t *testing.T) {
	catalog := event.BuiltIn()
	for pattern, want := range map[string]bool{
		"*":             true,
		"order.*":       true,
		"order.created": true,
		"":              false,
		"order":         false,
		"ord*":          false,
		"*.created":     false,
		"customer.*":    false,
	} {
		if catalog.IsPattern(pattern) != want {
			t.Errorf("IsPattern(%q) is not %v", pattern, want)
		}
	}
}

func TestACatalogCanLeaveOutTheBuiltInTypes(t *testing.T) {
	catalog := event.BuiltIn()
	if err := catalog.Extend([]byte(`{"kinds":[{"name":"order"},{"name":"trip"}],"built_in":false}`)); err != nil {
		t.Fatal(err)
	}
	if _, hasProducts := catalog.Type("product.created"); hasProducts || len(catalog.Types()) != 6 {
		t.Errorf("the types are %v", catalog.Types())
	}
	for _, file := range []string{`{"built_in":false}`, `{"built_in":"no"}`} {
		if event.BuiltIn().Extend([]byte(file)) == nil {
			t.Errorf("%s was taken", file)
		}
	}
}
