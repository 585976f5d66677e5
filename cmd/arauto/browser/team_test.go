package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// totpSecret reads the key that the page offers to an authenticator app.
func (b *tab) totpSecret() string {
	return strings.ReplaceAll(evaluate[string](b, `document.querySelector("#app-key code").textContent`), " ", "")
}

func (b *tab) fromMenu(item string) {
	b.t.Helper()
	b.click("#menu-button")
	b.follow(item)
}

func (b *tab) expectNoText(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if evaluate[bool](b, `document.body.textContent.includes(%s)`, text) {
			b.t.Errorf("%s has %q", b.path(), text)
		}
	}
}

func TestBrowserSomeoneIsInvitedWorksInEachRoleAndIsRemoved(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	inbox := smtptest.New(t, "")
	server := in.Serve("--retry-schedule", "1ms", "--smtp-url", inbox.URL, "--mail-from", "arauto@loja.example")
	api := server.APIClient(in.CreateKey())
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNotFound))
	destination := views.DestinationPath(api.Subscribe(receiver.URL, "*").Text("id"))

	owner := signedInBrowser(server)
	owner.fromMenu("Equipe")
	owner.fill("email", harness.DeveloperEmail)
	owner.follow("Enviar convite")
	guest := openBrowser(server)
	guest.open(linkInMail(inbox, account.InvitationPath))
	guest.waitForText(harness.OwnerEmail+" convidou você", "Desenvolvedor")
	guest.fill("password", harness.OwnerPassword)
	guest.follow("Criar conta e aceitar")
	guest.waitForText("Você agora faz parte da equipe")
	guest.open(destination)
	guest.follow("Segredo")
	guest.waitForText("Revelar")
	guest.follow("Chaves de API")
	guest.fill("name", "Do freelancer")
	guest.follow("Criar chave")
	guest.expectNoText("Auditoria", "Equipe")

	owner.open(views.TeamPath)
	owner.follow("Mudar papel")
	owner.click("Suporte")
	owner.follow("Salvar")
	event := api.Publish(harness.OrderEvent)
	failed := api.AwaitDelivery(event, "failed")
	guest.expectHTTPError(http.StatusForbidden, func() { guest.open(destination + "/secret") })
	guest.open(destination)
	guest.expectNoText("Segredo", "Pausar", "Enviar teste", "Chaves de API")
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	guest.open(views.DeliveryPath(failed.Text("id")))
	guest.expectNoText("cURL")
	guest.click("Reenviar")
	api.AwaitDelivery(event, "succeeded")
	guest.open(views.GuidePath)

	owner.follow("Remover")
	owner.waitForText("teve acesso ao segredo")
	owner.click(`[name="revoke"]`)
	owner.follow("Remover")
	owner.waitForText("Segredos para trocar")
	guest.follow("Entregas")
	guest.waitForText("Esqueci a senha")
	owner.fromMenu("Auditoria")
	owner.waitForText("Revogou uma chave de API", "Reenviou uma entrega", "Viu o segredo", "Aceitou o convite")
	owner.selectOption("filter-about", "keys")
	owner.waitUntil(`!document.body.innerText.includes("Viu o segredo")`)
}

func TestBrowserTwoFactorSignIn(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	b := signedInBrowser(in.Serve())
	b.fromMenu("Conta")
	b.follow("Ativar")
	secret := b.totpSecret()
	first := harness.TOTPCode(t, secret, 0)
	b.fill("code", first)
	b.follow("Ativar")
	recoveryCodes := strings.Fields(b.copyFrom("recovery-codes"))
	b.follow("Já guardei os códigos")

	b.fromMenu("Sair")
	signIn(b)
	b.waitUntil(`document.activeElement.id === "code"`)
	b.fill("code", first)
	b.expectHTTPError(http.StatusUnprocessableEntity, func() { b.follow("Entrar") })
	b.waitForText("já foi usado")
	b.fill("code", harness.TOTPCode(t, secret, 1))
	b.follow("Entrar")
	b.waitForText("Destinos")

	b.fromMenu("Sair")
	signIn(b)
	b.fill("code", recoveryCodes[3])
	b.follow("Entrar")
	b.waitForText("Restam 9 códigos")
}

// What the script does in a page must stay in that page's workspace too: filters, refreshes and actions in place.
func TestBrowserAPageOfASecondWorkspaceStaysInIt(t *testing.T) {
	in := harness.Install(t)
	in.AddMember("Primeira", harness.OwnerEmail, model.RoleOwner)
	in.AddOwner()
	api := in.Serve("--retry-schedule", "1ms").APIClient(in.CreateKey())
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNotFound))
	api.Subscribe(receiver.URL, "*")
	api.AwaitDelivery(api.Publish(harness.OrderEvent), "failed")

	b := signedInBrowser(api.Server)
	b.click(`[popovertarget="workspaces"]`)
	b.follow(`#workspaces [aria-current="false"]`)
	b.follow("Resolver")
	b.click("Pausar")
	b.waitForText("Destino pausado")
	b.follow("Recuperar eventos")
	b.click(`[name="missed"]`)
	b.waitUntil(`location.search.includes("missed=1") && location.search.includes("workspace=")`)
	b.follow("Entregas")
	b.selectOption("filter-type", "order.created")
	b.waitUntil(`location.search.includes("order.created") && location.search.split("workspace=").length === 2`)
	api.Publish(harness.OrderEvent)
	b.waitUntil(`document.querySelectorAll("#deliveries tbody tr").length === 2`)
	b.open(b.path())
	b.waitUntil(`document.querySelector(".switcher").innerText.includes(%s)`, harness.ShopName)
}
