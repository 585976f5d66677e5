package browser

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// specExample is the event in the specification, as it goes on the wire.
const specExample = `{"id":"evt_1234567890abcdef","created_at":"2030-01-01T00:00:00.000Z",` +
	`"data":{"object":{"id":"pro_1234567890abcdef",` +
	`"benefit":null,"cover_url":null,"created_at":"2030-01-01T00:00:00.000Z","description":null,` +
	`"metadata":{},"name":"Curso de exemplo",` +
	`"object":"product","prices":["prc_1234567890abcdef"],"status":"draft",` +
	`"updated_at":"2030-01-01T00:00:00.000Z"},"previous_attributes":{}},` +
	`"object":"event","request":{"id":"req_example"},"type":"product.created"}`

// journey is an owner's first day. Each step builds on those before it.
type journey struct {
	*tab
	api                 harness.APIClient
	receiver            *deliverytest.Receiver
	destination, secret string
}

func TestBrowserOwnersJourney(t *testing.T) {
	s := harness.Install(t).Serve()
	j := &journey{
		tab:      openBrowser(s),
		api:      harness.APIClient{Server: s},
		receiver: deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)),
	}
	j.setUp()
	j.createDestination()
	j.copySecretAndTest()
	j.createKeyAndPublish()
	j.pauseAndResume()
	j.rotateSecret()
	j.deleteDestination()
	j.changePreferences()
	j.changePasswordAndSignOut()
}

func (j *journey) setUp() {
	j.open(j.api.AwaitStdout(`(http://\S+/setup/\S+)\n`))
	j.fill("workspace", harness.ShopName)
	j.fill("email", harness.OwnerEmail)
	j.fill("password", harness.OwnerPassword)
	j.follow("Criar conta")
	j.waitForText(harness.ShopName, "Três passos")
}

func (j *journey) expectChecked(want ...string) {
	j.t.Helper()
	got := evaluate[[]string](j.tab,
		`[...document.querySelectorAll("[name=event_types]:checked")].map(box => box.value)`)
	if !slices.Equal(got, want) {
		j.t.Errorf("%q are ticked, want %q", got, want)
	}
}

func (j *journey) createDestination() {
	j.follow("Novo destino")
	j.fill("url", "ftp://loja.example")
	j.fill("description", "ERP da loja")
	j.click("Escolher eventos…")
	j.click("Pedidos: todos")
	j.expectChecked("order.*", "order.created", "order.updated", "order.deleted")
	j.click("Pedido excluído")
	j.expectChecked("order.created", "order.updated")
	j.click("Pedidos: todos")
	j.click("Pedidos: todos")
	j.expectChecked()
	j.click(`[value="product.*"]`)
	j.click("Pedido criado")

	j.expectHTTPError(http.StatusUnprocessableEntity, func() { j.follow("Criar destino") })
	j.waitUntil(`document.activeElement.id === "url" && document.querySelector("#url-help .error")`)
	j.expectChecked("order.created", "product.*", "product.created", "product.updated", "product.deleted")
	j.fill("url", j.receiver.URL)
	j.follow("Criar destino")
	j.waitForText("Destino criado", "ERP da loja")
	j.destination = strings.TrimSuffix(j.path(), "/secret")
}

func (j *journey) copySecretAndTest() {
	j.secret = j.copyFrom("current-secret")
	if evaluate[bool](j.tab, `document.body.innerText.includes(%s)`, j.secret) {
		j.t.Error("the secret shows before it is revealed")
	}
	j.click("Revelar")
	j.waitForText(j.secret)

	j.follow("Enviar o primeiro teste")
	j.follow("Enviar teste")
	j.waitForText("O servidor confirmou o recebimento (200)")
	if got := j.receiver.Await(1)[0]; !harness.SignedWith(j.secret, got) ||
		!strings.Contains(string(got.Body), `"test":true`) {
		j.t.Errorf("the test event %s is not marked, or does not verify with %q", got.Body, j.secret)
	}
}

func (j *journey) createKeyAndPublish() {
	j.follow("Chaves de API")
	j.fill("name", "Servidor da loja")
	j.click(`[name="scope"][value="manage"]`)
	j.follow("Criar chave")
	j.api.Key = j.copyFrom("key")
	j.follow("Já guardei a chave")

	// The list is open first, so the event can only come by its refresh.
	j.follow("Eventos")
	id := j.api.Publish(specExample)
	if got := j.receiver.Await(2)[1]; string(got.Body) != specExample || !harness.SignedWith(j.secret, got) {
		j.t.Errorf("the example arrived as %s with %v", got.Body, got.Header)
	}
	j.follow("#" + id + " a")
	j.click("Detalhes técnicos")
	j.waitForText(`"name": "Curso de exemplo"`, "ERP da loja", "Entregue")
}

func (j *journey) pauseAndResume() {
	j.open(j.destination)
	j.click("Pausar")
	j.waitForText("Destino pausado")
	id := j.api.Publish(harness.OrderEvent)
	j.api.AwaitDelivery(id, "held")
	j.follow("Retomar")
	j.waitForText("1 entrega retida.")
	j.follow("Retomar")
	j.waitForText("Destino retomado")
	j.api.AwaitDelivery(id, "succeeded")
}

func (j *journey) rotateSecret() {
	j.follow("Segredo")
	j.click("Trocar o segredo")
	j.follow("Trocar agora")
	j.waitForText("deixa de valer na hora")
	j.follow("Trocar agora")
	next := j.copyFrom("current-secret")
	j.api.Publish(harness.OrderEvent)
	if got := j.receiver.Await(4)[3]; harness.SignedWith(j.secret, got) || !harness.SignedWith(next, got) {
		j.t.Error("after the rotation a delivery is not signed with the new secret")
	}
}

func (j *journey) deleteDestination() {
	j.follow("Editar")
	j.follow("Excluir destino")
	j.waitForText("Não dá para desfazer")
	j.follow("Excluir destino")
	j.waitForText("Destino excluído", "Três passos")
	j.follow("Entregas")
	j.waitForText("pro_1234567890abcdef")
}

func (j *journey) changePreferences() {
	j.click("#menu-button")
	j.follow("EN")
	j.waitForText("Deliveries", "Delivered")
	j.click("#menu-button")
	j.follow("Workspace")
	j.selectOption("time_zone", "Europe/Lisbon")
	j.follow("#page-form button")
	j.waitForText("Changes saved.")
	j.follow("Events")
	j.follow("#evt_1234567890abcdef a")
	j.click("Technical details")
	j.waitForText("(Europe/Lisbon)")
}

func (j *journey) changePasswordAndSignOut() {
	const next = "outra senha comprida"
	j.click("#menu-button")
	j.follow("Account")
	j.fill("current_password", harness.OwnerPassword)
	j.fill("password", next)
	j.follow("Change password")
	j.waitForText("Password changed.")
	j.click("#menu-button")
	j.follow("Sign out")

	j.open(j.destination)
	j.fill("email", harness.OwnerEmail)
	j.fill("password", harness.OwnerPassword)
	j.expectHTTPError(http.StatusUnprocessableEntity, func() { j.follow("Sign in") })
	j.fill("password", next)
	j.follow("Sign in")
	j.waitForText("This destination was deleted")
}
