package dashboard_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// The rig's clock starts at 09:00 in São Paulo.
var sinceNine = url.Values{"since": {"2030-03-05T09:00"}}

func TestAHoldIsCountedConfirmedAndShownToEveryone(t *testing.T) {
	r := newRig(t)
	owner := signedIn(r)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
	r.Deliver()
	owner.get(views.HomePath).wantAbsent("plataforma", "Plantão")
	c := operatorClient(r, model.RoleDeveloper)
	c.get(views.ConsolePath).click("Plantão").click("Reter todo o envio").
		wantFacts("Clientes", "1", "Entregas a caminho", "1").submit("Reter todo o envio", nil)
	c.get(views.CustomersPath).wantText("Todo o envio está retido")
	owner.get(views.DestinationPath(d.ID)).wantText("A plataforma reteve todo o envio").wantAbsent("Retomar", "Liberar")

	c.get(views.OnCallPath).click("Liberar o envio").wantFacts("Retidas", "1").submit("Liberar o envio", nil).
		wantAbsent("está retido")
	owner.get(views.HomePath).wantAbsent("reteve")
}

func TestAnOperatorSuspendsCapsAndDeletesACustomer(t *testing.T) {
	r := newRig(t)
	owner := signedIn(r)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	r.Deliver()
	c := operatorClient(r, model.RoleOwner)
	customer := c.get(views.UsagePath).click("Loja Exemplo").wantPath(views.CustomerPath(r.Workspace.ID))
	customer.click("Suspender").wantFacts("Destinos", "1").submit("Suspender", nil).wantText("1 cliente está suspenso")
	c.get(views.ConsolePath).click("Ver quais").wantText("Loja Exemplo")
	owner.get(views.DestinationPath(d.ID)).wantText("A plataforma suspendeu", "Pausar").wantAbsent("/edit", "/test")
	owner.get(views.AuditPath).wantText(operatorEmail)
	c.get(customer.path+"/end-suspension").submit("Encerrar a suspensão", nil).wantAbsent("está suspenso")

	limit := func(typed string) *page {
		return c.get(customer.path+"/limit").submit("Salvar", url.Values{"event_rate_limit": {typed}})
	}
	limit("muitos").wantStatus(http.StatusUnprocessableEntity)
	for typed, want := range map[string]float64{" 2,5 ": 2.5, "": 0} {
		limit(typed).wantPath(customer.path)
		w, err := r.Store.People.Workspace(t.Context(), r.Workspace.Seq)
		r.Must(err)
		deliverytest.Equal(t, "the limit", w.EventRateLimit, want)
	}

	remove := func(typed string) *page {
		return c.get(customer.path+"/delete").submit("Excluir o cliente", url.Values{"name": {typed}})
	}
	remove("Outra").wantStatus(http.StatusUnprocessableEntity)
	remove("loja exemplo ").wantPath(views.CustomersPath).wantAbsent("Loja Exemplo")
}

func TestARecallCoversOnlyWhatWasCountedAndSaysWhereItHadArrived(t *testing.T) {
	r := newRig(t)
	owner := signedIn(r)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	r.PublishAbout("evt_arrived", "order.updated", "ord_arrived")
	r.Drain()
	receiver.Handle(deliverytest.RespondWith(http.StatusBadGateway))
	wrong := r.Deliver()
	c := operatorClient(r, model.RoleDeveloper)
	form := c.get(views.OnCallPath).click("Recolher eventos")
	form.submit("Contar", nil).wantErrorAt("since", "Preencha")
	form.submit("Contar", url.Values{"since": sinceNine["since"], "types": {"price.*"}}).wantText("Nenhum evento")
	form.submit("Contar", url.Values{"since": sinceNine["since"], "workspace_id": {"x"}}).
		wantErrorAt("workspace_id", "Não existe")
	counted := form.submit("Contar", url.Values{"since": sinceNine["since"], "types": {"Order.Updated, order.created"}}).
		wantFacts("Eventos", "2", "Entregas que não chegaram", "1", "Entregas que já chegaram", "1")
	r.Advance(time.Second)
	later := r.Deliver()

	recall := counted.submit("Recolher eventos", nil).wantText("Concluído", "Loja Exemplo", "ord_arrived")
	r.Expect(later, d, "pending 1.1=502")
	owner.get(views.EventPath(wrong.ID)).wantText("A plataforma recolheu este evento")
	owner.get(views.DeliveryPath(r.History(wrong, d).ID())).wantText("recolheu").wantAbsent("/resend")

	recall.click("Desfazer").submit("Desfazer", nil).wantText("Desfeito", "precisa ler de novo a partir de")
	r.Expect(wrong, d, "pending 1.1=502")
}

func TestAResendForEveryoneIsCountedAndShowsItsProgress(t *testing.T) {
	r := newRig(t)
	owner := signedIn(r)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
	c := operatorClient(r, model.RoleDeveloper)
	form := c.get(views.OnCallPath).click("Reenviar para todos")
	form.submit("Contar", sinceNine).wantText("Nada a reenviar")
	r.Deliver()
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	running := form.submit("Contar", sinceNine).wantText("Reenviar 1 entrega?").submit("Reenviar para todos", nil).
		wantText("Em andamento", "Cancelar o reenvio")
	owner.get(views.DestinationPath(d.ID)).wantText("A plataforma está reenviando").wantAbsent("/cancel")
	r.CatchUp()
	c.get(running.path).wantText("Concluído").wantFacts("Chegaram", "1").wantAbsent("Cancelar o reenvio")
}

func TestTheConsoleFindsAnIDInEveryShop(t *testing.T) {
	deliverytest.Each(t, func(_ *testing.T, r *deliverytest.Rig) {
		r.PublishAbout("evt_one", "order.created", "ord_1")
		r.Workspace, r.Owner = r.NewWorkspace("Padaria")
		r.PublishAbout("evt_two", "order.created", "ord_1")
		r.Recall(delivery.RecallRequest{})
		c := operatorClient(r, model.RoleSupport)
		search := func(typed string) *page { return c.get(views.CustomersPath + "?q=" + url.QueryEscape(typed)) }
		search("ord_1").wantText("Padaria", "Loja Exemplo")
		search(" evt_two.").wantAbsent("Loja Exemplo").submit("Entrar", nil).
			wantPath(views.InWorkspace(views.EventPath("evt_two"), r.Workspace.ID))
		c.get(views.OnCallPath).wantText("2 eventos").wantAbsent(views.HoldPath)
	})
}

func TestAnOwnerCanBringTheSecretThatTheirServerHas(t *testing.T) {
	r := newRig(t)
	d := r.Destination("https://missing.example/")
	secretPage := signedIn(r).get(views.DestinationPath(d.ID) + "/secret")
	secretPage.submit("Preparar este segredo", url.Values{"secret": {"curto"}}).wantErrorAt("secret", "de 16 a 256")
	secretPage.submit("Preparar este segredo", url.Values{"secret": {"o segredo do servidor"}}).wantStatus(http.StatusOK)
	deliverytest.Equal(t, "the secret", r.Secret(r.Act(r.Service.ActivateSecret, d)), "o segredo do servidor")
}
