package text_test

import (
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/text"
)

const catalogWithSummaries = `{
	"kinds": [
		{"name": "plan", "label": {"pt": "Planos", "en": "Plans"},
			"fields": [{"path": "status", "values": {"trial": "trial", "live": {"pt": "vigente", "en": "in force"}}}]},
		{"name": "order", "fields": [{"path": "status", "values": {"disputed": {"pt": "contestado", "en": "disputed"}}}]}
	],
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
			"Pedido pago · R$ 197,00 | x", "Order paid · R$ 197.00 | x",
		},
		{"order.created", `"amount":25000,"status":"paid"`, ``, "Pedido pago · R$ 250,00 | x", "Order paid · R$ 250.00 | x"},
		{"order.created", `"status":"pending"`, ``, "Pedido criado | x", "Order created | x"},
		{"order.deleted", `"status":"paid"`, ``, "Pedido excluído | x", "Order deleted | x"},
		{
			"order.updated", `"status":"paid","payment_method":"card"`, `"payment_method":"boleto"`,
			"Pedido atualizado: Forma de pagamento boleto → cartão | x", "Order updated: Payment method boleto → card | x",
		},
		{
			"order.updated", `"status":"paid","amount":100,"paid_at":"b"`, `"status":"pending","amount":200,"paid_at":null`,
			"Pedido pago: Valor R$ 2,00 → R$ 1,00 | x", "Order paid: Amount R$ 2.00 → R$ 1.00 | x",
		},
		{
			"order.updated", `"status":"on_hold"`, `"status":"paid"`,
			"Pedido atualizado: Status pago → on_hold | x", "Order updated: Status paid → on_hold | x",
		},
		{"order.updated", `"status":"disputed"`, `"status":"paid"`, "Pedido contestado | x", "Order disputed | x"},
		{"plan.created", `"status":"live"`, ``, "Inclusão em Planos | x · vigente", "Added to Plans | x · in force"},
		{
			"product.created", `"name":" P\u00e3o\n\u202ecaseiro"`, ``,
			"Produto criado | Pão caseiro · x", "Product created | Pão caseiro · x",
		},
		{
			"price.updated", `"amount":123456,"currency":"brl","tags":[1],"a":1,"b":2`,
			`"tags":[],"a":0,"amount":500,"currency":"JPY"`,
			"Preço atualizado: Valor JP¥ 500 → R$ 1.234,56; mudança em tags; mais 2 campos | x",
			"Price updated: Amount ¥ 500 → R$ 1,234.56; tags changed; 2 more fields | x",
		},
		{
			"asset.updated", `"name":7,"size":1e3,"same":1`, `"size":null,"same":1,"gone":"100%d"`,
			"Conteúdo atualizado: size (vazio) → 1e3; gone 100%d → (vazio) | x",
			"Asset updated: size (empty) → 1e3; gone 100%d → (empty) | x",
		},
		{
			"order.created", `"amount":197.5,"currency":"BRL"`, ``,
			"Pedido criado | x · Valor 197.5", "Order created | x · Amount 197.5",
		},
		{
			"order.refunded", `"buyer":{"email":"ana@loja.example"},"amount":100,"currency":"QQQ","items":[]`, ``,
			"Um pedido foi devolvido · 100 QQQ | x · ana@loja.example",
			"An order was refunded · 100 QQQ | x · ana@loja.example",
		},
		{
			"plan.renewed", `"title":"Ouro","seats":3,"fee":990,"currency":"BRL"`, ``,
			"Plano renovado · R$ 9,90 | Ouro · x · seats 3", "Plan renewed · R$ 9.90 | Ouro · x · seats 3",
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
