package browser

import (
	"net/http"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

// browserWithHistory is a full browser, signed in: Back there may show a page that was kept in memory.
func browserWithHistory(s harness.Server) *tab {
	s.T.Helper()
	return signIn(openFirstOf(s, fullBrowsers))
}

// back presses the Back button, and waits for a page of the dashboard at the given address.
func (b *tab) back(path string) {
	b.t.Helper()
	b.navigateByScript(`history.back()`)
	b.waitUntil(`document.readyState === "complete" && location.pathname === %s`, path)
	// A page that the browser kept in memory still has the mark that follow left on it.
	evaluate[bool](b, `window.leaving = false`)
}

func TestBrowserBackLeadsToAPageThatActsAnewAndUndoesNothing(t *testing.T) {
	api := harness.Install(t).ServeWithKey()
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	id := api.Subscribe(receiver.URL, "price.created").Text("id")
	path := views.DestinationPath(id)
	b := browserWithHistory(api.Server)

	b.open(path + "/rotate")
	b.follow("Trocar agora")
	secret := evaluate[string](b, `document.getElementById("current-secret").textContent`)
	b.back(path + "/rotate")
	b.follow("Trocar agora")
	if evaluate[string](b, `document.getElementById("current-secret").textContent`) == secret {
		t.Error("the second rotation was answered with the first one's secret")
	}

	b.open(path + "/test")
	b.follow("Enviar teste")
	b.back(path + "/test")
	b.follow("Enviar teste")
	receiver.Await(2)

	b.open(path + "/edit")
	b.click(`[value="price.updated"]`)
	b.follow("Salvar")
	api.Call(http.StatusOK, http.MethodPatch, "/v1/destinations/"+id, `{"event_types":["order.updated"]}`)
	b.back(path + "/edit")
	b.fill("description", "ERP")
	b.follow("Salvar")
	deliverytest.Equal(t, "the types", api.Get("/v1/destinations/"+id).Text("event_types"), "[order.updated]")

	b.open(views.KeysPath)
	b.follow("Criar chave")
	b.follow("Guia")
	b.back(views.KeysPath)
	b.waitForText("Chaves de API")
}
