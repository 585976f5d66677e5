package dashboard_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func ticked(histories ...model.History) url.Values {
	rows := url.Values{}
	for _, h := range histories {
		rows.Add("delivery", h.ID()+":1")
	}
	return rows
}

func TestTickedRowsAreResentOldestFirst(t *testing.T) {
	r := newRig(t)
	erp := deliverytest.NewERP(http.StatusOK)
	_, d := r.Receiving(erp.ServeHTTP)
	r.Edit(d, option.Ordered.To(true))
	r.Act(r.Service.Pause, d)
	paid := r.PublishAbout("evt_paid", "order.updated", "ord_1")
	refunded := r.PublishAbout("evt_refunded", "order.updated", "ord_1")
	r.Resume(d, delivery.SkipBacklog)
	signedIn(r).get(views.DeliveriesPath).
		submit("Reenviar selecionadas", ticked(r.History(refunded, d), r.History(paid, d))).wantText("2 reenvios iniciados")
	r.Drain()
	deliverytest.Equal(t, "what the receiver has", erp.Accepted(), []string{"evt_paid", "evt_refunded"})
}

func TestResendSelectedSendsTheTickedRowsOnce(t *testing.T) {
	r := newRig(t)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
	first := r.Deliver()
	second := r.Deliver()
	left := r.Deliver()
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	list := signedIn(r).get(views.DeliveriesPath + "?status=pending")
	list.submit("Reenviar selecionadas", nil).wantStatus(http.StatusUnprocessableEntity).wantText("de 1 a 500")
	otherTab := list.client.get(list.path)
	both := ticked(r.History(first, d), r.History(second, d))
	for range 2 {
		list.submit("Reenviar selecionadas", both).wantPath(list.path).wantText("2 reenvios iniciados")
		r.Drain()
	}
	otherTab.submit("Reenviar selecionadas", both).wantPath(list.path).wantText("0 reenvios iniciados")
	r.Drain()
	r.Expect(first, d, "succeeded 1.1=502 2.1=200")
	r.Expect(second, d, "succeeded 1.1=502 2.1=200")
	r.Expect(left, d, "pending 1.1=502")
}

func TestResendSelectedGoesOnPastADestinationDeletedMeanwhile(t *testing.T) {
	r := newRig(t)
	_, gone := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	_, kept := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	e := r.Deliver()
	list := signedIn(r).get(views.DeliveriesPath + "?outcome=delivered")
	r.Act(r.Service.DeleteDestination, gone)
	list.submit("Reenviar selecionadas", ticked(r.History(e, gone), r.History(e, kept))).wantText("1 reenvio iniciado")
	r.Drain()
	r.Expect(e, kept, "succeeded 1.1=200 2.1=200")
}

func TestRecoverSendsWhatItCounted(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	missed := r.Deliver()
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusBadGateway))
	r.PublishMany("order.created", 2)
	exhaust(r)
	r.Deliver()
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))

	path := c.get(views.DestinationPath(d.ID)).click("Recuperar eventos").wantFacts("A reenviar", "2").
		wantText("Reenviar 2 entregas").path
	c.get(path + "?from=2030-03-06").wantText("Nada a reenviar")
	c.get(path+"?from=2030-03-06&to=2030-03-05").wantErrorAt("to", "período").wantText("Nada a reenviar")
	c.get(path+"?retrying=1&missed=1").wantFacts("Aguardando tentativa", "1", "Nunca enviados", "1")
	c.get(path+"?missed=1&to=2030-03-05").submit("Reenviar 3 entregas", nil).wantText("Recuperação iniciada",
		"Já chegaram: 0 de 3")
	r.Finish(r.AdvanceRecoveries)
	r.Finish(r.AdvanceRecoveries)
	c.get(views.DestinationPath(d.ID)).wantText("Recuperação concluída: as 3 entregas chegaram.")
	r.Expect(missed, d, "succeeded 1.1=200")
	deliverytest.Equal(t, "delivered and waiting",
		[]int{r.Count(d, model.Succeeded), r.Count(d, model.Pending)}, []int{3, 1})
}

func TestRecoveryShowsProgressAndACancelLeavesTheRestRecoverable(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	r.PublishMany("order.created", 5)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	r.Edit(d, option.RateLimit.To(new(0.1))) // on a clock that stands, it holds the recovery still
	path := views.DestinationPath(d.ID)
	c.get(path+"/recover?missed=1").submit("Reenviar 5 entregas", nil)
	r.Finish(r.AdvanceRecoveries)
	r.Advance(10 * time.Second)
	r.Finish(r.AdvanceRecoveries)

	c.get(path).wantText("Já chegaram: 2 de 5").submit("Cancelar", nil).
		wantText("Recuperação cancelada. 2 entregas chegaram. As demais ficaram como estavam.")
	r.Advance(time.Minute)
	deliverytest.Equal(t, "requests", len(receiver.Requests()), 2)
	c.get(path + "/recover?missed=1").wantText("Reenviar 3 entregas")
}
