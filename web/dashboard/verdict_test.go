package dashboard_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// results returns the words of each object that a search found.
func (p *page) results() (found []string) {
	for _, section := range p.all("section") {
		if strings.HasPrefix(section.attr("id"), "found-") {
			found = append(found, section.words())
		}
	}
	return found
}

func expectEach(t *testing.T, texts []string, parts ...[]string) {
	t.Helper()
	if len(texts) != len(parts) {
		t.Fatalf("there are %d of %d: %q", len(texts), len(parts), texts)
	}
	for i, text := range texts {
		for _, part := range parts[i] {
			if !strings.Contains(text, part) {
				t.Errorf("no %q in %q", part, text)
			}
		}
	}
}

func TestSearchNamesTheDestinationThatAFilterKeptAnOrderFrom(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		namedDestination(r, "Planilha", http.StatusOK)
		_, erp := namedDestination(r, "ERP", http.StatusOK)
		r.Edit(erp, option.Filters.To(filter.Load(`[{"field":"order.status","op":"eq","value":"refunded"}]`)))
		e := publishOrder(r, "1042", "")
		r.PublishAbout("evt_product", "product.updated", "1042")
		r.Drain()
		expectEach(t, c.get(views.SearchPath+"?q=1042").results(),
			[]string{"Pedido · 1042", "Não foi enviado a “ERP”.", "Chegou a “Planilha”.", "reembolsado"},
			[]string{"Produto · 1042", "Chegou a “Planilha”, “ERP”."})
		c.get(views.EventPath(e.ID)).wantText("Não foi enviado a “ERP”.").wantAbsent("callout good")
	})
}

func TestASearchByTextIsAsGoodAsOneByID(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	namedDestination(r, "ERP", http.StatusNotFound)
	publishOrder(r, "ord_ana", `,"email":"Ana@cliente.example"`)
	withoutTheText := publishOrder(r, "ord_ana", "")
	publishOrder(r, "ord_mariana", `,"name":"Conceição","email":"mariana@cliente.example"`)
	publishOrder(r, "ord_joana", `,"email":"jo.ana@cliente.example"`)
	r.Drain()
	p := c.get(views.SearchPath + "?q=ana@cliente.example")
	expectEach(t, p.results(),
		[]string{"ord_ana", "Encontrado: Ana@cliente.example", "Ainda está a caminho de “ERP”."},
		[]string{"ord_joana", "Só parecido, parte de um texto maior: jo.ana@cliente.example"},
		[]string{"ord_mariana", "Só parecido, parte de um texto maior: mariana@cliente.example"})
	deliverytest.Equal(t, "the marked text", p.all("mark")[2].text(), "ana@cliente.example")
	p.byID(withoutTheText.ID)
	p.byID("live")
}

func TestWhatHasArrivedStaysArrivedAfterAFailedResend(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		withOneRetry(r)
		c := signedIn(r)
		receiver, d := namedDestination(r, "ERP", http.StatusOK)
		e := r.Deliver()
		id := r.History(e, d).ID()
		receiver.Handle(deliverytest.RespondWith(http.StatusNotFound))
		r.Resend(e, d, 0)
		for _, resend := range []string{"reenvio a caminho", "o reenvio falhou"} {
			r.Drain()
			c.get(views.DeliveriesPath + "?outcome=delivered").wantRows(id).wantText(resend).
				wantTabs("Todas 1 | Não entregues 0 | A caminho 0 | Entregues 1")
			c.get(views.DeliveriesPath + "?outcome=not_delivered").wantRows()
			c.get(views.DeliveriesPath + "?outcome=on_the_way").wantRows()
			c.get(views.EventPath(e.ID)).wantText("Chegou a “ERP”.").wantAbsent("Ver o que fazer")
			r.Advance(time.Minute)
		}
		c.get(views.DestinationPath(d.ID) + "/recover").wantText("Nada a reenviar")

		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		r.Resend(e, d, 0)
		r.Drain()
		c.get(views.DeliveriesPath + "?outcome=delivered").wantRows(id).wantAbsent("reenvio a caminho")
		sheet := readSheet(t, c.get(views.ExportPath), ';')
		deliverytest.Equal(t, "attempts in the sheet", sheet[1][slices.Index(sheet[0], "Tentativas")], "4")
	})
}

