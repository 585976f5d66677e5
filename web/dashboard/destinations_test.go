package dashboard_test

import (
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const newDestinationPath = views.DestinationsPath + "/new"

func storedDestinations(r *deliverytest.Rig) []model.Destination {
	all, err := r.Store.AllDestinations(r.T.Context(), r.Workspace.Seq)
	r.Must(err)
	return all
}

func TestRefusedDestinationKeepsWhatWasTypedAndStoresNothing(t *testing.T) {
	r := newRig(t)
	form := signedIn(r).get(newDestinationPath)
	for _, bad := range []struct{ field, value, message string }{
		{"url", "", "Preencha este campo"},
		{"url", "http://hooks.example/x", "https://"},
		{"url", "https://hooks.example/a b", "espaço"},
		{"url", "https://127.0.0.2/x", "não pode ser acessado pela internet"},
		{"description", strings.Repeat("ç", 2000), "Passa do limite"},
	} {
		typed := url.Values{
			"url":         {"https://hooks.example/x"},
			"description": {`ERP "novo" <b>`},
			"event_types": {"order.created"},
		}
		typed.Set(bad.field, bad.value)
		kept := form.submit("Criar destino", typed).wantStatus(http.StatusUnprocessableEntity).
			wantErrorAt(bad.field, bad.message).form("Criar destino").values()
		for name := range typed {
			if !slices.Equal(kept[name], typed[name]) {
				t.Errorf("%s came back as %q, want %q", name, kept[name], typed[name])
			}
		}
	}
	form.submit("Criar destino", url.Values{"url": {"ftp://hooks.example"}}).wantErrorAt("url", "https://").
		wantText("Escolha quais eventos enviar")
	if all := storedDestinations(r); len(all) != 0 {
		t.Errorf("stored %v", all)
	}
}

func TestPastedAddressIsTidiedAndWildcardsStandForTheirTypes(t *testing.T) {
	r := newRig(t)
	signedIn(r).get(newDestinationPath).submit("Criar destino", url.Values{
		"url": {" \u00a0HTTPS://Loja.Example/Hooks\n"}, "event_types": {"order.*", "order.created", "price.updated"},
	}).wantText("Destino criado")
	all := storedDestinations(r)
	if len(all) != 1 || all[0].URL != "https://loja.example/Hooks" || !slices.Equal(all[0].EventTypes,
		model.Patterns{"order.*", "price.updated"}) {
		t.Errorf("stored %+v", all)
	}
}

func TestURLPasswordIsHiddenAndSurvivesEditingTheDescription(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusInternalServerError))
	d := r.Destination(receiver.URLFor("ana:p%40ssw0rd@hooks.example")+"/x", "order.*", "price.updated")
	before := r.Credentials(d)

	c.get(views.DestinationPath(d.ID)).click("Editar").submit("Salvar", url.Values{"description": {"ERP novo"}}).
		wantText("Alterações salvas.", "ERP novo")
	edited := r.Reload(d)
	after := r.Credentials(edited)
	if !reflect.DeepEqual(before, after) || edited.URL != d.URL || !slices.Equal(edited.EventTypes, d.EventTypes) {
		t.Errorf("%+v with %+v became %+v with %+v", d, before, edited, after)
	}

	r.Publish("order.created")
	r.Drain()
	sent := receiver.Await(1)[0]
	if user, password, _ := sent.BasicAuth(); user != "ana" || password != "p@ssw0rd" {
		t.Errorf("the receiver got %q and %q", user, password)
	}
	for _, p := range crawl(c) {
		p.wantAbsent("ssw0rd", strings.TrimPrefix(sent.Header.Get("Authorization"), "Basic "))
	}
	if strings.Contains(r.Logged.String(), "ssw0rd") {
		t.Error("the log holds the password")
	}
}

func TestHeldDeliveriesAreSentOrSkippedAsTheOwnerChooses(t *testing.T) {
	for backlog, want := range map[delivery.Backlog]model.Status{"send": model.Succeeded, "skip": model.Skipped} {
		t.Run(string(backlog), func(t *testing.T) {
			r := newRig(t)
			c := signedIn(r)
			d := r.Destination(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL)
			c.get(views.DestinationPath(d.ID)).submit("Pausar", nil).wantText("Destino pausado")
			r.PublishMany("order.created", 3)
			c.get(views.DestinationPath(d.ID)).wantText("3 entregas retidas.").
				click("Retomar").submit("Retomar", url.Values{"backlog": {string(backlog)}}).
				wantText("Destino retomado.")
			r.Finish(jobs.SkippedBacklogs(r.Store).Step)
			if rows := c.get(views.DeliveriesPath + "?status=" + string(want)).rowIDs(); len(rows) != 3 {
				t.Errorf("%d deliveries are %s, want 3", len(rows), want)
			}
		})
	}
}

func TestDeletedDestinationKeepsItsHistoryAndRefusesAResend(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNotFound)).URL)
	e := r.Publish("order.created")
	r.Drain()
	stale := c.get(views.DeliveryPath(r.History(e, d).ID()))
	c.get(views.DestinationPath(d.ID)+"/delete").wantText("1 entrega que ainda espera").submit("Excluir destino", nil).
		wantText("Destino excluído.")
	c.get(stale.path).wantText("Tentativa 1", "destino excluído").wantAbsent("/resend")
	stale.submit("Reenviar", nil).wantStatus(http.StatusConflict).wantText("foi excluído")
	c.get(views.DestinationPath(d.ID) + "/secret").wantStatus(http.StatusNotFound)
}

// Saving the form sets every option but the external id, so one without a field would be cleared by each edit.
func TestTheFormHasAFieldForEveryOption(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	form := c.get(views.DestinationsPath + "/new")
	for _, name := range option.Names() {
		if name != "external_id" && !regexp.MustCompile(`name="`+name+`[."]`).MatchString(form.source) {
			t.Errorf("the form lacks %s", name)
		}
	}

	d := r.Edit(r.Destination("https://missing.example/"), option.ExternalID.To(new("hook_1")))
	c.get(views.DestinationPath(d.ID)+"/edit").submit("Salvar", url.Values{"description": {"ERP"}})
	deliverytest.Equal(t, "after an edit", []string{r.Reload(d).Description, r.Reload(d).ExternalID}, []string{"ERP", "hook_1"})
}
