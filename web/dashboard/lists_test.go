package dashboard_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// publishOrder publishes that an order was paid. Fields are further members of the object, each after a comma.
func publishOrder(r *deliverytest.Rig, id, fields string) model.Event {
	r.T.Helper()
	e, _, err := r.Service.Publish(r.T.Context(), r.Owner, r.Origin(), fmt.Appendf(nil,
		`{"type":"order.updated","data":{"object":{"id":%s%s,"status":"paid"},"previous_attributes":{"status":"pending"}}}`,
		jsondoc.Quote(id), fields))
	r.Must(err)
	return e
}

func namedDestination(r *deliverytest.Rig, name string, status int) (*deliverytest.Receiver, model.Destination) {
	receiver, d := r.Receiving(deliverytest.RespondWith(status))
	r.Edit(d, option.Description.To(name))
	return receiver, d
}

// withOneRetry makes a delivery fail at its second attempt, a minute after the first.
func withOneRetry(r *deliverytest.Rig) {
	r.Schedule = policy.Schedule{time.Minute}
	r.Restart()
}

func (e element) words() string { return strings.Join(strings.Fields(e.text()), " ") }

func (p *page) wantTabs(want string) *page {
	p.client.t.Helper()
	var tabs []string
	for _, tab := range p.byID("outcomes").all("a") {
		tabs = append(tabs, tab.words())
	}
	deliverytest.Equal(p.client.t, "the tabs of "+p.path, strings.Join(tabs, " | "), want)
	return p
}

func (p *page) wantRows(want ...string) *page {
	p.client.t.Helper()
	deliverytest.Equal(p.client.t, "the rows of "+p.path, p.rowIDs(), want)
	return p
}

func (p *page) followID(id string) *page { return p.client.get(p.byID(id).attr("href")) }

func TestTabsCountAndFilterByOutcome(t *testing.T) {
	r := newRig(t)
	withOneRetry(r)
	c := signedIn(r)
	_, healthy := namedDestination(r, "ERP", http.StatusOK)
	_, broken := namedDestination(r, "Planilha", http.StatusNotFound)
	first := publishOrder(r, "ord_1", `,"amount":19700,"currency":"BRL"`)
	r.Advance(time.Minute)
	r.Advance(time.Hour)
	second := publishOrder(r, "ord_2", "")
	r.Drain()
	failed := r.History(first, broken).ID()
	retrying := r.History(second, broken).ID()

	list := c.get(views.DeliveriesPath).wantTabs("Todas 4 | Não entregues 1 | A caminho 1 | Entregues 2")
	row := list.followID("outcome-not_delivered").wantRows(failed).byID(failed).words()
	for _, want := range []string{
		"Não entregue", "Pedido pago · R$ 197,00", "ord_1", "Planilha", "404, 2 tentativas", "há 1 h",
	} {
		if !strings.Contains(row, want) {
			t.Errorf("the row %q does not say %q", row, want)
		}
	}
	c.get(views.DeliveriesPath+"?status_code=4xx").wantRows(retrying, failed).
		wantTabs("Todas 2 | Não entregues 1 | A caminho 1 | Entregues 0").
		followID("outcome-on_the_way").wantRows(retrying)
	c.get(views.DeliveriesPath + "?status=failed").wantRows(failed)
	c.get(views.DeliveriesPath + "?status_code=200").wantTabs("Todas | Não entregues | A caminho | Entregues")
	c.get(views.DestinationPath(healthy.ID)).wantTabs("Todas 2 | Não entregues 0 | A caminho 0 | Entregues 2")

	// The first event came at the very start of this hour, and so is not in the hour before.
	c.get(views.DeliveriesPath + "?since=2030-03-05T11:00:00Z&until=2030-03-05T12:00:00Z").wantRows()
	hour := c.get(views.DeliveriesPath + "?status_code=404&since=2030-03-05T12:00:00Z&until=2030-03-05T13:00:00Z")
	hour.wantRows(failed).wantText("05/03/2030, das 09:00 às 10:00").followID("span").wantRows(retrying, failed)
	c.get(views.EventsPath+"?since=2030-03-05T03:00:00Z&until=2030-03-06T03:00:00Z").wantRows(second.ID, first.ID).
		wantText("05/03/2030 ×")

	for query, message := range map[string]string{
		"status_code=quatro": "Use um código HTTP", "since=ontem": "Use data e hora", "outcome=lost": "Escolha entre",
		"since=2030-03-05T12:00:00Z&until=2030-03-05T11:00:00Z": "vem antes do início",
	} {
		c.get(views.DeliveriesPath + "?" + query).wantText(message).wantRows()
		c.get(views.ExportPath + "?" + query).wantStatus(http.StatusUnprocessableEntity).wantText(message)
	}
}

