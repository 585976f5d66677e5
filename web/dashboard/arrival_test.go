package dashboard_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func TestADestinationSaysHowManyWaitWhyAndForHowLong(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	r.Edit(d, option.RateLimit.To(new(0.1)))
	r.PublishMany("order.created", 31)
	r.Advance(time.Second)
	r.Advance(time.Second)
	path := views.DestinationPath(d.ID)
	c.get(path).wantText("30 entregas na fila", "cerca de 5 min", "limite deste destino, de 0,1 por segundo")
	r.Edit(d, option.RateLimit.To(nil))
	r.Drain()
	c.get(path).wantAbsent("na fila")
}

func TestAChallengeIsWarnedOfAndCanBeResent(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	arrived := r.Deliver()
	receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("SG-Captcha", "challenge")
		w.WriteHeader(http.StatusAccepted)
	})
	stopped := r.Deliver()
	c.get(views.HomePath).wantText("Barrado por firewall")
	c.get(views.DeliveryPath(r.History(stopped, d).ID())).wantText("SiteGround", "não chegou")

	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	page := c.get(views.DestinationPath(d.ID)).wantText("SiteGround", "1 entrega parou no firewall").
		wantFacts("Entregues", "1", "Não entregues", "1")
	for range 2 {
		page.submit("Reenviar 1 entrega", nil)
	}
	r.Finish(r.AdvanceRecoveries)
	r.Finish(r.AdvanceRecoveries)
	r.Expect(stopped, d, "succeeded 1.1=202 2.1=200")
	r.Expect(arrived, d, "succeeded 1.1=200")
	c.get(page.path).wantAbsent("SiteGround", "Barrado por firewall")
}

func TestTheFormAsksBeforeEarlierEventsGoToAnotherHost(t *testing.T) {
	for choice, wantSent := range map[string]int{"send": 3, "skip": 0} {
		t.Run(choice, func(t *testing.T) {
			r := newRig(t)
			c := signedIn(r)
			_, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
			r.Edit(d, option.CatchUp.To(true))
			r.PublishMany("order.created", 3)
			exhaust(r)
			other := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))

			question := c.get(views.DestinationPath(d.ID)+"/edit").wantText("tenta uma entrega na hora").
				submit("Salvar", url.Values{"url": {other.URLFor("loja.example")}}).
				wantText("Ainda não foi salvo", "loja.example", "os 3 eventos")
			// An answer counts only for the host that it was asked about.
			question = question.submit("Confirmar e salvar", url.Values{"url": {other.URLFor("hooks.example")}}).
				wantText("Ainda não foi salvo", "hooks.example")
			deliverytest.Equal(t, "the address meanwhile", r.Reload(d).URL, d.URL)
			question.submit("Confirmar e salvar", url.Values{"backlog": {choice}}).wantText("Alterações salvas")

			r.Drain()
			if wantSent > 0 {
				c.get(views.DestinationPath(d.ID)).wantText("2 entregas serão reenviadas sozinhas").wantAbsent("só saem com um reenvio")
			}
			r.Finish((&alert.Watcher{Store: r.Store, Box: r.Sending.Box, Clock: r.Clock}).Watch)
			r.Finish(r.AdvanceRecoveries)
			deliverytest.Equal(t, "delivered", r.Count(d, model.Succeeded), wantSent)
		})
	}
}

func TestANewDestinationCatchesUpAndAnAppsScriptIsWarnedOf(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	form := c.get(views.DestinationsPath + "/new")
	deliverytest.Equal(t, "the warning is hidden at first", form.byID("apps-script").has("hidden"), true)
	form.submit("Criar destino", url.Values{
		"url": {"https://script.google.com/macros/s/AKfy-1/exec"}, "event_types": {"*"},
	}).wantText("Google Apps Script", "HtmlService")

	all, err := r.Service.AllDestinations(t.Context(), r.Owner)
	r.Must(err)
	deliverytest.Equal(t, "catch_up", all[0].CatchUp, true)
	editing := c.get(views.DestinationPath(all[0].ID) + "/edit")
	deliverytest.Equal(t, "the warning is hidden when editing", editing.byID("apps-script").has("hidden"), false)
}
