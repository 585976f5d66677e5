package dashboard_test

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const developerEmail = "dev@agencia.example"

// signedInAs returns a new browser of a member.
func signedInAs(r *deliverytest.Rig, member model.Member) *client {
	r.T.Helper()
	c := newClient(r)
	c.post(r.SignInLink(member).Path, nil).wantStatus(http.StatusOK)
	return c
}

func TestAnOwnerPassesOnALinkAndItsHolderJoins(t *testing.T) {
	r := newRig(t)
	owner := signedIn(r)
	team := owner.get(views.HomePath).click("Equipe").wantText("não envia e-mails")
	team.submit("Criar convite", url.Values{"email": {"dev@"}}).wantErrorAt("email", "não é válido")
	team.submit("Criar convite", url.Values{"email": {ownerEmail}}).wantErrorAt("email", "já faz parte")
	created := team.submit("Criar convite", url.Values{"email": {developerEmail}})
	link := strings.TrimPrefix(created.byID("invitation-link").text(), siteURL)
	created.switchLanguage("EN", nil).wantText(link).switchLanguage("PT", nil)
	owner.get(views.TeamPath).wantText(developerEmail, "Expira em 7 dias").wantAbsent(link)
	owner.get(link).wantText("conectado como outra pessoa")

	guest := newClient(r)
	guest.get(link).wantText(ownerEmail, "Loja Exemplo", "Desenvolvedor").
		submit("Criar conta e aceitar", url.Values{"password": {"curta"}}).wantErrorAt("password", "pelo menos 8").
		submit("Criar conta e aceitar", url.Values{"password": {ownerPassword}}).wantText("faz parte da equipe", "Destinos")
	newClient(r).get(link).wantStatus(http.StatusForbidden).wantText("já foi usado")
	deliverytest.Equal(t, "the team", owner.get(views.TeamPath).cells(), [][]string{
		{ownerEmail + " (você)", "Proprietário", "Só senha", ""},
		{developerEmail, "Desenvolvedor", "Só senha", "Mudar papel Remover"},
	})
}

func TestInvitingAnswersAlikeWithAndWithoutAnAccount(t *testing.T) {
	r := newRig(t)
	r.AddMemberTo("Outra", "known@loja.example", model.RoleOwner)
	owner := signedIn(r)
	mailing := newMailingClient(r, siteURL, true)
	mailing.cookies = owner.cookies
	seen := func(name string) []string {
		typed := url.Values{"email": {name + "@loja.example"}}
		created := owner.get(views.TeamPath).submit("Criar convite", typed)
		link := created.byID("invitation-link").text()
		opened := newClient(r).get(strings.TrimPrefix(link, siteURL))
		sent := mailing.get(views.TeamPath).submit("Enviar convite", typed).wantAbsent("/invitation/")
		rows := sent.byID("invitations").cells()
		anonymous := strings.NewReplacer(link, "", name+"@", "@").Replace
		return []string{
			anonymous(created.text()), anonymous(opened.text()),
			sent.byID("notices").text(), anonymous(strings.Join(rows[len(rows)-1], " ")),
		}
	}
	deliverytest.Equal(t, "what the inviter sees", seen("known"), seen("unknown"))
}

func TestSomeoneWithAnAccountSignsInToAccept(t *testing.T) {
	r := newRig(t)
	r.AddMemberTo("Agência", developerEmail, model.RoleOwner)
	link := invite(r, developerEmail, model.RoleSupport)
	// The inviter's browser is the worst place for the link to be opened.
	c := signedIn(r)
	c.get(link).submit("Criar conta e aceitar", url.Values{"password": {"a senha de quem convida"}}).
		wantStatus(http.StatusConflict).wantText("já tem uma conta").
		submit("Entrar para aceitar", nil).wantPath(views.SignInPath).
		submit("Entrar", url.Values{"email": {developerEmail}, "password": {ownerPassword}}).wantPath(link).
		submit("Aceitar convite", nil).wantPath(views.InWorkspace(views.HomePath, r.Workspace.ID)).
		wantText("Agência", "Nenhum destino ainda")
}

func TestEachRoleIsOfferedOnlyWhatItMayDo(t *testing.T) {
	for _, role := range []model.Role{model.RoleDeveloper, model.RoleSupport} {
		t.Run(string(role), func(t *testing.T) {
			r := newRig(t)
			c := signedInAs(r, r.AddMember("equipe@loja.example", role))
			crawl(c)
			r.Destination("https://missing.example/", "price.*")
			crawl(c)
			(&formWalk{Rig: r}).setScene()
			// The crawl itself fails on a link that is refused.
			for _, p := range crawl(c) {
				if role == model.RoleSupport {
					p.wantAbsent("whsec_••", "/curl", "export.csv")
				}
				for _, form := range p.all("form") {
					action := cmp.Or(form.attr("action"), p.path)
					if form.attr("method") != "post" || action == "/logout" || strings.HasPrefix(action, views.AccountPath) {
						continue
					}
					// A damaged form token is refused after the permission is checked, before anything is done.
					if c.send(http.MethodPost, action, url.Values{views.FormTokenField: {"x"}}).status == http.StatusForbidden {
						t.Errorf("%s offers %s", p.path, action)
					}
				}
			}
			c.get(views.TeamPath).wantStatus(http.StatusForbidden).wantText("seu papel")
			c.postWithToken(views.WorkspacePath, url.Values{"time_zone": {"UTC"}}).wantStatus(http.StatusForbidden)
		})
	}
}

