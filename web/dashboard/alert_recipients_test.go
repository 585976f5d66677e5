package dashboard_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const mailIsPromised = "escrevemos para"

func TestTheAlertsPagePromisesOnlyMailThatWillBeSent(t *testing.T) {
	r := newRig(t)
	visitor := newMailingClient(r, siteURL, true)
	visitor.get(portalLink(r).Path).submit("Abrir o painel", nil)
	visitor.get(views.AlertsPath).wantText("Ninguém é avisado quando").wantAbsent(mailIsPromised).
		submit("Salvar", url.Values{"alert_email": {"ti@"}}).wantText("Ninguém é avisado quando").
		submit("Salvar", url.Values{"alert_email": {"ti@loja.example"}}).
		wantText(mailIsPromised, "ti@loja.example", "em português").wantAbsent("Ninguém").
		submit("Salvar", url.Values{"alert_email": {""}}).wantText("Ninguém é avisado quando")

	signedIn(r).get(views.AlertsPath).wantText("ainda não envia e-mails").wantAbsent(mailIsPromised)
	visitor.get(views.AlertsPath).wantText(mailIsPromised, "Alguém da equipe").wantAbsent(ownerEmail)
}

func TestTheAlertsPageShowsARefusalBesideItsAddress(t *testing.T) {
	r := newRig(t)
	addOwner(r)
	owner, err := r.Store.People.PersonByEmail(t.Context(), ownerEmail)
	r.Must(err)
	refusal := model.Refusal{Code: 550, At: model.At(r.Clock.Now())}
	r.Must(r.Store.People.FinishAccountMail(t.Context(), model.AccountMail{Person: owner}, refusal))

	c := newMailingClient(r, siteURL, true)
	c.signIn(ownerEmail, ownerPassword)
	c.get(views.AlertsPath).wantText("em português", "recusou este endereço", "erro 550")
	c.get(views.AccountPath).submit("Salvar", url.Values{"language": {"en"}})
	c.get(views.AlertsPath).wantText("in English", "error 550").
		submit("Save", url.Values{"alert_email": {"ti@loja.example"}}).wantAbsent("error 550")

	developer := r.AddMember(developerEmail, model.RoleDeveloper)
	person, err := r.Store.People.PersonByEmail(t.Context(), developerEmail)
	r.Must(err)
	r.Must(r.Store.People.FinishAccountMail(t.Context(), model.AccountMail{Person: person}, refusal))
	signedInAs(r, developer).get(views.AlertsPath).wantText("recusou o seu endereço").wantAbsent(`name="alert_email"`).
		submit("Salvar", url.Values{"alert_email": {"eu@agencia.example"}}).wantStatus(http.StatusForbidden)
}
