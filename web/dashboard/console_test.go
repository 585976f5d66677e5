package dashboard_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const operatorEmail = "operacao@plataforma.example"

func operatorClient(r *deliverytest.Rig, role model.Role) *client {
	c := newClient(r)
	c.post(r.SignInLink(r.AddOperator(operatorEmail, role)).Path, nil).wantPath(views.ConsolePath)
	return c
}

func TestTheConsoleSaysWhoFailsSinceWhenAndWhy(t *testing.T) {
	deliverytest.Each(t, func(_ *testing.T, r *deliverytest.Rig) {
		c := operatorClient(r, model.RoleSupport)
		c.get("/").wantPath(views.ConsolePath).wantText("Nenhum destino está falhando")
		_, failing := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		r.Edit(failing, option.Description.To("<b>ERP</b>"))
		_, paused := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Act(r.Service.Pause, paused)
		_, limited := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		r.Edit(limited, option.Description.To("Planilha"), option.RateLimit.To(new(0.01)))
		for range 3 {
			r.Deliver()
		}
		r.Advance(45 * time.Second)
		console := c.get(views.ConsolePath).
			wantFacts("Clientes", "1", "Destinos falhando", "1", "Entregas a caminho", "5", "Retidas", "3", "Maior atraso", "45 s").
			wantText("<b>ERP</b>", "Falhando há 45 s", "404", "Planilha", "Atraso de 45 s")
		console.submit("Entrar", nil).wantPath(views.InWorkspace(views.DestinationPath(failing.ID), r.Workspace.ID))
	})
}

func TestTheConsoleFindsACustomerByAnyOfItsNames(t *testing.T) {
	deliverytest.Each(t, func(_ *testing.T, r *deliverytest.Rig) {
		add := func(name, externalID string) model.Workspace {
			fields := account.WorkspaceFields{Name: &name, ExternalID: &externalID}
			w, _, err := r.Accounts.CreateWorkspace(r.T.Context(), model.Platform(), fields)
			r.Must(err)
			return w
		}
		bakery := add("Padaria São João", "42")
		for i := range 30 {
			add("Escola", fmt.Sprint(4200+i))
		}
		c := operatorClient(r, model.RoleSupport)
		search := func(typed string) *page { return c.get(views.CustomersPath + "?q=" + url.QueryEscape(typed)) }
		for _, typed := range []string{"sao  JOAO", " " + bakery.ID} {
			search(typed).wantText("Padaria").wantAbsent("Escola")
		}
		search("42").wantText("Padaria", "4229")
		search("escola").wantAbsent("4200").click("Anteriores").wantText("4200").wantAbsent("4229", "Padaria")
		search("%").wantText("Nada com esse nome")
	})
}

func TestAnOperatorGetsInOnlyByEnteringAndWithNoMoreThanTheirRole(t *testing.T) {
	deliverytest.Each(t, func(_ *testing.T, r *deliverytest.Rig) {
		owner := signedIn(r)
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		chief := r.AddOperator("chefe@plataforma.example", model.RoleOwner)
		c := operatorClient(r, model.RoleSupport)
		inShop := func(path string) string { return views.InWorkspace(path, r.Workspace.ID) }
		destination := views.DestinationPath(d.ID)
		c.get(inShop(destination)).wantStatus(http.StatusForbidden).wantAbsent(d.URL).
			submit("Entrar como operador", nil).wantPath(inShop(destination)).wantText("como operador", d.URL)
		c.get(inShop(destination + "/secret")).wantStatus(http.StatusForbidden)
		c.get(inShop(views.ConsolePath)).wantStatus(http.StatusOK)
		owner.get(views.AuditPath).wantText("Entrou neste espaço de trabalho", operatorEmail+" (operador da plataforma)")
		newClient(r).enterByPortal(r, r.Workspace).client.get(destination + "/activity").wantAbsent(operatorEmail)

		operator, err := r.Accounts.MemberByEmail(r.T.Context(), chief.Actor(), operatorEmail)
		r.Must(err)
		r.Must(r.Accounts.ChangeRole(r.T.Context(), chief.Actor(), operator.ID, model.RoleDeveloper, ""))
		c.get(inShop(views.KeysPath)).submit("Criar chave", nil).wantText("sk_live_")
		c.get(inShop(views.TeamPath)).wantStatus(http.StatusForbidden)

		r.Advance(model.OperatorVisitTTL)
		c.get(inShop(destination)).wantStatus(http.StatusForbidden).submit("Entrar como operador", nil).wantStatus(http.StatusOK)
		r.EnableTwoFactor(chief)
		r.Must(r.Accounts.RequireTwoFactor(r.T.Context(), chief.Actor(), true))
		c.get(inShop(destination)).wantStatus(http.StatusForbidden)
		c.get(views.ConsolePath).wantAbsent("Loja Exemplo").wantText("duas etapas")
		r.Must(r.Accounts.RequireTwoFactor(r.T.Context(), chief.Actor(), false))
		r.Must(r.Accounts.RemoveMember(r.T.Context(), chief.Actor(), operator.ID, nil))
		c.get(inShop(destination)).wantPath(views.SignInPath)
		c.signIn(operator.Email, ownerPassword)
		c.get(inShop(destination)).wantStatus(http.StatusForbidden).wantAbsent("Entrar como operador")
		c.get(views.ConsolePath).wantStatus(http.StatusForbidden)
	})
}

func TestAnOwnerErasesAnObjectFromItsPageOrFromAnEventsPage(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	writeObject(r, model.FromAPI, "order", "ord_1", `{"buyer":"Maria"}`)
	writeObject(r, model.FromAPI, "order", "ord_1", `{"buyer":"Maria","status":"paid"}`)
	neverStored := r.Publish("order.created")
	object := views.ObjectPath("order", "ord_1")
	c.get(object).click("Apagar dados").wantText("2 eventos serão apagados").click("Cancelar").wantText("Maria").
		click("Apagar dados").submit("Apagar para sempre", nil).wantText("Os dados foram apagados, com 2 eventos")
	c.get(object).wantStatus(http.StatusNotFound)
	c.get(views.EventPath(neverStored.ID)).click("Apagar dados").submit("Apagar para sempre", nil).
		wantText("com 1 evento").wantAbsent(neverStored.ID)
	c.get(views.AuditPath+"?about=erasures").wantText("Apagou um objeto", "order/ord_1")
}
