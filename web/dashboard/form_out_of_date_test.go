package dashboard_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func TestAnOlderTabUndoesNothingOfADestination(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://hooks.example/old", "order.*")
	older := c.get(editPath(d))
	c.get(editPath(d)).submit("Salvar", url.Values{
		"url": {"https://hooks.example/new"}, "event_types": {"price.created"},
		"headers": {"X-New: sigiloso"}, "catch_up": {"1"},
	}).wantText("Alterações salvas")

	ticked := append(older.byID("page-form").values()["event_types"], "product.created")
	back := older.submit("Salvar", url.Values{"description": {"ERP"}, "event_types": ticked, "headers": {"X-Mine: 1"}}).
		wantStatus(http.StatusConflict).wantAbsent("sigiloso").
		wantFields("url", "https://hooks.example/new", "description", "ERP", "catch_up", "1")
	for _, said := range []string{"https://hooks.example/new", "Preço criado", "X-New", "reenvio automáticoligado"} {
		if changes := back.byID("out-of-date").text(); !strings.Contains(changes, said) {
			t.Errorf("the page says %q, without %q", changes, said)
		}
	}
	deliverytest.Equal(t, "the description meanwhile", r.Reload(d).Description, "")

	back.submit("Salvar", nil).wantText("Alterações salvas")
	d = r.Reload(d)
	deliverytest.Equal(t, "what is saved", []any{d.URL, d.Description, d.EventTypes, d.CatchUp},
		[]any{"https://hooks.example/new", "ERP", model.Patterns{"product.created", "price.created"}, true})
	deliverytest.Equal(t, "the headers", r.Credentials(d).Headers, endpoint.Headers{"X-New": "sigiloso", "X-Mine": "1"})
}

func TestAChangeBehindAMaskIsNeitherLostNorOverwrittenUnseen(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Edit(r.Destination("https://hooks.example/"), option.Headers.To(endpoint.Headers{"X-Key": "first"}))
	older := c.get(editPath(d))
	r.Edit(d, option.Headers.To(endpoint.Headers{"X-Key": "second"}))
	older.submit("Salvar", url.Values{"headers": {"X-Key: third"}}).
		wantStatus(http.StatusConflict).wantText("um valor oculto mudou").wantFields("headers", "X-Key: third")
	older.submit("Salvar", url.Values{"description": {"ERP"}}).wantText("Alterações salvas")
	deliverytest.Equal(t, "the header", r.Credentials(r.Reload(d)).Headers["X-Key"], "second")
}

func TestARefusalOrADeletionMeanwhileKeepsWhatWasTyped(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://hooks.example/")
	refused := c.get(editPath(d)).submit("Salvar", url.Values{"rate_limit": {"dez"}}).
		wantStatus(http.StatusUnprocessableEntity)
	r.Edit(d, option.Description.To("Nova"))
	back := refused.submit("Salvar", url.Values{"rate_limit": {"10"}}).
		wantStatus(http.StatusConflict).wantFields("description", "Nova", "rate_limit", "10")
	r.Act(r.Service.DeleteDestination, d)
	back.submit("Salvar", nil).wantStatus(http.StatusConflict).wantText("foi excluído").wantFields("rate_limit", "10")
}

func TestOfFormsSavedAtTheSameMomentOnlyOneGoesThrough(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		d := r.Destination("https://hooks.example/")
		writeObject(r, model.FromAPI, "order", "ord_1", `{}`)
		for address, typed := range map[string][2]string{
			editPath(d):         {"description", "aba %d"},
			views.WorkspacePath: {"name", "Loja %d"},
			views.AlertsPath:    {"alert_email", "aba%d@loja.example"},
			views.ObjectPath("order", "ord_1") + "/edit": {"body", `{"tab":%d}`},
		} {
			forms := make([]filledForm, 6)
			for i := range forms {
				forms[i] = c.get(address).filled("Salvar", url.Values{typed[0]: {fmt.Sprintf(typed[1], i)}})
			}
			statuses := make([]int, len(forms))
			var tabs sync.WaitGroup
			for i, form := range forms {
				tab := c.with()
				tabs.Go(func() { statuses[i] = tab.sendForm(form).status })
			}
			tabs.Wait()
			counts := map[int]int{}
			for _, status := range statuses {
				counts[status]++
			}
			deliverytest.Equal(t, address, counts, map[int]int{http.StatusSeeOther: 1, http.StatusConflict: 5})
		}
	})
}