func TestThePageSaysWhichGoByThemselvesAndWhichNeedAClick(t *testing.T) {
	r := newRig(t)
	withOneRetry(r)
	c := signedIn(r)
	erp := deliverytest.NewERP(http.StatusNotFound)
	_, d := r.Receiving(erp.ServeHTTP)
	r.PublishMany("order.created", 3)
	exhaust(r)
	erp.Answer(http.StatusOK)
	r.Deliver()
	r.CatchUp()

	r.Edit(d, option.CatchUp.To(true))
	r.Advance(time.Hour)
	erp.Answer(http.StatusNotFound)
	r.PublishMany("order.created", 5)
	exhaust(r)
	c.get(views.DestinationPath(d.ID)).wantText(
		"5 entregas serão reenviadas sozinhas quando o destino voltar. 3 entregas não chegaram e só saem com um reenvio.")
}

func TestPagesSayWhatWaitsBehindWhatAndWarnBeforeUndoingIt(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	erp := deliverytest.NewERP(http.StatusOK)
	erp.Refuse("evt_paid", http.StatusUnprocessableEntity)
	_, d := r.Receiving(erp.ServeHTTP, "order.updated")
	c.get(editPath(d)).submit("Salvar", url.Values{"ordered": {"1"}})
	created := r.PublishAbout("evt_created", "order.created", "ord_1")
	paid := r.PublishAbout("evt_paid", "order.updated", "ord_1")
	refunded := r.PublishAbout("evt_refunded", "order.updated", "ord_1")
	r.Drain()
	front := views.DeliveryPath(r.History(paid, d).ID())
	c.get(front).wantText("1 entrega espera por esta.", "Ignorar e liberar as seguintes")
	c.get(views.DestinationPath(d.ID)).wantText("seguram outras", "espera a anterior").byID("blockers")
	c.get(views.DeliveryPath(r.History(refunded, d).ID())).wantText("espera uma anterior do mesmo objeto").
		submit("Ignorar e liberar as seguintes", nil).wantText("Entrega ignorada")
	r.Drain()

	erp.Refuse("evt_paid", 0)
	c.get(views.DestinationPath(d.ID)+"/recover?dropped=1").wantText("Fica de fora 1 entrega", "Nada a reenviar")
	warning := c.get(front).click("Reenviar").wantText("um evento mais novo de ord_1")
	sendWarning := c.get(views.EventPath(created.ID)).submit("Enviar agora", nil).wantText("Enviar fora de ordem?")
	r.Drain()
	deliverytest.Equal(t, "before the warnings are answered", erp.Accepted(), []string{"evt_refunded"})
	warning.submit("Enviar mesmo assim", nil).wantPath(front)
	r.Drain()
	sendWarning.submit("Enviar mesmo assim", nil).wantPath(views.EventPath(created.ID))
	r.Drain()
	deliverytest.Equal(t, "afterwards", erp.Accepted(), []string{"evt_refunded", "evt_paid", "evt_created"})
}

func TestANewClickOnAnOldPageIsNotAnsweredWithTheOldResult(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	test := c.get(views.DestinationPath(d.ID)+"/test").filled("Enviar teste", nil)
	first := c.submitForm(test)
	c.submitForm(test).wantPath(first.path)
	r.Advance(5 * time.Second)
	c.submitForm(test).wantText("A página estava desatualizada").wantAbsent("O servidor confirmou")
	deliverytest.Equal(t, "tests", len(receiver.Requests()), 1)
}

