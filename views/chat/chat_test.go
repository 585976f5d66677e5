package chat_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest/servicetest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
	"github.com/arauto-webhooks/arauto/views/chat"
)

func TestMain(m *testing.M) { storetest.Main(m) }

var site = chat.Site{PublicURL: "https://arauto.example", Catalog: event.BuiltIn().Live()}

const paidOrder = `{"id":"evt_1","type":"order.updated","data":{
	"object":{"id":"ord_81f","status":"paid","amount":19700,"currency":"BRL"},"previous_attributes":{"status":"pending"}}}`

func TestAChatGetsASignedMessageInTheWorkspacesLanguage(t *testing.T) {
	for name, read := range servicetest.Chats {
		t.Run(string(name), func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				r.Sending.Renderer = site.Renderer()
				r.Restart()
				receiver, d := r.Receiving(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "ok ", r.URL.Path) })
				r.Edit(d, option.URL.To(receiver.URL+"/api/webhooks/12/the-token?chat_id=7"), option.Format.To(name),
					option.RateLimit.To(nil))
				e, _, err := r.Service.Publish(t.Context(), r.Owner, r.Origin(), []byte(paidOrder))
				r.Must(err)
				r.Drain()
				r.Must(r.Store.People.ChangeWorkspace(t.Context(), r.Owner, 1, func(w *model.Workspace) error {
					w.Language = model.English
					return nil
				}))
				_, err = r.Service.SendTest(t.Context(), r.Owner, d.ID, delivery.Test{Type: "order.created"})
				r.Must(err)

				requests := receiver.Await(2)
				shown, err := read(requests[0].Body)
				r.Must(err)
				deliverytest.Equal(t, "the message", shown, "Pedido pago · R$ 197,00\nord_81f\n"+
					"Ver o evento: https://arauto.example/settings/developer/events/evt_1?workspace="+r.Workspace.ID)
				if shown, _ := read(requests[1].Body); !strings.HasPrefix(shown, "Test · Order paid") {
					t.Errorf("the test reads %q", shown)
				}
				r.Must(r.Verify(requests[0], d))
				deliverytest.Equal(t, "the address", requests[0].RequestURI,
					"/api/webhooks/12/the-token?chat_id=7"+map[model.Format]string{"discord": "&wait=true"}[name])
				attempt := r.Expect(e, d, "succeeded 1.1=200").Attempts[0]
				deliverytest.Equal(t, "what the attempt shows", attempt.RequestBody, string(requests[0].Body))
				if strings.Contains(r.Database.Texts(t), "the-token") {
					t.Error("the address's token is stored in the clear")
				}
			})
		})
	}
}

func TestNoTextOfAPublishersMentionsAnyoneOrBreaksALimit(t *testing.T) {
	pieces := []string{
		"<!channel>", "<@U012AB3CD>", "<@&123>", "<#1>", "@everyone", "a@here", "&", "&amp;", "<", "🎓", "*", "_", "__", "`", "\\",
		"||", "[clique](https://evil.example)", "<https://evil.example|clique>", "\n# ", "\u202E", "- ", "> ", " ", "a",
		"<users/all>", "<at>Ana</at>", "{{DATE(2030-03-05T18:21:00Z)}}", " @durov", "~", "\"", "\x01",
	}
	random := rand.New(rand.NewPCG(5, 6))
	hostile := func(most int) string {
		var text []rune
		piece := pieces[random.IntN(len(pieces))]
		for size := 1 + random.IntN(most); len(text) < size; {
			if random.IntN(20) == 0 {
				piece = pieces[random.IntN(len(pieces))]
			}
			text = append(text, []rune(piece)...)
		}
		return string(text[:min(len(text), most)])
	}
	portal := site
	portal.PortalURL = &url.URL{Scheme: "https", Host: "app.example", Path: "/" + strings.Repeat("p", 350), RawQuery: "a=1"}
	for range 500 {
		body, _ := json.Marshal(map[string]any{"type": "product.updated", "data": map[string]any{
			"object":              map[string]any{"id": "x" + strings.ReplaceAll(hostile(254), "\n", ""), "name": hostile(3000), "status": hostile(200)},
			"previous_attributes": map[string]any{"status": hostile(200), hostile(100): hostile(100)},
		}})
		e := model.Event{ID: "evt_" + strings.Repeat("f", 64), Body: body}
		to := endpoint.Endpoint{URL: endpoint.URL{Wire: &url.URL{RawQuery: "chat_id=7"}}}
		if random.IntN(2) == 0 {
			to.Options.Message = "Novo @{{object.status}}:" + strings.Repeat("\n{{object.name}}", 1+random.IntN(100))
		}
		for name, read := range servicetest.Chats {
			to.Options.Format = name
			message, _, err := portal.Renderer().For(to, model.Workspace{ID: "wsp_1", Language: model.Portuguese}).Render(e)
			if err == nil {
				_, err = read(message.Body)
			}
			if err != nil {
				t.Fatalf("%s refuses the message for %s: %v", name, body, err)
			}
		}
	}
}

func TestAnOwnMessageIsSentAsItIsWrittenAndATestSaysThatItIsOne(t *testing.T) {
	to := endpoint.Endpoint{URL: endpoint.URL{Wire: &url.URL{RawQuery: "chat_id=7"}}}
	to.Options.Message = "Venda de {{object.amount | money}} em {{workspace.name}}!\nPedido {{object.id}}, {{object.status | label}}"
	const want = "Venda de R$ 197,00 em Loja!\nPedido ord_81f, pago"
	w := model.Workspace{ID: "wsp_1", Name: "Loja", Language: model.Portuguese}
	for name, read := range servicetest.Chats {
		to.Options.Format = name
		show := func(to endpoint.Endpoint, source model.Source) string {
			message, _, renderErr := site.Renderer().For(to, w).Render(model.Event{ID: "evt_1", Source: source, Body: []byte(paidOrder)})
			shown, err := read(message.Body)
			deliverytest.ErrorIs(t, string(name), errors.Join(renderErr, err), nil)
			return shown
		}
		deliverytest.Equal(t, string(name), show(to, model.FromAPI), want)
		deliverytest.Equal(t, string(name)+", a test", show(to, model.FromTest), "Teste · Pedido pago · R$ 197,00\n"+want)
		linked := to
		linked.Options.Message = "Veja {{event.url}} agora"
		if shown := show(linked, model.FromAPI); !strings.HasPrefix(shown, "Veja https://arauto.example/settings/developer/events/evt_1?workspace=wsp_1 agora") {
			t.Errorf("%s shows the link as %q", name, shown)
		}
	}
}

func TestTheWaitThatAChatAsksForInItsBodyIsObeyed(t *testing.T) {
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"ok":false,"error_code":429,"parameters":{"retry_after":45}}`, http.StatusTooManyRequests)
	})
	d = r.Edit(d, option.URL.To(receiver.URL+"/bot1:x/sendMessage?chat_id=-5"), option.Format.To("telegram"))
	deliverytest.Equal(t, "a group's rate", d.RateLimit, 0.33)
	first := r.Deliver()
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	second := r.Publish("order.created")
	r.Advance(44 * time.Second)
	deliverytest.Equal(t, "requests while it waits", len(receiver.Requests()), 1)
	r.Advance(time.Second)
	r.Advance(time.Minute)
	r.Expect(first, d, "succeeded 1.1=429 1.2=200")
	r.Expect(second, d, "succeeded 1.1=200")
}
