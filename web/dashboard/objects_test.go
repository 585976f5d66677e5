package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func writeObject(r *deliverytest.Rig, source model.Source, kind, id, state string) (eventID string) {
	r.T.Helper()
	from := delivery.Origin{Source: source, RequestID: "req_1"}
	written, err := r.Service.WriteObject(r.T.Context(), r.Owner, from, delivery.Put,
		model.ObjectKey{Kind: kind, ID: id}, []byte(state))
	r.Must(err)
	return written.EventID
}

// eventTypes returns the types of the workspace's events, newest first.
func eventTypes(r *deliverytest.Rig) (types []string) {
	list, err := r.Store.Events(r.T.Context(), r.Owner.WorkspaceSeq, model.EventFilter{}, model.Page{Limit: 100})
	r.Must(err)
	for _, e := range list.Rows {
		types = append(types, e.Type)
	}
	return types
}

func typedObject(text string) url.Values { return url.Values{"body": {text}} }

func TestEverySampleCanBeCreatedEditedAndDeleted(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver, _ := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	for _, kind := range r.Service.CatalogOf(r.Owner).Kinds {
		created := c.get(views.KindPath(kind.Name)).click("Novo objeto").submit("Criar objeto", nil).
			wantText("O evento foi criado.")
		created.click("Editar").submit("Salvar", nil).wantText("Nada mudou")
		edited := strings.Replace(created.byID("state").text(), "{", `{"nota":19.90,`, 1)
		amount := ""
		if kind.Sample.Get("amount") != nil {
			amount = " · R$ 197,00"
		}
		leftOpen := created.click("Editar")
		created.click("Editar").submit("Salvar", typedObject(edited)).wantPath(created.path).wantText(`"nota": 19.90`).
			click("Excluir").submit("Excluir", nil).wantText("Excluído", "Último estado").wantAbsent("/edit").
			click(kind.Types[1].Title.PT+": nota (vazio) → 19.90"+amount).wantFacts("Origem", "Painel").wantText("req_")
		deliverytest.Equal(t, "events",
			eventTypes(r)[:3], []string{kind.Name + ".deleted", kind.Name + ".updated", kind.Name + ".created"})
		c.get(views.KindPath(kind.Name)).wantText("Nada por aqui ainda")
		// A form left open in another tab must not bring it back.
		leftOpen.submit("Salvar", typedObject(edited)).wantStatus(http.StatusConflict).wantText("foi excluído")
		c.get(created.path).wantText("Excluído")
	}
	r.Drain()
	deliverytest.Equal(t, "events sent", len(receiver.Requests()), 3*len(r.Service.CatalogOf(r.Owner).Kinds))
}

func TestRefusedObjectKeepsItsText(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	writeObject(r, model.FromAPI, "order", "ord_1", `{}`)
	for typed, message := range map[string]string{
		"{\n  \"id\": \"ord_2\",\n  \"name\": </textarea>\n}": "linha 3",
		`{"name":"sem id"}`:               "id",
		`{"id":"ord_1"}`:                  "existe um objeto",
		`{"id":"ord_2","object":"price"}`: `"order"`,
		`[]`:                              "JSON",
	} {
		refused := c.get(views.KindPath("order")).click("Novo objeto").submit("Criar objeto", typedObject(typed)).
			wantErrorAt("body", message)
		deliverytest.Equal(t, "the text", refused.byID("body").text(), typed)
	}
	c.get(views.ObjectPath("order", "ord_1")).click("Editar").submit("Salvar", typedObject(`{"id":"ord_2"}`)).
		wantErrorAt("body", `"ord_1"`)
	deliverytest.Equal(t, "events", eventTypes(r), []string{"order.created"})
}

func TestObjectIDsMayHoldWhatAddressesGiveMeaningTo(t *testing.T) {
	c := signedIn(newRig(t))
	for _, id := range []string{"gid://shop/Order/1", "a/edit", "100%", "a%2Fb", "ação nº 1?x=1#y", "new", "a+b;c"} {
		c.get(views.KindPath("order")).click("Novo objeto").submit("Criar objeto", typedObject(`{"id":"`+id+`"}`)).
			wantStatus(http.StatusOK)
		c.get(views.KindPath("order")).click(id).click("Editar").submit("Salvar", typedObject(`{"status":"paid"}`)).
			wantText(`"id": "`+id+`"`, "paid").click("Pedido pago").
			click("Linha do tempo").click("Excluir").submit("Excluir", nil).wantText("Excluído", id)
	}
}

func TestEventShowsBeforeAfterAndSource(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	created := writeObject(r, model.FromAPI, "asset", "ast_1", `{"status":"processing","name":"Aula","draft":true}`)
	updated := writeObject(r, model.FromCallback, "asset", "ast_1",
		`{"status":"ready","name":"Aula","size":9007199254740993}`)
	c.get(views.EventPath(created)).wantFacts("Origem", "API").wantAbsent("O que mudou")
	p := c.get(views.EventPath(updated)).wantFacts("Origem", "Callback").wantText("req_1")
	changes := map[string][]string{}
	for _, row := range p.byID("changes").cells() {
		changes[row[0]] = row[1:]
	}
	deliverytest.Equal(t, "changes", changes, map[string][]string{
		"Status": {"em processamento", "pronto"},
		"size":   {"null", "9007199254740993"},
		"draft":  {"true", "campo removido"},
	})
	if payload := p.byID("payload").text(); strings.Contains(strings.ToLower(payload), "callback") {
		t.Errorf("the source is in the payload: %s", payload)
	}
}