func TestAnIDIsFoundAsPeopleTypeIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		_, d := namedDestination(r, "ERP", http.StatusOK)
		e := publishOrder(r, "ord_81f", "")
		withHash := publishOrder(r, "#1001", "")
		publishOrder(r, "1001", "")
		r.Drain()
		id := r.History(e, d).ID()
		for _, typed := range []string{"ORD_81F", "#ord_81f", `"ord_81f"`, " “ord_81f”, ", "ord_81f?"} {
			c.get(views.SearchPath + "?q=" + url.QueryEscape(typed)).wantRows(id).wantText("Chegou a “ERP”.")
		}
		for _, typed := range []string{"ORD_81F", "#ord_81f", `"ord_81f"`, id, strings.ToUpper(id), `"` + e.ID + `",`} {
			c.get(views.DeliveriesPath + "?id=" + url.QueryEscape(typed)).wantRows(id)
			c.get(views.EventsPath + "?id=" + url.QueryEscape(typed)).wantRows(e.ID)
		}
		c.get(views.SearchPath + "?q=%23" + strings.ToUpper(id)).wantPath(views.DeliveryPath(id))
		c.get(views.EventsPath + "?id=%231001").wantRows(withHash.ID)
		c.get(views.DeliveriesPath + "?id=rd_81").wantRows().click("Procurar dentro dos eventos").wantRows(id)
	})
}

func TestSearchSaysWhereAnOrderArrived(t *testing.T) {
	r := newRig(t)
	withOneRetry(r)
	c := signedIn(r)
	unsent := publishOrder(r, "ord_0", "")
	r.Advance(time.Second)
	_, healthy := namedDestination(r, "ERP", http.StatusOK)
	_, broken := namedDestination(r, "Planilha de Promoções", http.StatusNotFound)
	e := publishOrder(r, "ord_1", "")
	r.Drain()
	c.get(views.SearchPath+"?q=ord_1").wantText("Ainda está a caminho de “Planilha de Promoções”.", "Chegou a “ERP”.")
	r.Advance(time.Minute)
	r.Act(r.Service.DeleteDestination, broken)

	c.get(views.SearchPath+"?q=ord_1").wantRows(r.History(e, broken).ID(), r.History(e, healthy).ID()).
		wantText("Não chegou a “Planilha de Promoções (excluído)”.", "404", "ERP")
	c.get(views.SearchPath+"?q=ord_0").wantText("Não foi enviado a “ERP”.", "criado depois").byID(unsent.ID)
	for _, typed := range []string{"promocoes", broken.URL} {
		c.get(views.SearchPath + "?q=" + url.QueryEscape(typed)).click("Planilha de Promoções (excluído)").
			wantPath(views.DestinationPath(broken.ID))
	}
	deleted := c.get(views.DeliveriesPath + "?destination=" + broken.ID).wantRows(r.History(e, broken).ID())
	deliverytest.Equal(t, "the chosen destination", deleted.byID("filters").values().Get("destination"), broken.ID)
	c.get(views.SearchPath + "?q=" + strings.Repeat("x", 256)).wantStatus(http.StatusUnprocessableEntity).wantText("255")
}

