package dashboard_test

import (
	"net/url"
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const mailIsPromised = "escrevemos para"

func TestTheAccountPagePromisesOnlyMailThatWillBeSent(t *testing.T) {
	r := newRig(t)
	visitor := newMailingClient(r, siteURL, true)
	visitor.get(portalLink(r).Path).submit("Abrir o painel", nil)
	visitor.get(views.AccountPath).wantText("Ninguém é avisado quando").wantAbsent(mailIsPromised).
		submit("Salvar", url.Values{"alert_email": {"ti@"}}).wantText("Ninguém é avisado quando").
		submit("Salvar", url.Values{"alert_email": {"ti@loja.example"}}).
		wantText(mailIsPromised, "ti@loja.example", "em português").wantAbsent("Ninguém").
		submit("Salvar", url.Values{"alert_email": {""}}).wantText("Ninguém é avisado quando")

	signedIn(r).get(views.WorkspacePath).wantText("ainda não envia e-mails").wantAbsent(mailIsPromised)
	visitor.get(views.AccountPath).wantText(mailIsPromised, "Alguém da equipe").wantAbsent(ownerEmail)
}

func TestTheAccountPageShowsARefusalBesideItsAddress(t *testing.T) {
	r := newRig(t)
	addOwner(r)
	owner, err := r.Store.People.PersonByEmail(t.Context(), ownerEmail)
	r.Must(err)
	refusal := model.Refusal{Code: 550, At: model.At(r.Clock.Now())}
	r.Must(r.Store.People.FinishAccountMail(t.Context(), model.AccountMail{Person: owner}, refusal))

	c := newMailingClient(r, siteURL, true)
	c.signIn(ownerEmail, ownerPassword)
	c.get(views.WorkspacePath).wantText("em português", "recusou este endereço", "erro 550")
	c.get(views.AccountPath).wantText("recusou o seu endereço", "erro 550").
		submit("Salvar", url.Values{"language": {"en"}}).wantText("error 550")
	c.get(views.WorkspacePath).wantText("in English", "error 550").
		submit("Save", url.Values{"alert_email": {"ti@loja.example"}}).wantAbsent("error 550")
}