func portalLink(r *deliverytest.Rig) account.Link {
	link, err := r.Accounts.PortalLink(r.T.Context(), model.Platform(), r.Workspace.ID, account.PortalLinkOptions{})
	r.Must(err)
	return link
}

func TestPortalVisitorReadsObjectsAndMakesOnlyReadKeys(t *testing.T) {
	r := newRig(t)
	writeObject(r, model.FromAPI, "order", "ord_1", `{"status":"paid"}`)
	_, err := r.Accounts.CreateKey(t.Context(), r.Owner, "Da plataforma", model.ScopeFull)
	r.Must(err)
	c := newClient(r)
	c.get(portalLink(r).Path).submit("Abrir o painel", nil).wantPath(views.HomePath)

	path, _, _ := strings.Cut(c.get(views.KindPath("order")).wantText("você só consulta").wantAbsent("Novo objeto").
		click("ord_1").wantText("paid").wantAbsent("/edit", "/delete").path, "?")
	for _, change := range []string{views.ObjectsPath + "/new?kind=order", path + "/edit", path + "/delete"} {
		c.get(change).wantStatus(http.StatusForbidden)
		c.postWithToken(change, typedObject(`{"id":"ord_1"}`)).wantStatus(http.StatusForbidden)
	}
	keys := c.get(views.KeysPath).wantAbsent(`value="full"`, `value="publish"`, "Da plataforma")
	for _, scope := range []string{"full", "publish"} {
		keys.submit("Criar chave", url.Values{"scope": {scope}}).wantStatus(http.StatusForbidden)
	}
	system := c.with("Authorization", "Bearer "+keys.submit("Criar chave", nil).byID("key").text())
	system.get("/v1/objects/order/ord_1").wantStatus(http.StatusOK)
	system.send(http.MethodDelete, "/v1/objects/order/ord_1", nil).wantStatus(http.StatusForbidden)
	deliverytest.Equal(t, "events", eventTypes(r), []string{"order.created"})
	// No link may lead to a refusal.
	for _, p := range crawl(c) {
		wantStrictPage(t, p)
	}
}

func TestPortalLinkSurvivesScannersWorksOnceAndExpires(t *testing.T) {
	r := newRig(t)
	used := portalLink(r).Path
	late := portalLink(r).Path
	scanner := newClient(r)
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodGet} {
		scanner.send(method, used, nil).wantStatus(http.StatusOK).wantAbsent("data-submit-at-once")
	}
	scanner.get(views.HomePath).wantPath(views.SignInPath)
	newClient(r).get(used).submit("Abrir o painel", nil).wantPath(views.HomePath)
	scanner.post(used, nil).wantStatus(http.StatusForbidden).wantText("já foi usado")
	r.Advance(account.PortalLinkTTL)
	scanner.post(late, nil).wantStatus(http.StatusForbidden)
}

func TestAPortalLinkSaysWhomItSignsOutBeforeItDoes(t *testing.T) {
	r := newRig(t)
	owner := signedIn(r).with("Sec-Fetch-Site", "cross-site")
	owner.get(portalLink(r).Path).wantText("conectado como " + ownerEmail).wantAbsent("data-submit-at-once")

	visitor := newClient(r)
	visitor.enterByPortal(r, r.Workspace)
	visitor = visitor.with("Sec-Fetch-Site", "cross-site")
	again := visitor.get(portalLink(r).Path).wantAbsent("conectado como")
	deliverytest.Equal(t, "goes on in the same shop", again.form("Abrir o painel").has("data-submit-at-once"), true)
	r.Workspace, _ = r.NewWorkspace("Outra Loja")
	visitor.get(portalLink(r).Path).wantText("Outra Loja", "conectado como Loja Exemplo").wantAbsent("data-submit-at-once")
}

func TestGuideSpeaksOfThisWorkspaceAndItsCatalog(t *testing.T) {
	r := newRig(t)
	r.Must(r.Service.CatalogOf(r.Owner).Extend([]byte(`{"types":[{"name":"order.refunded","description":"Foi estornado."}]}`)))
	c := signedIn(r)
	c.get(views.GuidePath).click("Crie um destino para ter um segredo").wantText("order.refunded", "Foi estornado")
	d := r.Destination("https://hooks.example/guia")
	guide := c.get(views.GuidePath).wantText(r.Workspace.Name, "até 8 tentativas", "30 min", siteURL+"/v1/objects").
		wantAbsent(r.Secret(d))
	guide.click(d.Name()).wantText(r.Secret(d))
	for _, receiver := range views.Receivers {
		deliverytest.Equal(t, receiver.File, guide.byID(receiver.File).text(), receiver.Source)
	}
	for _, eventType := range r.Service.CatalogOf(r.Owner).Types() {
		from, _ := r.NewWorkspace(eventType.Name) // the examples share one id
		e, _, err := r.Service.Publish(t.Context(), model.Platform().In(from), r.Origin(),
			[]byte(guide.byID("example-"+eventType.Name).text()))
		r.Must(err)
		deliverytest.Equal(t, "the example's type", e.Type, eventType.Name)
	}
}