func TestSearchFindsTextInsidePayloadsAndGoesOnWhereItStopped(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		e := publishOrder(r, "ord_1", `,"buyer":{"name":"Jo\u00e3o \"Z\u00c9\" \ud83c\udf93",`+
			`"email":"Joao.Silva@Loja.example","site":"https:\/\/loja.example\/a_b"}`)
		_, neighbour := r.NewWorkspace("Outra")
		_, _, err := r.Service.Publish(t.Context(), neighbour, r.Origin(),
			[]byte(`{"type":"order.created","data":{"object":{"id":"o","name":"vizinha"}}}`))
		r.Must(err)
		search := func(typed string) *page { return c.get(views.SearchPath + "?q=" + url.QueryEscape(typed)) }
		for _, typed := range []string{
			"joao.silva@loja.EXAMPLE", "<joao.silva@loja.example>", "JOÃO", "Joa\u0303o", `joao "ze" 🎓`,
			"https://loja.example/a_b", `"status":"paid"`,
		} {
			search(typed).wantText("A busca leu 1 evento, voltando até o mais antigo").byID(e.ID)
		}
		for _, typed := range []string{"vizinha", "joao%silva", "joao_silva", "u00e3"} {
			search(typed).wantText("Nada encontrado").wantAbsent(e.ID)
		}

		const largeEvents = delivery.MaxScannedBytes/1_000_000 + 1
		for range largeEvents {
			publishOrder(r, "ord_large", `,"notes":"`+strings.Repeat("x", 1_000_000)+`","name":"Depois do texto"`)
		}
		search("joao.silva").wantText("Nada encontrado até aqui", "A busca leu 17 eventos, voltando até 05/03/2030").
			wantAbsent(e.ID).click("Procurar mais para trás").byID(e.ID)
		for range 2 {
			c.get(views.EventsPath).wantText("Pedido pago", "Depois do texto · ord_large")
		}
	})
}

func readSheet(t *testing.T, p *page, separator rune) [][]string {
	t.Helper()
	content, hasMark := strings.CutPrefix(p.wantStatus(http.StatusOK).source, "\uFEFF")
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator
	records, err := reader.ReadAll()
	if err != nil || !hasMark || !strings.HasSuffix(content, "\r\n") {
		t.Fatalf("%s is no sheet for Excel (%v):\n%q", p.path, err, p.source)
	}
	return records
}

func TestAFilteredListExportsAsASheetInWhichTextStaysText(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	namedDestination(r, "Outro", http.StatusOK)
	_, d := namedDestination(r, `=HYPERLINK("x"); ação`, http.StatusNotFound)
	cells := [][2]string{
		{"ord_1", "ord_1"}, {"1001", "1001"}, {"0012", `="0012"`}, {"1e5", `="1e5"`}, {"3-4", `="3-4"`},
		{"12345678901234567890", `="12345678901234567890"`},
		{"=1+1", "'=1+1"}, {"+55", "'+55"}, {"-1", "'-1"}, {" @a", "' @a"}, {`a,=b;"+c`, `a,'=b;'"+c`},
	}
	for _, cell := range slices.Backward(cells) {
		publishOrder(r, cell[0], `,"name":"Ação"`)
	}
	r.Drain()

	list := c.get(views.DestinationPath(d.ID) + "?status_code=404")
	file := list.followID("export")
	deliverytest.Equal(t, "the link downloads", list.byID("export").has("download"), true)
	deliverytest.Equal(t, "the file's name", file.header.Get("Content-Disposition"),
		"attachment; filename=entregas-2030-03-05.csv")
	records := readSheet(t, file, ';')
	deliverytest.Equal(t, "rows", len(records), 1+len(cells))
	deliverytest.Equal(t, "first heading", records[0][0], "Recebido (America/Sao_Paulo)")
	deliverytest.Equal(t, "first row", records[1][:12], []string{
		"2030-03-05 09:00:00", "A caminho", "Pendente", "Pedido pago", "ord_1", "Ação",
		`'=HYPERLINK("x"); ação`, "404", "", "1", "2030-03-05 09:00:00", "order.updated",
	})
	for i, cell := range cells {
		deliverytest.Equal(t, "the cell of "+cell[0], records[i+1][4], cell[1])
	}

	afterSecond := strings.TrimPrefix(records[2][13], "dlv_")
	rest := readSheet(t, c.get(list.byID("export").attr("href")+"&cursor="+afterSecond), ';')
	deliverytest.Equal(t, "the rows after a cursor", rest[1:], records[3:])

	c.post("/language", url.Values{"language": {"en"}})
	english := readSheet(t, c.get(views.ExportPath+"?outcome=delivered&id=ORD_1"), ',')
	deliverytest.Equal(t, "in English", english[1][1:4],
		[]string{"Delivered", "Delivered", "Order paid"})
	deliverytest.Equal(t, "rows of an empty list", len(readSheet(t, c.get(views.ExportPath+"?status=held"), ',')), 1)
}