func TestResendingTheLastPageOfFailuresShowsTheRest(t *testing.T) {
	r := newRig(t)
	withOneRetry(r)
	c := signedIn(r)
	receiver, _ := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
	r.PublishMany("order.created", 26)
	exhaust(r)
	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	rest := c.get(views.DeliveriesPath+"?outcome=not_delivered").click("Anteriores").submit("Reenviar", nil)
	deliverytest.Equal(t, "rows", len(rest.wantAbsent("Nada com esses filtros", "cursor=").rowIDs()), 25)
}

func TestADayThatIsChosenReplacesAChartsSpan(t *testing.T) {
	r := newRig(t)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	e := r.Deliver()
	signedIn(r).get(views.DeliveriesPath + "?since=2030-03-03T03:00:00Z&until=2030-03-04T03:00:00Z&from=2030-03-05").
		wantRows(r.History(e, d).ID()).wantAbsent(`name="since"`)
}

func TestADestinationKeepsItsDiagnosisWhenTheOrderTriedLastIsErased(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		for _, order := range []string{"ord_1", "ord_2"} {
			publishOrder(r, order, "")
			r.Drain()
		}
		_, err := r.Store.StartErasure(t.Context(), r.Owner, model.ObjectKey{Kind: "order", ID: "ord_2"},
			model.At(r.Clock.Now()))
		r.Must(err)
		r.FinishErasures()
		signedIn(r).get(views.DestinationPath(d.ID)).wantText("Editar o endereço", "404")
	})
}

func TestASkippedBacklogIsInTheFiguresAtOnce(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		r.Act(r.Service.Pause, d)
		r.PublishMany("order.created", 450)
		r.Resume(d, delivery.SkipBacklog)
		r.Deliver()
		for range 2 {
			c.get(views.DestinationPath(d.ID)).wantFacts("A caminho", "1", "Não entregues", "450").
				wantTabs("Todas 451 | Não entregues 450 | A caminho 1 | Entregues 0")
			r.Finish(jobs.SkippedBacklogs(r.Store).Step)
		}
	})
}

func TestAReplayToAPausedDestinationHasOneCount(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	r.PublishMany("order.created", 1300)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	r.Act(r.Service.Pause, d)
	path := views.DestinationPath(d.ID)
	c.get(path+"/recover?missed=1&count=all").submit("Reenviar 1.300 entregas", nil)
	finishRecoveries(r)
	c.get(path).wantText("O reenvio espera você retomar o destino. Já chegaram: 0 de 1.300", "1.300 entregas retidas")
	c.get(path + "/resume").wantText("1.300 entregas retidas")
	// This page refreshes itself until the recovery has ended.
	c.get(path + "/recover").wantText("em andamento").byID("live")
}

func TestAReadOnlyVisitorIsOfferedNothingThatTheyCannotDo(t *testing.T) {
	r := newRig(t)
	withOneRetry(r)
	for _, status := range []int{http.StatusNotFound, deliverytest.Challenge} {
		_, d := r.Receiving(deliverytest.NewERP(status).ServeHTTP)
		r.Edit(d, option.Ordered.To(true))
	}
	_, recovering := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
	r.PublishMany("order.created", 2)
	exhaust(r)
	_, err := r.Service.Recover(t.Context(), r.Owner, recovering.ID, model.Selection{})
	r.Must(err)
	link, err := r.Accounts.PortalLink(t.Context(), model.Platform(), r.Workspace.ID,
		account.PortalLinkOptions{IsReadOnly: true})
	r.Must(err)
	c := newClient(r)
	c.get(link.Path).submit("Abrir o painel", nil)
	// The crawl fails at any link that is refused.
	for _, p := range crawl(c) {
		for _, form := range p.all("main")[0].all("form") {
			if form.attr("method") == "post" && strings.Contains(form.attr("action"), views.HomePath) {
				t.Errorf("%s offers %s", p.path, form.attr("action"))
			}
		}
	}
}
