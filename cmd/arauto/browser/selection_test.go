package browser

import (
	"net/http"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

func TestBrowserKeepsTicksAcrossPagesOnAPhone(t *testing.T) {
	api := harness.Install(t).ServeWithKey()
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	api.Subscribe(receiver.URL, "")
	const published = 27
	for range published {
		api.Publish(harness.OrderEvent)
	}
	receiver.Await(published)
	b := signedInBrowser(api.Server)
	b.follow("Entregas")
	b.do(chromedp.EmulateViewport(320, 800))
	expectChecked := func(here, inAll int) {
		t.Helper()
		b.waitUntil(`document.querySelectorAll("[name=delivery]:checked").length === %s &&
			document.querySelector("#selected button").dataset.count == %s`, here, inAll)
	}

	b.click("#select-all")
	expectChecked(25, 25)
	b.follow("Anteriores")
	expectChecked(0, 25)
	b.click("[name=delivery]")
	expectChecked(1, 26)
	b.follow("Mais recentes")
	expectChecked(25, 26)
	b.click("#selected button")
	b.waitForText("26 reenvios iniciados")
	expectChecked(0, 0)
	receiver.Await(published + 26)

	// Ticks belong to the list in which they were made.
	b.click("#select-all")
	expectChecked(25, 25)
	b.click("#outcome-delivered")
	expectChecked(0, 0)

	// A frame of another site may be denied storage.
	denial := cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: `Object.defineProperty(window, "sessionStorage", {get() { throw new DOMException("", "SecurityError") }})`,
	}
	_, err := chromedp.Call(b.ctx, cdppage.AddScriptToEvaluateOnNewDocument, denial)
	harness.Must(t, err)
	b.open(views.DeliveriesPath)
	b.click("[name=delivery]")
	expectChecked(1, 1)
	b.expectNoConsoleErrors()
}
