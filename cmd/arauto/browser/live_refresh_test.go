package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

func TestBrowserWatchesAFailingDeliveryAndResendsIt(t *testing.T) {
	// The receiver answers only when told, so each attempt comes while the page is open.
	in := harness.Install(t)
	answers := make(chan int, 1)
	receiver := deliverytest.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case status := <-answers:
			w.WriteHeader(status)
		case <-r.Context().Done():
		}
	})
	in.AddOwner()
	api := in.Serve("--retry-schedule", "1ms,1ms", "--attempt-timeout", "5m").APIClient(in.CreateKey())
	b := signedInBrowser(api.Server)
	api.Subscribe(receiver.URL, "")
	event := api.Publish(harness.OrderEvent)
	id := api.AwaitDelivery(event, "pending").Text("id")
	b.open(views.DeliveryPath(id))

	answers <- http.StatusServiceUnavailable
	b.waitForText("Tentativa 1", "fora do ar ou sobrecarregado (503)")
	b.click("Tentativa 1")
	answers <- http.StatusInternalServerError
	b.waitForText("Tentativa 2", "(500)")
	if !evaluate[bool](b,
		`document.getElementById("attempt-1-1").open && document.activeElement.matches("#attempt-1-1 summary")`) {
		t.Error("a refresh closed the open panel or took its focus")
	}
	b.click("Tentativa 2")
	b.click("Tentativa 2")
	answers <- http.StatusNotFound
	b.waitForText("Tentativa 3", "só sai de novo se você clicar")
	if evaluate[bool](b, `document.getElementById("attempt-1-2").open`) {
		t.Error("a refresh opened the panel that was closed")
	}

	// The worst double click is one whose first half has been answered already.
	b.click("Reenviar")
	b.waitForText("Reenvio iniciado")
	x, y := b.locate("Reenviar")
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	answers <- http.StatusOK
	b.waitForText("Reenvio 1", "confirmou o recebimento (200)")
	attempts := api.AwaitDelivery(event, "succeeded").List("attempts")
	if len(attempts) != 4 || attempts[3].Text("cycle") != "2" {
		t.Errorf("the attempts are %v, want three and then one in cycle 2", attempts)
	}
}

func TestBrowserFiltersAndResendsInPlace(t *testing.T) {
	in := harness.Install(t)
	broken := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNotFound))
	in.AddOwner()
	api := in.Serve("--retry-schedule", "1ms").APIClient(in.CreateKey())
	api.Subscribe(broken.URL, "order.*")
	api.Subscribe(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL, "product.*")
	order := api.Publish(harness.OrderEvent)
	failed := api.AwaitDelivery(order, "failed").Text("id")
	delivered := api.AwaitDelivery(api.Publish(specExample), "succeeded").Text("id")
	b := signedInBrowser(api.Server)
	shows := func(ids ...string) {
		t.Helper()
		b.waitUntil(`[...document.querySelectorAll("#deliveries tr[id]")].map(row => row.id).join() === %s`,
			strings.Join(ids, ","))
	}
	b.follow("Entregas")
	shows(delivered, failed)
	evaluate[bool](b, `window.neverReloaded = true`)

	b.click("#outcome-not_delivered")
	shows(failed)
	b.click("Filtrar ou exportar")
	b.selectOption("filter-type", "product.created")
	b.waitForText("Nada com esses filtros")
	b.click("#outcome-all")
	shows(delivered)
	b.waitUntil(`location.search.includes("type=product.created") && !location.search.includes("outcome")`)
	b.selectOption("filter-type", "")
	shows(delivered, failed)

	broken.Handle(deliverytest.RespondWith(http.StatusOK))
	x, y := b.locate("Reenviar")
	b.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.waitForText("Reenvio iniciado")
	b.waitUntil(`document.getElementById(%s).innerText.includes("Entregue")`, failed)
	if attempts := api.AwaitDelivery(order, "succeeded").List("attempts"); len(attempts) != 3 {
		t.Errorf("the attempts are %v, want two and then one", attempts)
	}

	b.fill("filter-id", "ord_")
	later := api.AwaitDelivery(api.Publish(harness.OrderEvent), "succeeded").Text("id")
	shows(later, delivered, failed)
	if !evaluate[bool](b, `document.activeElement.id === "filter-id" && document.activeElement.value === "ord_"`) {
		t.Error("a refresh took the focus, or what was being typed")
	}
	b.do(chromedp.KeyEvent("1\r"))
	shows(later, failed)
	b.waitUntil(`window.neverReloaded && location.search.includes("id=ord_1")`)
	b.open(b.path())
	shows(later, failed)

	// A page whose sign-in has ended must not go on showing old data.
	b.expectHTTPError(http.StatusUnauthorized, func() {
		in.Run("outra senha comprida", "owner", "reset-password", "--email", harness.OwnerEmail).ExpectSuccess()
		b.waitUntil(`location.pathname === "/login" && document.readyState === "complete"`)
	})
}