func TestAnOlderTabDoesNotTurnAPaidOrderPending(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	address := views.ObjectPath("order", "ord_1")
	writeObject(r, model.FromAPI, "order", "ord_1", `{"status":"pending","note":"a"}`)
	editing := c.get(address + "/edit")
	deleting := c.get(address + "/delete")
	writeObject(r, model.FromAPI, "order", "ord_1", `{"status":"paid","note":"a"}`)

	typed := strings.Replace(editing.byID("body").text(), `"a"`, `"b"`, 1)
	back := editing.submit("Salvar", typedObject(typed)).wantStatus(http.StatusConflict).wantText(`status"paid"`)
	deleting = deleting.submit("Excluir", nil).wantStatus(http.StatusConflict).wantText("o objeto mudou", "paid")
	deliverytest.Equal(t, "events meanwhile", len(eventTypes(r)), 2)
	back.submit("Salvar", nil).wantPath(address)
	saved, err := r.Service.Object(t.Context(), r.Owner, model.ObjectKey{Kind: "order", ID: "ord_1"})
	r.Must(err)
	if state := string(saved.State); !strings.Contains(state, `"status":"paid","note":"b"`) {
		t.Errorf("the order is %s", state)
	}

	editing = c.get(address + "/edit")
	deleting.submit("Excluir", nil).wantStatus(http.StatusConflict).submit("Excluir", nil).wantText("Excluído")
	editing.submit("Salvar", typedObject(`{"note":"c"}`)).wantText("foi excluído").wantFields("body", `{"note":"c"}`)
}

func TestAnOlderTabUndoesNothingOfTheSettings(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	older := c.get(views.WorkspacePath)
	olderAccount := c.get(views.AccountPath)
	olderAlerts := c.get(views.AlertsPath)
	c.get(views.WorkspacePath).submit("Salvar", url.Values{"name": {"Nova"}})
	c.get(views.AlertsPath).submit("Salvar", url.Values{"alert_email": {"novo@loja.example"}})
	c.get(views.AccountPath).submit("Salvar", url.Values{"language": {"en"}})
	olderAccount.submit("Salvar", nil).wantFields("language", "en")
	older.submit("Salvar", url.Values{"time_zone": {"America/Manaus"}}).
		wantStatus(http.StatusConflict).wantText("Not saved yet", "Nova").
		submit("Save", nil).wantText("Changes saved").
		wantFields("time_zone", "America/Manaus", "name", "Nova")
	olderAlerts.submit("Salvar", nil).wantFields("alert_email", "novo@loja.example")
}

func TestAConfirmationActsOnlyOnTheSecretThatWasShown(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://hooks.example/")
	rotateBefore := c.get(views.DestinationPath(d.ID) + "/rotate").wantAbsent("será descartado")
	r.Act(r.PrepareSecret, d)
	secrets := c.get(views.DestinationPath(d.ID) + "/secret")
	activate := secrets.click("Ativar o novo segredo")
	r.Act(r.Service.DiscardSecret, d)
	unseen := r.Credentials(r.Act(r.PrepareSecret, d))

	for _, refused := range []*page{
		activate.submit("Ativar o novo segredo", nil), secrets.submit("Descartar", nil),
		secrets.click("Ativar o novo segredo"), rotateBefore.submit("Trocar agora", nil),
	} {
		refused.wantStatus(http.StatusConflict).wantText("outro segredo foi preparado", unseen.NextSecret)
	}
	deliverytest.Equal(t, "the secrets", r.Credentials(r.Reload(d)), unseen)

	rotate := secrets.click("Trocar agora").wantText("ele será descartado")
	r.Act(r.Service.ActivateSecret, d)
	rotateBefore.submit("Trocar agora", nil).wantStatus(http.StatusConflict).wantText("já foi trocado")
	rotate.submit("Trocar agora", nil).wantStatus(http.StatusConflict).wantText("já foi ativado ou descartado")
	deliverytest.Equal(t, "the secret", r.Secret(d), unseen.NextSecret)
}

