package option_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/template"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/delivery/event/shape"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

var rules = option.Rules{Catalog: event.BuiltIn()}

var issued = deliverytest.Trusted().IssueClient("ERP", time.Now())

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomSettings(t *testing.T, random *rand.Rand) option.Settings {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	rates := []*float64{nil, new(0.01), new(1.125), new(250.0), new(999.999), new(10000.0)}
	address := pick("https://hooks.example/a%2Fb?x=1", "https://ana:hush-1@ação.example:8443")
	chosen := format.All[random.IntN(len(format.All))]
	if chosen.AddressIsCredential {
		address = pick("https://hooks.slack.com/services/T1/B2/hush-4", "https://chat.example/hush-5/x?token=hush-6") + "?&chat_id=-5"
	}
	var message *string
	if chosen.SendsMessage() {
		message = new(pick("", "Olá,\n{{object.buyer.name | default: você}}!"))
	}
	var definition *template.Definition
	if chosen.TakesTemplate {
		definition = &template.Definition{
			Method: pick("", "put"), Path: pick("", "/a/{{object.id}}?k={{secret.key}}"),
			Recipient: pick("", "object.buyer.phone"), Secrets: map[string]string{"key": "hush-8", "unused": "hush-9"},
			Body: []byte(pick(`{"a":19.90,"b":["{{object.id}}",null],"c":"\u00e3 \"x\""}`, `["{{secret.key}}"]`)),
		}
	}
	certificates := []*option.Certificate{nil, {Certificate: issued.Certificate, Key: issued.Key}}
	var oauth2 *endpoint.OAuth2
	if !strings.Contains(address, "@") && random.IntN(2) == 0 {
		oauth2 = &endpoint.OAuth2{TokenURL: "https://erp.example/token", ClientID: "loja", ClientSecret: "hush-7"}
		oauth2.Scopes = strings.Fields(pick("", "a,b c"))
	}
	edits := []option.Edit{
		option.URL.To(address),
		option.Description.To(pick("", "ERP <b>&</b> 🎓")),
		option.EventTypes.To(strings.Fields(pick("*", "order.* price.created", "asset.deleted asset.created"))),
		option.Headers.To([]endpoint.Headers{nil, {"X-Token": "hush-2", "x-shop": "hush-3"}}[random.IntN(2)]),
		option.RateLimit.To(rates[random.IntN(len(rates))]),
		option.StandardWebhooks.To(random.IntN(2) == 0),
		option.MaxConcurrency.To([]*float64{nil, new(1.0), new(512.0)}[random.IntN(3)]),
		option.CatchUp.To(random.IntN(2) == 0),
		option.Ordered.To(random.IntN(2) == 0),
		option.Filters.To(filter.Load(model.Filters(pick("", `[{"field":"order.status","op":"eq","value":"paid"},{"field":"order.status","op":"changed"},`+
			`{"field":"order.amount","op":"gt","value":1.125},{"field":"order.code","op":"in","value":["1",1,"a;b",null]},`+
			`{"field":"order.note","op":"ne","value":{"a":"x\ny"}}]`)))),
		option.ExternalID.To([]*string{nil, new("hook_42")}[random.IntN(2)]),
		option.Format.To(chosen.Name),
		option.Message.To(message),
		option.Template.To(definition),
		option.OAuth2.To(oauth2),
		option.ClientCertificate.To(certificates[random.IntN(2)]),
	}
	deliverytest.Equal(t, "options that this test sets", len(edits), len(option.Names()))
	var settings option.Settings
	deliverytest.ErrorIs(t, "setting them", settings.Apply(edits, rules), nil)
	return settings
}

func TestSendingBackWhatWasShownChangesNothingAndNothingSecretIsShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		saved := randomSettings(t, random)
		shown := must(saved.Shown())
		if printed := fmt.Sprint(shown, string(shown.JSON.Bytes())); strings.Contains(printed, "hush") ||
			strings.Contains(printed, "PRIVATE") {
			t.Fatalf("a secret shows in %s", printed)
		}
		for way, edits := range map[string][]option.Edit{
			"the form in Portuguese": option.FromForm(shown.Form, shape.Codec{Language: model.Portuguese}),
			"the form in English":    option.FromForm(shown.Form, shape.Codec{Language: model.English}),
			"the API":                must(option.FromJSON(shown.JSON)),
		} {
			after := saved
			deliverytest.ErrorIs(t, way, after.Apply(edits, rules), nil)
			if changed := after.ChangedSince(saved); len(changed) > 0 {
				t.Fatalf("%s changed %v of %+v", way, changed, saved)
			}
		}
	}
}

func TestAChangeThatTheMaskHidesIsNoticed(t *testing.T) {
	var before option.Settings
	deliverytest.ErrorIs(t, "the first edit", before.Apply([]option.Edit{
		option.URL.To("https://ana:one@hooks.example"), option.Headers.To(endpoint.Headers{"X-Token": "one"}),
	}, rules), nil)
	after := before
	deliverytest.ErrorIs(t, "the second edit", after.Apply([]option.Edit{
		option.URL.To("https://ana:two@hooks.example"), option.Headers.To(endpoint.Headers{"X-Token": "two"}),
	}, rules), nil)
	deliverytest.Equal(t, "changed", after.ChangedSince(before), []string{"headers", "url"})
}

func TestEveryProblemIsReportedInTheOrderOfTheForm(t *testing.T) {
	form := map[string][]string{"rate_limit": {"fast"}, "description": {"a\nb"}, "headers": {"x"}}
	edits := option.FromForm(form, shape.Codec{Language: model.English})
	var fields []string
	for _, p := range problem.All(new(option.Settings).Apply(edits, rules)) {
		fields = append(fields, p.Field+" "+p.Rule.Code)
	}
	deliverytest.Equal(t, "problems", fields, []string{
		"url required", "description not_plain_text", "event_types no_event_types",
		"headers invalid_header_line", "rate_limit out_of_range",
	})
}

// The tests of the API and of the dashboard check the OpenAPI file and the form in the same way.
func TestEveryStoredOptionIsDeclaredAndEveryDeclaredOneHasAName(t *testing.T) {
	for field := range reflect.TypeFor[model.Options]().Fields() {
		// These two are only copies, for the store to act on.
		copies := strings.NewReplacer("certificate_expires_at", "client_certificate", "recipient", "template")
		column := copies.Replace(field.Tag.Get("column"))
		if !slices.Contains(option.Names(), column) {
			t.Errorf("model.Options.%s is in the column %q, which no option declares", field.Name, column)
		}
	}
	deliverytest.Equal(t, "the options that the activity log can name",
		slices.Sorted(maps.Keys(text.OptionNames)), slices.Sorted(slices.Values(option.Names())))
}
