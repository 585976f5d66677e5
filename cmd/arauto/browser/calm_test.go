package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

// expectOnFirstScreen fails unless an element can be seen whole without scrolling.
func (b *tab) expectOnFirstScreen(selector string) {
	b.t.Helper()
	b.waitUntil(`document.querySelector(%s)`, selector)
	const overhang = `Math.ceil(document.querySelector(%s).getBoundingClientRect().bottom + scrollY - innerHeight)`
	if pixels := evaluate[int](b, overhang, selector); pixels > 0 {
		b.t.Errorf("%s ends %d px below the first screen", selector, pixels)
	}
}

func TestBrowserAnOwnerPicksATriggerAndFindsAFailureOnTheFirstScreen(t *testing.T) {
	axe := readAxe(t)
	api := harness.Install(t).ServeWithKey()
	erp := deliverytest.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"erro":"CPF inválido"}`, http.StatusUnprocessableEntity)
	})
	b := pageAuditor{signedInBrowser(api.Server), axe}
	b.do(chromedp.EmulateViewport(1280, 800))

	b.follow("Novo destino")
	b.fill("url", erp.URL)
	b.click("Um pedido é pago")
	b.click(`[name="when.above.order_paid"]`)
	b.do(chromedp.KeyEvent("100"))
	b.click("E também quando…")
	deliverytest.Equal(t, "the further triggers", evaluate[[]string](b.tab,
		`[...document.querySelectorAll('[name="when.also"]')].filter(e => e.checkVisibility()).map(e => e.value)`),
		[]string{"product_published", "asset_ready"})
	b.audit()
	b.follow("Criar destino")

	for i, amount := range []int{19700, 4990, 25000, 30000} {
		order := fmt.Sprintf(`{"status":"paid","amount":%d}`, amount)
		api.Call(http.StatusCreated, http.MethodPut, fmt.Sprint("/v1/objects/order/ord_", i), order)
	}
	b.follow("Visão geral")
	b.waitForText("Falhando", "CPF inválido", "Um pedido é pago, acima de R$ 100,00", "1 evento recente ficou de fora")
	b.expectOnFirstScreen("#deliveries tbody tr:nth-child(2)")
	deliverytest.Equal(t, "the main buttons", evaluate[[]string](b.tab,
		`[...document.querySelectorAll(".primary")].filter(e => e.checkVisibility()).map(e => e.innerText)`),
		[]string{"Enviar teste"})
	b.audit()

	b.do(chromedp.EmulateViewport(320, 568))
	b.open(views.HomePath)
	b.expectOnFirstScreen("#destinations tbody .state")
}