func TestAllThatMatchResendsWhatItCountedAndNothingElse(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		receiver, d := namedDestination(r, "ERP", http.StatusNotFound)
		_, deleted := namedDestination(r, "Antigo", http.StatusNotFound)
		_, paused := namedDestination(r, "Pausado", http.StatusOK)
		r.Act(r.Service.Pause, paused)
		var counted []model.Event
		for i := range 27 {
			counted = append(counted, publishOrder(r, fmt.Sprint("ord_", i), ""))
		}
		r.Publish("price.created")
		r.Drain()
		r.Act(r.Service.DeleteDestination, deleted)

		confirmation := c.get(views.DeliveriesPath+"?type=order.updated").click("Anteriores").
			click("Reenviar a lista inteira…").
			wantText("Reenviar 27 entregas?", "Para ERP: 27", "27 entregas de destinos excluídos",
				"27 entregas que ainda esperam a primeira tentativa")
		later := publishOrder(r, "ord_later", "")
		r.Drain()
		receiver.Handle(deliverytest.RespondWith(http.StatusOK))
		_, _, err := r.Service.Resend(t.Context(), r.Owner, r.History(counted[0], d).ID(), model.ResendPreconditions{})
		r.Must(err)
		r.Drain()

		for range 2 {
			confirmation.submit("Reenviar 27 entregas", nil).wantPath(views.DeliveriesPath + "?type=order.updated").
				wantText("26 entregas serão reenviadas")
		}
		r.Finish(r.AdvanceRecoveries)
		r.Drain()
		for _, e := range counted {
			history := r.History(e, d)
			deliverytest.Equal(t, "a counted delivery", []any{history.Cycle, history.Status}, []any{2, model.Succeeded})
		}
		deliverytest.Equal(t, "the cycle of the later one", r.History(later, d).Cycle, 1)
		deliverytest.Equal(t, "what is left to retry", r.Count(d, model.Pending), 2)

		c.get(views.ResendMatchingPath + "?outcome=delivered").wantText("27 delas já foram entregues")
		c.get(views.ResendMatchingPath + "?status=held").wantText("Nada para reenviar")
	})
}

func TestAllThatMatchLeavesOutWhatArrivedSinceAndWhatIsAnothers(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver, d := namedDestination(r, "ERP", http.StatusServiceUnavailable)
	e := r.Deliver()
	confirmation := c.get(views.ResendMatchingPath)

	_, neighbour := r.NewWorkspace("Outra")
	started, err := r.Service.ResendShown(t.Context(), neighbour, []model.ShownDelivery{r.History(e, d).AsShown()})
	r.Must(err)
	deliverytest.Equal(t, "resent for another workspace", started, 0)

	receiver.Handle(deliverytest.RespondWith(http.StatusOK))
	r.Advance(time.Minute)
	confirmation.submit("Reenviar 1 entrega", nil).wantText("Nada foi reenviado")
	confirmation.submit("Reenviar 1 entrega", url.Values{"counted": {"1.x"}}).wantText("Selecione de 1 a 10.000")
	deliverytest.Equal(t, "the cycle", r.History(e, d).Cycle, 1)
}
