package text_test

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

const catalogWithSummaries = `{
	"kinds": [{"name": "plan", "label": {"pt": "Planos", "en": "Plans"}}],
	"types": [
		{"name": "order.refunded", "description": {"pt": "Um pedido foi devolvido.", "en": "An order was refunded."}},
		{"name": "plan.renewed", "title": {"pt": "Plano renovado", "en": "Plan renewed"}}
	],
	"summaries": [
		{"name": "order.refunded", "fields": ["buyer.email", "amount", "items"]},
		{"name": "plan", "fields": ["seats", "fee"], "money": ["fee"]}
	]
}`

func TestAnEventIsPutIntoWords(t *testing.T) {
	catalog := event.BuiltIn()
	if err := catalog.Extend([]byte(catalogWithSummaries)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ eventType, object, previous, pt, en string }{
		{
			"order.updated", `"amount":19700,"currency":"BRL","status":"paid","updated_at":"b"`,
			`"updated_at":"a","status":"pending"`,
			"Pedido atualizado: status pending → paid | x · R$ 197,00",
			"Order updated: status pending → paid | x · R$ 197.00",
		},
		{
			"product.created", `"name":" P\u00e3o\n\u202ecaseiro"`, ``,
			"Produto criado | Pão caseiro · x", "Product created | Pão caseiro · x",
		},
		{
			"price.updated", `"amount":123456,"currency":"brl","tags":[1],"a":1,"b":2`,
			`"tags":[],"a":0,"amount":500,"currency":"JPY"`,
			"Preço atualizado: amount JP¥ 500 → R$ 1.234,56; tags mudou; mais 2 campos | x · R$ 1.234,56",
			"Price updated: amount ¥ 500 → R$ 1,234.56; tags changed; 2 more fields | x · R$ 1,234.56",
		},
		{
			"asset.updated", `"name":7,"size":1e3,"same":1`, `"size":null,"same":1,"gone":"100%d"`,
			"Conteúdo atualizado: size (vazio) → 1e3; gone 100%d → (vazio) | x",
			"Asset updated: size (empty) → 1e3; gone 100%d → (empty) | x",
		},
		{
			"order.created", `"amount":197.5,"currency":"BRL"`, ``,
			"Pedido criado | x · amount 197.5", "Order created | x · amount 197.5",
		},
		{
			"order.refunded", `"buyer":{"email":"ana@loja.example"},"amount":100,"currency":"QQQ","items":[]`, ``,
			"Um pedido foi devolvido | x · ana@loja.example · 100 QQQ",
			"An order was refunded | x · ana@loja.example · 100 QQQ",
		},
		{
			"plan.renewed", `"title":"Ouro","seats":3,"fee":990,"currency":"BRL"`, ``,
			"Plano renovado | Ouro · x · seats 3 · R$ 9,90", "Plan renewed | Ouro · x · seats 3 · R$ 9.90",
		},
		{"plan.deleted", `"deleted":true`, ``, "Exclusão em Planos | x", "Deleted from Plans | x"},
		{
			"forgotten.type", `"name":"` + strings.Repeat("é", 5000) + `"`, ``,
			"forgotten.type | " + strings.Repeat("é", 120) + "… · x",
			"forgotten.type | " + strings.Repeat("é", 120) + "… · x",
		},
	} {
		body := `{"type":"` + c.eventType + `","data":{"object":{"id":"x",` + c.object +
			`},"previous_attributes":{` + c.previous + `}}}`
		summary := catalog.Summarize(model.Event{Type: c.eventType, Body: []byte(body)})
		for language, want := range map[model.Language]string{model.Portuguese: c.pt, model.English: c.en} {
			ctx := text.WithLocale(t.Context(), &text.Locale{Language: language})
			if got := text.Headline(ctx, summary) + " | " + text.Subject(ctx, summary, "x"); got != want {
				t.Errorf("%s reads\n%s, want\n%s", c.eventType, got, want)
			}
		}
	}
}
