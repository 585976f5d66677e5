package dashboard_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/chat"
)

func TestAPastedChatAddressGetsItsFormatAndIsThenHidden(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	for address, want := range map[string]model.Format{
		" https://hooks.slack.com/services/T1/B2/hush ":        "slack",
		"https://discord.com/api/webhooks/12/hush":             "discord",
		"https://discordapp.com/api/v10/webhooks/1/hush/slack": "slack",
	} {
		created := c.get(views.DestinationsPath+"/new").submit("Criar destino", url.Values{"url": {address}, "event_types": {"*"}}).
			wantText("ver a mensagem no canal").wantAbsent("hush")
		path := strings.TrimSuffix(created.path, "/test")
		c.get(path+"/edit").wantAbsent("hush").submit("Salvar", nil)
		path += "/edit?" + views.AllOptionsParameter + "=1"
		c.get(path).wantFields("format", string(want), "rate_limit", "1")
		c.get(path).submit("Salvar", url.Values{"url": {"https://erp.example/********"}}).
			wantErrorAt("url", "cole o endereço inteiro")
		c.get(path).wantText("troque também o formato").
			submit("Salvar", url.Values{"format": {"event"}, "url": {"https://erp.example/hooks"}})
		c.get(path).wantFields("format", "event", "rate_limit", "")
	}
	c.get(views.AuditPath).wantText("Mensagem no Discord").wantAbsent("hush")

	declined := url.Values{"url": {"https://hooks.slack.com/services/T1/B2/x"}, "event_types": {"*"}, option.SuggestedFormat: nil}
	created := c.get(views.DestinationsPath+"/new").submit("Criar destino", declined)
	edit := strings.TrimSuffix(created.path, "/secret") + "/edit"
	c.get(edit).submit("Salvar", nil)
	c.get(edit).wantFields("format", "event", "url", "https://hooks.slack.com/services/T1/B2/********")
}

func TestAChatsAttemptShowsItsMessageAndItsOwnDiagnosis(t *testing.T) {
	r := newRig(t)
	r.Sending.Renderer.Compose = chat.Site{PublicURL: siteURL, Catalog: event.BuiltIn().Live()}.Compose
	r.Restart()
	c := signedIn(r)
	receiver, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no_service", http.StatusNotFound) })
	r.Edit(d, option.URL.To(receiver.URL+"/services/T1/B2/hush-token"), option.Format.To("slack"))
	path := views.DeliveryPath(r.History(r.Deliver(), d).ID())
	c.get(path).wantText("Corpo enviado", `"text":"Pedido criado`, "O webhook do canal foi removido").wantAbsent("hush")
	c.get(path+"/curl").wantText("Pedido criado", "Troque os asteriscos").wantAbsent("hush")
}

func TestAnAddressThatTurnsOutToBeAChatsIsHiddenFromThenOn(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusBadRequest)).URL + "/hooks/hush7k2m9x4q1w8e5r3t6y0uzp")
	path := views.DeliveryPath(r.History(r.Deliver(), d).ID())
	inAudit := strings.Count(c.get(views.AuditPath).source, "hush")
	r.Edit(d, option.Format.To("slack"))
	c.get(path).wantAbsent("hush")
	deliverytest.Equal(t, "the token in the audit log", strings.Count(c.get(views.AuditPath).source, "hush"), inAudit)
}

