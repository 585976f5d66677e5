package dashboard_test

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func TestViewerKeepsThePublishersLiterals(t *testing.T) {
	r := newRig(t)
	const fields = `"z":1,"a":null,"n":9007199254740993,"p":19.90,"m":{},"l":[]`
	c := signedIn(r)
	d := r.Destination(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL)
	e, _, err := r.Service.Publish(t.Context(), r.Owner, r.Origin(),
		[]byte(`{"type":"product.created","data":{"object":{"id":"pro_1",`+fields+`}}}`))
	r.Must(err)
	for _, path := range []string{views.EventPath(e.ID), views.DeliveryPath(r.History(e, d).ID())} {
		shown := strings.Join(strings.Fields(c.get(path).byID("payload").text()), "")
		if shown != string(e.Body) || !strings.Contains(shown, fields) {
			t.Errorf("%s shows %s, want %s", path, shown, e.Body)
		}
	}
}

func TestMarkupFromUsersAndReceiversIsShownAsText(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const name = "Ação <b>&</b> 🎓"
		receiver := deliverytest.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Note", "<b>header</b>")
			w.WriteHeader(http.StatusInternalServerError)
			_, _ = io.WriteString(w, "\x00\xff\xe7</pre><b>Erro</b>"+strings.Repeat("🎓", 2000))
		})
		c := signedIn(r)
		c.get(newDestinationPath).submit("Criar destino",
			url.Values{"url": {receiver.URL}, "description": {name}, "event_types": {"*"}}).wantText(name)
		c.get(views.KeysPath).submit("Criar chave", url.Values{"name": {name}})
		e, _, err := r.Service.Publish(t.Context(), r.Owner, r.Origin(),
			[]byte(`{"type":"product.created","data":{"object":{"id":"<b>1","name":"`+name+`"}}}`))
		r.Must(err)
		r.Drain()

		c.get(views.DeliveryPath(r.History(e, storedDestinations(r)[0]).ID())).
			wantText(`"`+name+`"`, "<b>header</b>", "</pre><b>Erro</b>", "Só o começo da resposta")
		for _, p := range append(crawl(c), c.get(views.EventsPath+"?id="+url.QueryEscape(`"><b>`))) {
			p.wantAbsent("<b>", "\x00")
			if !utf8.ValidString(p.source) {
				t.Errorf("%s is not UTF-8", p.path)
			}
		}
	})
}

func TestAnEventListThatStopsShortDoesNotSayThatNothingMatches(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		r.PublishAbout("evt_first", "order.created", "ord_1")
		updates := strings.Repeat(`,{"type":"order.updated","data":{"object":{"id":"ord_1"}}}`, 1000)[1:]
		for range 3 {
			r.Clock.Advance(time.Second)
			_, _, err := r.Service.PublishBatch(t.Context(), r.Owner, r.Origin(), []byte(`{"events":[`+updates+`]}`))
			r.Must(err)
		}
		page := signedIn(r).get(views.EventsPath + "?id=ord_1&type=order.created")
		page.wantText("Pode haver mais antes disso")
		page.wantAbsent("Nada com esses filtros")
	})
}

func TestRedirectShowsItsLocation(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver := deliverytest.NewReceiver(t,
		http.RedirectHandler("/moved?a=1&b=2", http.StatusMovedPermanently).ServeHTTP)
	d := r.Destination(receiver.URL)
	e := r.Publish("order.created")
	r.Drain()
	const cause = "redireciona (301) para /moved?a=1&b=2"
	c.get(views.DeliveryPath(r.History(e, d).ID())).wantText(cause, "Location: /moved?a=1&b=2")
	c.get(views.DestinationPath(d.ID)).wantText(cause, "Instável")
}

func TestDoubleResendMakesOneCycle(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusServiceUnavailable)).URL)
	e := r.Publish("order.created")
	r.Drain()
	path := views.DeliveryPath(r.History(e, d).ID())
	page := c.get(path)
	otherTab := c.get(path)
	for range 2 {
		page.submit("Reenviar", nil).wantPath(path).wantText("Reenvio iniciado.")
		r.Drain()
	}
	fresh := otherTab.submit("Reenviar", nil).wantText("já foi reenviada")
	r.Drain()
	if history := r.History(e, d); history.Cycle != 2 || len(history.Attempts) != 2 {
		t.Fatalf("cycle %d with %d attempts in all, want 2 and 2", history.Cycle, len(history.Attempts))
	}
	fresh.submit("Reenviar", nil).wantText("Reenvio iniciado.")
	r.Drain()
	c.get(views.DeliveryPath(r.History(e, d).ID())).wantText("Primeiro envio", "Reenvio 1", "Reenvio 2")
}

func TestPagingKeepsFiltersAndShowsEachRowOnce(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	r.Act(r.Service.Pause, r.Destination("https://hooks.example/x"))
	// The clock stands still, so all the rows share one millisecond.
	r.PublishMany("price.created", 10)
	r.PublishMany("order.created", 120)
	r.PublishMany("price.created", 10)
	var events, deliveries []string
	for _, d := range r.Deliveries(model.DeliveryFilter{Type: "order.created"}) {
		events = append(events, d.EventID)
		deliveries = append(deliveries, d.ID())
	}
	lists := map[*page][]string{
		c.get(views.EventsPath + "?type=order.created"):                 events,
		c.get(views.DeliveriesPath + "?type=order.created&status=held"): deliveries,
	}
	for p, want := range lists {
		seen := p.rowIDs()
		for strings.Contains(p.source, `rel="next"`) && len(seen) <= len(want) {
			r.Publish("order.created")
			p = p.click("Anteriores")
			seen = append(seen, p.rowIDs()...)
		}
		if !slices.Equal(seen, want) {
			t.Errorf("paging to %s showed %v, want %v", p.path, seen, want)
		}
		if kept := p.click("Mais recentes").byID("filters").values().Get("type"); kept != "order.created" {
			t.Errorf("back on the first page the type is %q", kept)
		}
	}
}

func TestDaysAndTimesAreThoseOfTheWorkspacesZone(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	r.Advance(time.Date(2030, 3, 6, 2, 30, 0, 0, time.UTC).Sub(r.Clock.Now()))
	e := r.Publish("order.created")
	on := func(day string) *page { return c.get(views.EventsPath + "?from=" + day + "&to=" + day) }

	c.get(views.EventPath(e.ID)).wantText("05/03/2030 23:30:00 (America/Sao_Paulo)")
	on("2030-03-05").wantRows(e.ID).wantText("Datas no fuso America/Sao_Paulo")
	on("2030-03-06").wantAbsent(e.ID)

	c.get(views.WorkspacePath).submit("Salvar", url.Values{"time_zone": {"Asia/Tokyo"}})
	c.get(views.AccountPath).submit("Salvar", url.Values{"language": {"en"}}).wantText("Changes saved.")
	c.get(views.EventPath(e.ID)).wantText("6 Mar 2030 11:30:00 (Asia/Tokyo)")
	on("2030-03-05").wantAbsent(e.ID)
	on("2030-03-06").wantRows(e.ID)
}

func TestBadFilterIsExplained(t *testing.T) {
	c := signedIn(newRig(t))
	for query, message := range map[string]string{
		"from=ontem":                    "Use uma data como",
		"from=2030-03-06&to=2030-03-01": "vem antes do início",
		"from=1960-03-06&to=1960-03-01": "vem antes do início",
		"status=lost":                   "Escolha entre",
		"cursor=x":                      "não existe",
	} {
		c.get(views.DeliveriesPath + "?" + query).wantText(message)
	}
}