func TestAnotherRoleAndARemovalActAtTheNextRequest(t *testing.T) {
	r := newRig(t)
	owner := signedIn(r)
	developer := signedInAs(r, r.AddMember(developerEmail, model.RoleDeveloper))
	keyForm := newKeyForm(developer)
	developer.get(views.KeysPath).submit("Criar chave", url.Values{"name": {"De antes"}})
	owner.get(views.TeamPath).wantAbsent("De antes")
	otherTab := owner.get(views.TeamPath).click("Mudar papel")
	owner.get(views.TeamPath).click("Mudar papel").submit("Salvar", url.Values{"role": {"support"}})
	developer.sendForm(keyForm).wantStatus(http.StatusForbidden)
	owner.get(views.TeamPath).wantText("Chaves que continuam funcionando", "De antes")
	developer.get(views.DeliveriesPath).wantStatus(http.StatusOK)
	otherTab.submit("Salvar", nil).wantStatus(http.StatusConflict).wantText("mudou para Suporte")

	owner.get(views.TeamPath).click("Remover").submit("Remover", nil).wantText("removida")
	developer.get(views.DeliveriesPath).wantPath(views.SignInPath)
	developer.signIn(developerEmail, ownerPassword).wantStatus(http.StatusForbidden).wantText("nenhum espaço de trabalho").
		wantAbsent("Loja Exemplo").click("Conta").wantText("Alterar senha").wantAbsent("Loja Exemplo", "Sair da equipe")
	deliverytest.Equal(t, "keys", keyCount(r), 1)
}

func TestStepsThatGiveUpARoleTakeADoubleClick(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	r.AddMember("socia@loja.example", model.RoleOwner)
	r.AddMemberTo("Outra", ownerEmail, model.RoleOwner)
	twice := func(form filledForm) *page {
		c.with().sendForm(form).wantStatus(http.StatusSeeOther)
		return c.submitForm(form).wantStatus(http.StatusOK)
	}
	twice(c.get(views.TeamPath).click("Mudar papel").filled("Salvar", url.Values{"role": {"support"}})).
		wantText("Papel alterado")
	twice(c.get(views.AccountPath).click("Sair da equipe").filled("Sair da equipe", nil)).
		wantText("Você saiu", "Outra").wantAbsent("Loja Exemplo")
}

func TestRemovingSomeonePointsToTheirKeysAndToTheSecretsThatTheySaw(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := signedIn(r)
		developer := signedInAs(r, r.AddMember(developerEmail, model.RoleDeveloper))
		destinations := map[string]model.Destination{}
		for _, name := range []string{"seen", "unseen", "rotated", "activated"} {
			destinations[name] = r.Destination("https://" + name + ".missing.example/")
		}
		r.Act(r.PrepareSecret, destinations["activated"])
		for _, name := range []string{"seen", "rotated", "activated"} {
			developer.get(views.DestinationPath(destinations[name].ID) + "/secret")
		}
		developer.submitForm(newKeyForm(developer))
		owner.get(views.KeysPath).wantText(developerEmail, "Sem uso registrado").
			submit("Criar chave", url.Values{"name": {"Da dona"}})
		r.Advance(time.Minute)
		r.Act(r.Service.RotateSecret, destinations["rotated"])
		r.Act(r.Service.ActivateSecret, destinations["activated"])
		owner.get(views.TeamPath).wantAbsent("Segredos para trocar")

		question := owner.get(views.TeamPath).click("Remover").
			wantText("ERP", "seen.missing", "activated.missing").wantAbsent("Da dona", "unseen.", "rotated.")
		key := question.first("key", func(e element) bool { return e.attr("name") == views.RevokeKeysField })
		question.submit("Remover", url.Values{views.RevokeKeysField: {key.attr("value")}}).
			wantText("Segredos para trocar", "seen.missing", "activated.missing")
		owner.get(views.KeysPath).wantText("Da dona").wantAbsent(">ERP<")
		r.Advance(time.Minute)
		r.Act(r.Service.RotateSecret, destinations["seen"])
		r.Act(r.Service.DeleteDestination, destinations["activated"])
		owner.get(views.TeamPath).wantAbsent("Segredos para trocar")
	})
}

func TestAShopWithOnePersonSeesNothingOfTeamsOutsideTheMenu(t *testing.T) {
	r := newRig(t)
	r.Destination("https://missing.example/")
	for _, p := range crawl(signedIn(r)) {
		p.wantAbsent("?workspace=", `id="workspaces"`, "Sair da equipe")
		if strings.HasPrefix(p.path, views.HomePath) && strings.Contains(p.byID("main").text(), "Equipe") {
			t.Errorf("%s speaks of the team", p.path)
		}
	}
}