func TestOAuth2IsSetInTheFormAndDoesNotFollowAMoveUnasked(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	tokens := deliverytest.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
	})
	receiver, d := r.Receiving(deliverytest.RespondWith(401))
	typed := url.Values{"oauth2.token_url": {`"` + tokens.URL + `"`}, "oauth2.client_id": {"loja"}}
	c.get(editPath(d)).submit("Salvar", typed).wantErrorAt("oauth2.client_secret", "Preencha").
		submit("Salvar", url.Values{"oauth2.client_secret": {"hush-client"}})
	c.get(editPath(d)).wantAbsent("hush").wantFields("oauth2.client_secret", endpoint.Mask)
	c.get(views.DeliveryPath(r.History(r.Deliver(), d).ID())).wantText("recusou as credenciais", "invalid_client", "Editar o OAuth2")
	tokens.Handle(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"access_token":"hush-token"}`) })
	r.Advance(time.Second)
	c.get(views.DeliveryPath(r.History(r.Deliver(), d).ID())).wantText("o servidor não o aceitou (401)").wantAbsent("hush")

	c.get(editPath(d)).submit("Salvar", url.Values{"url": {receiver.URLFor("hooks.example")}}).wantText("Authorization (OAuth2)").
		submit("Confirmar e salvar", url.Values{views.MoveHeadersField: {string(delivery.DropHeaders)}}).wantPath(views.DestinationPath(d.ID))
	deliverytest.Equal(t, "OAuth2 at the new host", r.Credentials(r.Reload(d)).OAuth2, nil)
}

func TestThePagesWarnBeforeACertificateExpires(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://missing.example/")
	issued := deliverytest.Trusted().IssueClient("Loja Ltda", r.Clock.Now().Add(31*24*time.Hour))
	const certificate, key = "client_certificate.certificate", "client_certificate.key"
	c.get(editPath(d)).submit("Salvar", url.Values{certificate: {issued.Certificate}, key: {deliverytest.Trusted().IssueClient("", time.Now()).Key}}).
		wantErrorAt(key, "não é a deste certificado").submit("Salvar", url.Values{key: {issued.Key}}).wantAbsent("vence em")
	c.get(editPath(d)).wantText("Loja Ltda, válido até 05/04/2030").wantFields(key, endpoint.Mask)
	c.get(views.AuditPath).wantText("Loja Ltda, válido até").wantAbsent("BEGIN")

	r.Advance(2 * 24 * time.Hour)
	c.get(views.DestinationPath(d.ID)).wantText("O certificado de cliente vence em 05/04/2030.", "Editar o certificado")
	c.get(views.HomePath).wantText("vence em 05/04/2030")
	c.get(editPath(d)).submit("Salvar", url.Values{certificate: {""}}).wantAbsent("vence em")
}

func TestATestTakesTheOwnersValuesAndShowsItsOutcomeOnItsOwnPage(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver, d := r.Receiving(deliverytest.RespondWith(404))
	form := c.get(views.DestinationPath(d.ID) + "/test")
	typed := url.Values{
		"type": {"order.updated"}, "value.order.amount": {"19,90"}, "value.order.status": {"refunded"},
		"value.price.amount": {"of another kind"}, "object": {`{"buyer": {"vip": true}}`},
	}
	form.submit("Enviar teste", url.Values{"type": {"order.updated"}, "value.order.amount": {"muito"}, "object": {"{"}}).
		wantErrorAt("value.order.amount", "guarda números").wantErrorAt("object", "linha 1")
	sent := form.submit("Enviar teste", typed)
	r.Drain()
	for _, want := range []string{`"amount":1990`, `"status":"refunded"`, `"buyer":{"vip":true}`, `"test":true`} {
		if body := string(receiver.Await(1)[0].Body); !strings.Contains(body, want) {
			t.Errorf("%s lacks %s", body, want)
		}
	}
	receiver.Handle(deliverytest.RespondWith(200))
	again := c.get(sent.path).wantText("404", "Editar o endereço").wantFields("value.order.amount", "19,90").submit("Enviar outro teste", nil)
	r.Drain()
	c.get(again.path).wantText("200").wantAbsent("Editar o endereço")
	first, _ := event.Decode(receiver.Await(2)[0].Body)
	second, _ := event.Decode(receiver.Await(2)[1].Body)
	deliverytest.Equal(t, "the second test has the same values", second.SameContent(first), true)
}

func TestACertificateFileIsUploadedOnceEvenIfItsPasswordWasWrong(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://missing.example/")
	issued := deliverytest.Trusted().IssueClient("loja", r.Clock.Now().AddDate(1, 0, 0))
	pair, err := issued.Pair()
	r.Must(err)
	file, err := pkcs12.Modern.Encode(pair.PrivateKey, pair.Leaf, nil, "hush")
	r.Must(err)

	const password = "client_certificate.password"
	c.get(editPath(d)).submit("Salvar", url.Values{password: {"hush"}}).wantErrorAt("client_certificate.pkcs12", "Preencha")
	c.upload(r, c.get(editPath(d)).filled("Salvar", url.Values{password: {"errada"}}), "client_certificate.pkcs12", file).
		wantErrorAt(password, "senha não abre o arquivo").
		submit("Salvar", url.Values{password: {"hush"}}).wantPath(views.DestinationPath(d.ID))
	deliverytest.Equal(t, "the saved certificate", r.Credentials(r.Reload(d)).ClientCertificate.Certificate, issued.Certificate)
	c.get(editPath(d)).wantAbsent("hush", "PRIVATE KEY-----\nM")
	c.get(views.AuditPath).wantAbsent("hush")
}

func TestAChatsPageSaysWhyItStoppedAndAForumWhatItNeeds(t *testing.T) {
	r := newRig(t)
	r.Sending.Renderer.Compose = chat.Site{PublicURL: siteURL, Catalog: event.BuiltIn().Live()}.Compose
	r.Restart()
	c := signedIn(r)
	refusal := func(status, code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, fmt.Sprintf(`{"code": %d}`, code), status) }
	}
	receiver, d := r.Receiving(refusal(http.StatusBadRequest, 220001))
	r.Edit(d, option.URL.To(receiver.URL+"/api/webhooks/1/hush-token"), option.Format.To("discord"))
	c.get(views.DeliveryPath(r.History(r.Deliver(), d).ID())).wantText("fórum do Discord", "thread_id")

	receiver.Handle(refusal(http.StatusNotFound, 10015))
	r.Advance(time.Minute)
	c.get(views.DestinationPath(d.ID)).wantText("O webhook do canal foi removido", "O Arauto pausou este destino")
}

func TestAnAnswerThatIsNotHTTPIsCalledThat(t *testing.T) {
	r := newRig(t)
	_, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		r.Must(err)
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nthis is no header\r\n\r\n")
		r.Must(conn.Close())
	})
	signedIn(r).get(views.DeliveryPath(r.History(r.Deliver(), d).ID())).wantText("não é HTTP válido", "linha malformada")
}