func TestSkippingAndDeletingDropOnlyWhatWasShownOrAgreedTo(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		for action, button := range map[string]string{"/resume": "Retomar", "/delete": "Excluir destino"} {
			for _, isBusy := range []bool{false, true} {
				_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
				r.Act(r.Service.Pause, d)
				r.PublishMany("order.created", 3)
				skip := url.Values{"backlog": {"skip"}}
				question := c.get(views.DestinationPath(d.ID) + action).wantText("3 entregas").wantAbsent("chegarem até")
				r.PublishMany("order.created", 2)
				question = question.submit(button, skip).wantStatus(http.StatusConflict).wantText("5 entregas")
				deliverytest.Equal(t, "held meanwhile", r.Count(d, model.Held), 5)
				want := 5
				if isBusy {
					r.Publish("order.created")
					question = question.submit(button, skip).wantStatus(http.StatusConflict).
						wantText("6 entregas", "chegarem até eu confirmar")
					r.Publish("order.created")
					skip.Set(views.SkipNewDeliveriesField, "1")
					want = 7
				}
				question.submit(button, skip).wantStatus(http.StatusOK)
				deliverytest.Equal(t, "skipped by "+action, r.Count(d, model.Skipped), want)
			}
		}
	})
}

func TestABacklogOfTheSameSizeIsNotTheOneThatWasShown(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	r.Act(r.Service.Pause, d)
	r.Publish("order.created")
	question := c.get(views.DestinationPath(d.ID) + "/resume")
	skip := url.Values{"backlog": {"skip"}}
	r.Resume(d, delivery.SendBacklog)
	r.Drain()
	r.Act(r.Service.Pause, d)
	r.Publish("order.created")
	question = question.submit("Retomar", skip).wantStatus(http.StatusConflict).wantFields("backlog", "skip")
	r.Resume(d, delivery.SendBacklog)
	question.submit("Retomar", nil).wantText("nada foi ignorado")
	r.Drain()
	deliverytest.Equal(t, "delivered", r.Count(d, model.Succeeded), 2)
}

func TestAMoveSkipsOnlyWhatItsQuestionCounted(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
	r.Edit(d, option.CatchUp.To(true))
	r.PublishMany("order.created", 3)
	r.Drain()
	question := c.get(editPath(d)).submit("Salvar", url.Values{"url": {receiver.URLFor("loja.example")}}).
		wantText("os 3 eventos")
	r.Deliver()
	question = question.submit("Confirmar e salvar", url.Values{"backlog": {"skip"}}).
		wantStatus(http.StatusConflict).wantText("os 4 eventos").wantFields("backlog", "skip")
	deliverytest.Equal(t, "pending meanwhile", r.Count(d, model.Pending), 4)
	question.submit("Confirmar e salvar", nil).wantText("Alterações salvas")
	deliverytest.Equal(t, "skipped", r.Count(d, model.Skipped), 4)
}

func TestSavedCredentialsGoToAnotherHostOnlyIfTheOwnerSaysSo(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	saved := endpoint.Headers{"X-Key": "sigiloso"}
	withHeader := func() model.Destination {
		return r.Edit(r.Destination("https://hooks.example/"), option.Headers.To(saved))
	}
	moved := url.Values{"url": {"https://other.example/"}, "headers": {"X-Key: " + endpoint.Mask + "\nX-New: 1"}}
	for choice, want := range map[string]endpoint.Headers{
		string(delivery.SendHeaders): {"X-Key": "sigiloso", "X-New": "1"},
		string(delivery.DropHeaders): {"X-New": "1"},
	} {
		d := withHeader()
		answer := url.Values{views.MoveHeadersField: {choice}}
		question := c.get(editPath(d)).submit("Salvar", moved).wantText("other.example", "ocultos: X-Key.").
			submit("Confirmar e salvar", nil).wantText("Ainda não foi salvo").
			// An answer counts only for the host that it was given for.
			submit("Confirmar e salvar", url.Values{"url": {"https://third.example/"}, views.MoveHeadersField: {choice}}).
			wantText("third.example").wantFields(views.MoveHeadersField, "")
		deliverytest.Equal(t, "the address meanwhile", r.Reload(d).URL, d.URL)
		question.submit("Confirmar e salvar", answer).wantText("Alterações salvas")
		deliverytest.Equal(t, "the headers after "+choice, r.Credentials(r.Reload(d)).Headers, want)
	}

	// There is nothing to ask about another path, or about a value that is typed for the new host.
	c.get(editPath(withHeader())).submit("Salvar", url.Values{"url": {"https://hooks.example/v2"}}).
		wantText("Alterações salvas")
	c.get(editPath(withHeader())).submit("Salvar", url.Values{"url": moved["url"], "headers": {"X-Key: sigiloso"}}).
		wantText("Alterações salvas")

	d := r.Destination("https://ana:senha@hooks.example/")
	c.get(editPath(d)).submit("Salvar", url.Values{"url": {strings.Replace(d.URL, "hooks.", "other.", 1)}}).
		wantErrorAt("url", "digite a senha de novo")
}
