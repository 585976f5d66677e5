package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func TestBrowserMendsTheDemosOutageFromItsBanner(t *testing.T) {
	in := harness.Install(t)
	in.Env = append(in.Env, "TMPDIR="+t.TempDir())
	demo := in.Start("", "demo", "--addr", "127.0.0.1:0").AwaitListening()
	api := demo.APIClient(demo.AwaitStdout(`Bearer (sk_live_[^']+)'`))
	b := openBrowser(demo)
	b.open(demo.AwaitStdout(`(http://\S+/enter/\S+)\n`))
	b.follow("Abrir o painel")
	b.waitForText("“ERP da loja” está falhando há")
	b.follow("Ver o que fazer")
	b.waitForText("essa página não existe", "Se já corrigiu, envie um teste")
	undelivered := "/v1/deliveries?destination_id=" + strings.TrimPrefix(b.path(),
		views.DestinationsPath+"/") + "&status="

	b.follow("Editar o endereço")
	b.fill("url", demo.AwaitStdout(`(http://\S+/erp/v2/\S+)\n`))
	b.follow("Salvar")
	b.waitForText("O Arauto reenviou sozinho")
	b.waitUntil(`!document.getElementById("outlook")`)
	for _, status := range []string{"failed", "skipped", "pending"} {
		harness.Eventually(t, "no "+status+" delivery", func() bool {
			return len(api.Get(undelivered+status).List("data")) == 0
		})
	}
	b.open(views.HomePath)
	deliverytest.Equal(t, "the banners",
		evaluate[string](b, `document.getElementById("banners")?.textContent ?? ""`), "")
}

func TestBrowserCountsALargeRecoveryAfterThePageOpens(t *testing.T) {
	api := harness.Install(t).ServeWithKey()
	harness.NewPublisher(t).PublishAll(api, model.CountCap+1)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	destination := api.Subscribe(receiver.URL, "").Text("id")
	b := signedInBrowser(api.Server)
	b.open(views.DestinationPath(destination) + "/recover")
	b.click("[name=missed]")
	b.waitForText("Reenviar 1.001 entregas")
	b.follow("#start-recovery")
	b.waitForText("Recuperação concluída")
	receiver.Await(model.CountCap + 1)
}

func TestBrowserTakesARecoverysEndDateFromTheKeyboard(t *testing.T) {
	api := harness.Install(t).ServeWithKey()
	api.Publish(harness.OrderEvent)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	destination := api.Subscribe(receiver.URL, "").Text("id")
	b := signedInBrowser(api.Server)
	b.open(views.DestinationPath(destination) + "/recover?missed=1&from=2020-01-01")
	typeEndDate := func(keys, want string) {
		evaluate[bool](b, `(field => (field.blur(), field.focus(), true))(document.getElementById("to"))`)
		b.do(chromedp.KeyEvent(keys))
		b.waitUntil(`location.search.includes(%[1]s) && document.getElementById("to").value === %[1]s`, want)
	}
	// Day and month are the same, so the browser's order of the two does not matter.
	typeEndDate("03032021", "2021-03-03")
	b.waitForText("Nada a reenviar")
	typeEndDate("04042096", "2096-04-04")
	b.follow("Reenviar 1 entrega")
	b.waitForText("Recuperação concluída")
	receiver.Await(1)
}

func TestBrowserResendsEverySelectedRow(t *testing.T) {
	api := harness.Install(t).ServeWithKey("--retry-schedule", "1ms")
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusBadGateway))
	api.Subscribe(receiver.URL, "")
	events := []string{
		api.Publish(harness.OrderEvent), api.Publish(harness.OrderEvent), api.Publish(harness.OrderEvent),
	}
	var rows []string
	for _, id := range events {
		rows = append(rows, api.AwaitDelivery(id, "failed").Text("id"))
	}
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	b := signedInBrowser(api.Server)
	b.follow("Entregas")
	expectChecked := func(n int) {
		t.Helper()
		b.waitUntil(`document.querySelectorAll("[name=delivery]:checked").length === %[1]s &&
			document.querySelector("#selected button").dataset.count == %[1]s`, n)
	}
	b.click("#select-all")
	expectChecked(3)
	b.click("#" + rows[0] + " [name=delivery]")

	// A refresh brings a new row, and must leave the ticks where they were.
	b.waitUntil(`document.getElementById(%s)`,
		api.AwaitDelivery(api.Publish(harness.OrderEvent), "succeeded").Text("id"))
	expectChecked(2)
	b.click("#selected button")
	b.waitForText("2 reenvios iniciados")
	expectChecked(0)
	for i, status := range []string{"failed", "succeeded", "succeeded"} {
		deliverytest.Equal(t, "attempts", len(api.AwaitDelivery(events[i], status).List("attempts")), 2+min(i, 1))
	}
}

func TestBrowserCreatesAndEditsAnObject(t *testing.T) {
	api := harness.Install(t).ServeWithKey()
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	api.Subscribe(receiver.URL, "product.updated")
	b := signedInBrowser(api.Server)
	b.follow("Objetos")
	b.follow("Novo objeto")
	b.follow("Criar objeto")
	b.waitForText("O evento foi criado.", "Produto publicado")

	b.follow("Editar")
	const unfinished = `{"name":"Aquarela"`
	b.fill("body", unfinished)
	b.expectHTTPError(http.StatusBadRequest, func() { b.follow("Salvar") })
	b.waitForText("tem um erro na linha 1")
	deliverytest.Equal(t, "the text", evaluate[string](b, `document.getElementById("body").value`), unfinished)
	b.fill("body", unfinished+"}")
	b.follow("Salvar")
	b.follow("#main .headline")
	b.click("Detalhes técnicos")
	b.waitForText("O que mudou", "Painel", `"Aquarela"`, "Entregue")
	if body := string(receiver.Await(1)[0].Body); !strings.Contains(body, `"name":"Aquarela"`) {
		t.Errorf("the receiver got %s", body)
	}
}

func TestBrowserGoesStraightInByAPortalLinkOnAnotherPage(t *testing.T) {
	const token = "token-da-plataforma-0123456789"
	platform := harness.Install(t).Serve("--platform-token", token).APIClient(token)
	workspace := platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces", `{"name":"Ateliê da Bia"}`).
		Text("id")
	link := platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/"+workspace+"/portal-links", "").
		Text("url")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href="%s">Webhooks</a>`, link)
	}))
	t.Cleanup(site.Close)

	b := openBrowser(platform.Server)
	b.base = site.URL
	b.open("/")
	b.click("Webhooks")
	b.waitUntil(`location.href.startsWith(%s) && document.readyState === "complete"`,
		platform.URL+views.HomePath+"?workspace=")
	b.waitForText("Ateliê da Bia")
	b.follow("Objetos")
	b.waitForText("você só consulta")
	status, _ := harness.RoundTrip(t, http.MethodPost, link, "", http.Header{})
	deliverytest.Equal(t, "the link's second use", status, http.StatusForbidden)
}
