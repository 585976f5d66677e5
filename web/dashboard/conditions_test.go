package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event/filter"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// rowsTyped takes each row as "field op value".
func rowsTyped(rows ...string) url.Values {
	typed := url.Values{option.When: {option.WhenCustom}}
	for _, row := range rows {
		parts := strings.SplitN(row, " ", 3)
		typed.Add(option.FilterField, parts[0])
		typed.Add(option.FilterOp, parts[1])
		typed.Add(option.FilterValue, parts[2])
	}
	return typed
}

func putOrder(r *deliverytest.Rig, state string) (eventID string) {
	written, err := r.Service.WriteObject(r.T.Context(), r.Owner, r.Origin(), delivery.Put,
		model.ObjectKey{Kind: "order", ID: "ord_1"}, []byte(state))
	r.Must(err)
	return written.EventID
}

func TestAnOwnerTriesAFilterOutAndSavesIt(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	putOrder(r, `{"status":"pending","amount":5000,"coupon":{"code":"<b>"}}`)
	putOrder(r, `{"status":"paid","amount":5000}`)
	putOrder(r, `{"status":"paid","amount":6000}`)
	d := r.Destination("https://missing.example/")

	form := c.get(editPath(d))
	if !strings.Contains(form.source, `<option value="order.coupon.code"`) || form.byID("only-some").has("open") {
		t.Error("the folded filters do not suggest a recent event's field")
	}
	form = form.submit("Ver a prévia e abrir outra linha", rowsTyped("order.status becomes pago", "order.amount gt 19,90")).
		wantText("Pedidos: só quando Status passa a ser pago e Valor é maior que R$ 19,90.",
			"1 de 3 seriam enviados", "Status não mudou", "Status era pendente")
	deliverytest.Equal(t, "filters after the preview", r.Reload(d).Filters, "")

	form.submit("Salvar", rowsTyped("order.status eq paid", " eq ", "order.amount gt 100")).
		wantStatus(http.StatusUnprocessableEntity).wantText("escreva 100,00 no primeiro caso, ou 1,00 no segundo")
	form.submit("Ver a prévia e abrir outra linha", rowsTyped("order.stauts eq paid")).wantText("Confira a grafia")
	form.submit("Salvar", nil).wantPath(views.DestinationPath(d.ID)).wantText("Pedidos: só quando Status passa a ser pago")
	saved := r.Reload(d).Filters
	deliverytest.Equal(t, "what is saved", saved, `[{"field":"order.status","op":"eq","value":"paid"},`+
		`{"field":"order.status","op":"changed"},{"field":"order.amount","op":"gt","value":1990}]`)
	c.get(views.DestinationPath(d.ID)+"/activity").wantText("condições", "Status passa a ser pago")

	c.get(editPath(d)).switchLanguage("EN", nil).wantFields(option.FilterValue, "pago 19,90").submit("Save", nil)
	c.get(editPath(d)).submit("Save", url.Values{"description": {"ERP"}}).wantText("Changes saved")
	deliverytest.Equal(t, "after two more saves", r.Reload(d).Filters, saved)
}

func TestAnEventsPageNamesTheConditionOfItsTimeAndCanStillSend(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		receiver, d := r.Receiving(deliverytest.RespondWith(200), "price.*")
		unsubscribed := putOrder(r, `{"status":"new"}`)
		only := func(status string) option.Edit {
			return option.Filters.To(filter.Load(model.Filters(`[{"field":"order.status","op":"eq","value":"` + status + `"}]`)))
		}
		r.Edit(d, option.EventTypes.To([]string{"*"}), only("paid"))
		early := putOrder(r, `{"status":"pending"}`)
		r.Edit(d, only("pending"))
		late := putOrder(r, `{"total":1}`)

		c.get(views.EventPath(unsubscribed)).wantText("não tinha escolhido “Pedido criado”")
		c.get(views.EventPath(late)).wantText("“Status é pendente”: o evento não tem Status.")
		c.get(views.EventPath(early)).wantText("Ficou de fora pela condição “Status é pago”: Status era pendente.").
			submit("Enviar agora", nil)
		deliverytest.Equal(t, "what was sent", receiver.Await(1)[0].EventID(), early)
	})
}

func TestFiltersThatSomeoneElseSavedAreNotOverwrittenUnseen(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://missing.example/")
	older := c.get(editPath(d))
	c.get(editPath(d)).submit("Salvar", rowsTyped("order.status eq paid")).submit("Salvar assim mesmo", nil)
	older.submit("Salvar", url.Values{"description": {"ERP"}}).wantStatus(http.StatusConflict).
		wantText("Pedidos: Status é pago").wantFields(option.FilterValue, "pago", "description", "ERP").submit("Salvar", nil)
	deliverytest.Equal(t, "the filters", r.Reload(d).Filters, `[{"field":"order.status","op":"eq","value":"paid"}]`)
}

func TestEveryPageWordsAnAmountAlike(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	r.Edit(d, option.Filters.To(filter.Load(`[{"field":"price.amount","op":"gt","value":100}]`)))
	for _, amount := range [][2]string{{"19.9", "era 19,9"}, {"50", "era 50"}, {`"caro"`, `era o texto "caro", e não um número`}} {
		body := `{"type":"price.created","data":{"object":{"id":"prc_1","amount":` + amount[0] + `}}}`
		e, _, err := r.Service.Publish(t.Context(), r.Owner, r.Origin(), []byte(body))
		r.Must(err)
		c.get(views.EventPath(e.ID)).wantText("é maior que 100”", amount[1])
		c.get(views.DestinationPath(d.ID)).wantText("Valor é maior que 100.")
	}
}
