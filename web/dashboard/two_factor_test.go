package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func withCode(code string) url.Values { return url.Values{"code": {code}} }

func TestTwoFactorIsTurnedOnUsedAndTurnedOff(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	secret := c.get(views.AccountPath).click("Ativar").appSecret()
	reloaded := c.get(views.TwoFactorPath).wantText("Leia este código")
	deliverytest.Equal(t, "the key after a reload", reloaded.appSecret(), secret)
	refused := reloaded.submit("Ativar", withCode("12345")).wantErrorAt("code", "Código incorreto")
	deliverytest.Equal(t, "the key after a wrong code", refused.appSecret(), secret)
	turnedOn := refused.submit("Ativar", withCode(r.NextCode(secret)))
	codes := strings.Fields(turnedOn.byID("recovery-codes").text())
	deliverytest.Equal(t, "recovery codes", len(codes), 10)
	turnedOn.switchLanguage("EN", nil).wantText(codes[9]).switchLanguage("PT", nil)
	c.get(views.TwoFactorPath).wantPath(views.AccountPath).wantText("Restam 10").wantAbsent(codes[0], string(secret))

	phone := newClient(r)
	phone.get(views.KeysPath)
	question := phone.signIn(ownerEmail, ownerPassword).wantPath(views.CodePath)
	phone.with().get(views.HomePath).wantPath(views.SignInPath)
	question.submit("Entrar", withCode("000000")).wantErrorAt("code", "Código incorreto").
		submit("Entrar", withCode(r.NextCode(secret))).wantPath(views.KeysPath)
	newClient(r).post(resetLink(r), url.Values{"password": {ownerPassword}}).wantPath(views.CodePath).
		submit("Entrar", withCode(codes[0])).wantText("Restam 9 códigos")

	slow := newClient(r).signIn(ownerEmail, ownerPassword)
	r.Advance(model.CodeStepTTL)
	home := slow.submit("Entrar", withCode(r.NextCode(secret))).wantPath(views.SignInPath).wantText("acabou").
		submit("Entrar", url.Values{"email": {ownerEmail}, "password": {ownerPassword}}).
		submit("Entrar", withCode(r.NextCode(secret)))
	fresh := home.click("Conta").click("Desativar").
		submit("Desativar", url.Values{"current_password": {"errada"}}).wantErrorAt("current_password", "não é a sua").
		submit("Desativar", url.Values{"current_password": {ownerPassword}}).click("Ativar").appSecret()
	if fresh == secret {
		t.Error("the old secret is offered again")
	}
	newClient(r).signIn(ownerEmail, ownerPassword).wantPath(views.HomePath)
	for _, hidden := range []string{string(secret), codes[0]} {
		deliverytest.Equal(t, "a secret in the log", strings.Contains(r.Logged.String(), hidden), false)
	}
}

func TestAnOldSignInAloneCannotTurnOnTwoFactor(t *testing.T) {
	r := newRig(t)
	opened := signedIn(r).get(views.TwoFactorPath).wantAbsent("current_password")
	r.Advance(15 * time.Minute)
	code := r.NextCode(opened.appSecret())
	opened.submit("Ativar", withCode(code)).wantErrorAt("current_password", "Preencha").
		submit("Ativar", url.Values{"current_password": {"errada"}}).wantErrorAt("current_password", "não é a sua").
		submit("Ativar", url.Values{"current_password": {ownerPassword}}).wantText("Códigos de recuperação")
}

func TestAWorkspaceCanRequireTwoFactorOfItsMembersAndOfNobodyElse(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		owner := signedIn(r)
		developer := signedInAs(r, r.AddMemberTo("Agência", developerEmail, model.RoleOwner))
		r.AddMember(developerEmail, model.RoleDeveloper)
		keys := views.InWorkspace(views.KeysPath, r.Workspace.ID)
		keyForm := developer.get(keys).filled("Criar chave", nil)
		owner.postWithToken(views.TwoFactorRulePath, url.Values{"required": {"1"}}).
			wantStatus(http.StatusConflict).wantAbsent("Nada foi feito")
		enrolment := owner.get(views.TeamPath).click("Para exigir, ative primeiro a sua")
		enrolment.submit("Ativar", withCode(r.NextCode(enrolment.appSecret())))
		owner.get(views.TeamPath).submit("Exigir de toda a equipe", nil).wantText("É exigida")

		developer.sendForm(keyForm).wantStatus(http.StatusForbidden).wantText("exige a verificação")
		developer.get(views.HomePath).wantWorkspace("Agência").wantText("Destinos")
		newClient(r).enterByPortal(r, r.Workspace).wantPath(views.HomePath)
		enrolment = developer.get(keys).wantText("“Loja Exemplo” exige").wantAbsent("Chaves de API")
		enrolment.submit("Ativar", withCode(r.NextCode(enrolment.appSecret()))).
			click("Já guardei os códigos").wantWorkspace("Loja Exemplo").wantText("Destinos")
		developer.get(views.DisableTwoFactorPath).wantText("fica fechado").
			submit("Desativar", url.Values{"current_password": {ownerPassword}})
		developer.get(keys).wantText("exige a verificação")

		owner.get(views.TeamPath).submit("Deixar de exigir", nil)
		developer.get(keys).wantPath(keys)
	})
}
