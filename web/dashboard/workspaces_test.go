package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/mail"
)

// inTwoWorkspaces signs in the owner of "Primeira", who is an owner of the rig's workspace too.
func inTwoWorkspaces(r *deliverytest.Rig) (c *client, secondHome string) {
	c = signedInAs(r, r.AddMemberTo("Primeira", ownerEmail, model.RoleOwner))
	r.AddMember(ownerEmail, model.RoleOwner)
	return c, views.InWorkspace(views.HomePath, r.Workspace.ID)
}

func (p *page) wantWorkspace(name string) *page {
	p.client.t.Helper()
	if got := p.byID("menu").all("strong")[0].text(); got != name {
		p.client.t.Errorf("%s is of %q, want %q", p.path, got, name)
	}
	return p
}

func TestEveryAddressOnAPageStaysInItsWorkspace(t *testing.T) {
	r := newRig(t)
	c, secondHome := inTwoWorkspaces(r)
	(&formWalk{Rig: r}).setScene()
	for _, p := range crawlFrom(c, secondHome) {
		p.wantWorkspace("Loja Exemplo")
		for _, e := range p.all() {
			isSwitcher := element{e.Parent}.attr("id") == "workspaces"
			if e.Data == "form" && e.attr("method") == "get" {
				deliverytest.Equal(t, "the workspace of a filter on "+p.path, e.values().Get("workspace"), r.Workspace.ID)
				continue
			}
			for _, a := range e.Attr {
				if strings.HasPrefix(a.Val, "/settings") && !strings.Contains(a.Val, "workspace="+r.Workspace.ID) && !isSwitcher {
					t.Errorf("%s has <%s %s=%q>", p.path, e.Data, a.Key, a.Val)
				}
			}
		}
	}
	c.get(views.InWorkspace(views.EventsPath, r.Workspace.ID)).wantAbsent("Limpar filtros")
}

func TestTwoTabsOnTwoWorkspacesNeverMix(t *testing.T) {
	r := newRig(t)
	c, secondHome := inTwoWorkspaces(r)
	first := c.get(views.HomePath).wantWorkspace("Primeira").click("Novo destino")
	second := c.get(secondHome).wantWorkspace("Loja Exemplo").click("Novo destino")
	typed := func(name string) url.Values {
		return url.Values{"url": {"https://missing.example/" + name}, "event_types": {"*"}}
	}
	first.submit("Criar destino", typed("um")).wantWorkspace("Primeira")
	second.switchLanguage("EN", typed("dois")).wantWorkspace("Loja Exemplo").
		submit("Create destination", nil).wantWorkspace("Loja Exemplo").submit("PT", nil).wantWorkspace("Loja Exemplo")
	c.get(views.HomePath).wantText("example/um").wantAbsent("example/dois")
	c.get(secondHome).wantText("example/dois").wantAbsent("example/um")

	astray := newKeyForm(c)
	astray.action = views.InWorkspace(views.KeysPath, r.Workspace.ID)
	c.sendForm(astray).wantStatus(http.StatusConflict)
}

func TestAnAlertsLinkOpensItsWorkspaceEvenByWayOfSigningIn(t *testing.T) {
	r := newRig(t)
	inTwoWorkspaces(r)
	d := r.Destination("https://missing.example/erp")
	report := model.AlertReport{Workspace: r.Workspace, Destination: d, Language: model.Portuguese}
	report.Stage = model.StageFailing
	report.DestinationID = d.ID
	site := mail.Site{PublicURL: siteURL, Catalog: event.BuiltIn().Live()}
	_, link, _ := strings.Cut(strings.TrimSpace(site.Alert(report).Body), siteURL)

	newClient(r).get(link).wantPath(views.SignInPath).
		submit("Entrar", url.Values{"email": {ownerEmail}, "password": {ownerPassword}}).
		wantWorkspace("Loja Exemplo").wantText("example/erp")
	outsider := signedInAs(r, r.AddMemberTo("Vizinha", "vizinha@outra.example", model.RoleOwner))
	outsider.get(link).wantStatus(http.StatusForbidden).wantText("não tem acesso").wantAbsent("Loja Exemplo").
		click("Voltar ao painel").wantWorkspace("Vizinha")
}

func TestOnesOwnAccountWorksAtTheAddressOfAWorkspaceThatIsNotOnes(t *testing.T) {
	c := signedIn(newRig(t))
	c.get(views.InWorkspace(views.AccountPath, "wsp_0")).submit("Salvar", url.Values{"language": {"en"}}).
		wantText("Changes saved")
	c.get(views.InWorkspace(views.LeavePath, "wsp_0")).wantStatus(http.StatusNotFound)
}

func TestADraftComesBackInItsWorkspace(t *testing.T) {
	r := newRig(t)
	c, secondHome := inTwoWorkspaces(r)
	form := c.get(secondHome).click("Novo destino").filled("Criar destino", url.Values{"description": {"Rascunho"}})
	r.Must(r.Accounts.SetPassword(t.Context(), model.CommandLine(), "", ownerEmail, ownerPassword))
	c.submitForm(form).submit("Entrar", url.Values{"email": {ownerEmail}, "password": {ownerPassword}}).
		wantWorkspace("Loja Exemplo").wantFields("description", "Rascunho")
}

func TestAWorkspacesSettingsAreApartFromAPersonsOwn(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c, secondHome := inTwoWorkspaces(r)
		c.get(secondHome).click("Conta").wantAbsent(`name="time_zone"`, `name="alert_email"`).click("Espaço de trabalho").
			submit("Salvar", url.Values{"name": {" primeira "}}).wantErrorAt("name", "já está em uso").
			submit("Salvar", url.Values{"name": {""}}).wantErrorAt("name", "Preencha").
			submit("Salvar", url.Values{"name": {"Loja Nova"}, "time_zone": {"UTC"}}).wantWorkspace("Loja Nova").
			click("Auditoria").wantText("nome: Loja Exemplo → mudou para Loja Nova", "America/Sao_Paulo")

		older := c.get(views.AlertsPath)
		firstID := older.byID("page-form").values()[views.AlertsField][0]
		c.get(views.AlertsPath).submit("Salvar", url.Values{views.AlertsField: {firstID}})
		older.submit("Salvar", nil).wantFields(views.AlertsField, firstID)

		visitor := newClient(r)
		visitor.enterByPortal(r, r.Workspace).wantAbsent(views.TeamPath, views.AuditPath)
		visitor.get(views.AccountPath).wantAbsent(`name="name"`).
			submit("Salvar", url.Values{"name": {"Tomada"}}).wantStatus(http.StatusForbidden)
	})
}

func TestTheAccountListsSignInsAndEndsTheOthers(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 " +
			"(KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
		c := signedIn(r)
		colleague := signedInAs(r, r.AddMember(developerEmail, model.RoleDeveloper))
		c.get(views.AccountPath).wantAbsent("Desconectar os outros")
		phone := newClient(r).with("User-Agent", iPhone)
		phone.signIn(ownerEmail, ownerPassword)
		c.get(views.AccountPath).wantText("Safari · iPhone", "192.0.2.1", "Este navegador").
			submit("Desconectar os outros", nil).wantAbsent("iPhone")
		phone.get(views.HomePath).wantPath(views.SignInPath)
		colleague.get(views.HomePath).wantPath(views.HomePath)
		r.Advance(account.SignInTTL)
		c.get(views.AccountPath).wantPath(views.SignInPath)
	})
}
