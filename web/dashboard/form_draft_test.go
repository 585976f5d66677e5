package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

var typedDestination = url.Values{
	"url": {"https://hooks.example/erp"}, "description": {"ERP da loja"}, "event_types": {"order.created"},
	"headers": {"X-Key: sigiloso"},
}

func TestSwitchingLanguageKeepsWhatWasTypedAndSavesNothing(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	english := c.get(newDestinationPath).switchLanguage("EN", typedDestination).
		wantPath(newDestinationPath).wantText("New destination").
		wantFields("description", "ERP da loja", "event_types", "order.created", "headers", "X-Key: sigiloso")
	deliverytest.Equal(t, "the panel with typed text is open", english.byID("advanced").has("open"), true)
	deliverytest.Equal(t, "destinations meanwhile", len(storedDestinations(r)), 0)
	english.submit("Create destination", nil).wantText("Destination created")

	// The form still knows what it showed at first.
	d := storedDestinations(r)[0]
	editing := c.get(editPath(d))
	r.Edit(d, option.Description.To("Nova"))
	editing.switchLanguage("PT", nil).submit("Salvar", nil).wantStatus(http.StatusConflict)

	c.get(views.AccountPath).switchLanguage("EN", nil).wantFields("language", "en")
	c.get(views.AlertsPath).switchLanguage("EN", url.Values{"alert_email": {"a@loja.example"}, "alerts": {}}).
		wantFields("alert_email", "a@loja.example", "alerts", "")
	newClient(r).get(views.SignInPath).switchLanguage("EN", url.Values{"email": {ownerEmail}, "password": {ownerPassword}}).
		wantPath(views.SignInPath).wantText("Sign in").wantFields("email", ownerEmail).wantAbsent(ownerPassword)
}

func TestSwitchingLanguageKeepsANewKeyForMinutes(t *testing.T) {
	r := newRig(t)
	created := signedIn(r).get(views.KeysPath).submit("Criar chave", nil)
	key := created.byID("key").text()
	english := created.switchLanguage("EN", nil).wantText("API keys", key)
	r.Advance(submission.ResponseTTL)
	english.switchLanguage("PT", nil).wantText("Chaves de API").wantAbsent(key)
	deliverytest.Equal(t, "keys", keyCount(r), 1)
}

func TestASignInThatLapsesOnAFormKeepsItsTextAndItsPlace(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		form := c.get(newDestinationPath)
		r.Advance(account.SignInTTL)
		login := form.submit("Criar destino", typedDestination).wantPath(views.SignInPath).wantText("sessão terminou")

		elsewhere := newClient(r)
		elsewhere.signIn(ownerEmail, ownerPassword)
		elsewhere.get(newDestinationPath).wantAbsent("sigiloso")

		back := login.submit("Entrar", url.Values{"email": {ownerEmail}, "password": {ownerPassword}}).
			wantPath(newDestinationPath).wantText("Ainda não foi salvo").wantFields("headers", "X-Key: sigiloso")
		deliverytest.Equal(t, "destinations meanwhile", len(storedDestinations(r)), 0)
		back.submit("Criar destino", nil).wantText("Destino criado")
		c.get(newDestinationPath).wantAbsent("sigiloso")
	})
}

func TestADraftComesBackOnlyInItsWorkspaceAndOnlyForMinutes(t *testing.T) {
	r := newRig(t)
	other, _ := r.NewWorkspace("Outra")
	c := newClient(r)
	c.enterByPortal(r, r.Workspace)
	form := c.get(newDestinationPath).filled("Criar destino", typedDestination)
	r.Advance(13 * time.Hour)
	c.submitForm(form).wantPath(views.SignInPath)
	c.enterByPortal(r, r.Workspace).wantPath(newDestinationPath).wantFields("description", "ERP da loja")

	c.enterByPortal(r, other).wantPath(views.HomePath)
	c.submitForm(form).wantStatus(http.StatusConflict).wantText("agora está em Outra")
	c.get(newDestinationPath).wantAbsent("sigiloso")
	c.enterByPortal(r, r.Workspace)
	c.get(newDestinationPath).wantFields("headers", "X-Key: sigiloso")

	r.Advance(13 * time.Hour)
	c.submitForm(form)
	r.Advance(submission.ResponseTTL)
	c.enterByPortal(r, r.Workspace).wantPath(newDestinationPath).wantAbsent("sigiloso")
}

func TestALargeObjectCanBeEditedAndSurvivesALapsedSignIn(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	// A form takes three bytes for each of these.
	large := `{"note":"` + strings.Repeat("/", 1<<20-100)
	writeObject(r, model.FromAPI, "order", "ord_1", large+`a"}`)
	form := c.get(views.ObjectPath("order", "ord_1") + "/edit")
	r.Advance(account.SignInTTL)
	form.submit("Salvar", typedObject(large+`b"}`)).wantPath(views.SignInPath)
	c.signIn(ownerEmail, ownerPassword).submit("Salvar", nil).wantPath(views.ObjectPath("order", "ord_1"))
	deliverytest.Equal(t, "events", len(eventTypes(r)), 2)
}

func TestAPageThatRefreshesKeepsItsPlaceAndNeverShowsAnotherWorkspace(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	list := views.DeliveriesPath + "?status=failed"
	stale := c.with("HX-Request", "true", "Arauto-Page-Workspace", "wsp_other").get(list)
	deliverytest.Equal(t, "the answer", []string{stale.header.Get("HX-Refresh"), stale.source}, []string{"true", ""})

	r.Advance(account.SignInTTL)
	refreshing := c.with("HX-Request", "true")
	refreshing.get(list).wantStatus(http.StatusUnauthorized)
	c.cookies = refreshing.cookies
	c.signIn(ownerEmail, ownerPassword).wantPath(list)
}

func TestPagesFollowTheBrowserUntilALanguageIsChosen(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		for header, want := range map[string]string{
			"": "Entrar", "en-US,en;q=0.9": "Sign in", "pt-PT,en;q=0.8": "Entrar", "de,en;q=0.5,pt;q=0.2": "Sign in",
			"en;q=0.1,pt-BR": "Entrar", "es": "Entrar", "*": "Entrar", "en;q=0": "Entrar", ";;;": "Entrar",
		} {
			heading := newClient(r).with("Accept-Language", header).get(views.SignInPath).all("h1")[0].text()
			deliverytest.Equal(t, "the page for "+header, heading, want)
		}

		addOwner(r)
		owner := newClient(r).with("Accept-Language", "en")
		home := owner.signIn(ownerEmail, ownerPassword).wantText("Destinations")
		owner.with("Accept-Language", "pt-BR").get(views.HomePath).wantText("Destinos")
		stored, err := r.Store.People.PersonByEmail(t.Context(), ownerEmail)
		r.Must(err)
		deliverytest.Equal(t, "the language of her e-mail", stored.Language, model.English)
		home.submit("PT", nil)
		newClient(r).with("Accept-Language", "en").signIn(ownerEmail, ownerPassword).wantText("Destinos")

		visitor := newClient(r).with("Accept-Language", "en")
		visitor.get(portalLink(r).Path).submit("Open the dashboard", nil).wantText("Destinations").
			submit("PT", nil).wantText("Destinos")
	})
}

func TestAnAddressWithATrailingSlashIsThePage(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	writeObject(r, model.FromAPI, "order", "a/", `{"name":"Com barra"}`)
	for address, want := range map[string]string{
		views.HomePath + "/":                   "Destinos",
		views.DeliveriesPath + "/?status=held": "Entregas",
		views.ObjectPath("order", "a/"):        "Com barra",
		views.ObjectPath("order", "a/") + "/":  "Com barra",
	} {
		deliverytest.Equal(t, address, c.get(address).wantStatus(http.StatusOK).all("h1")[0].text(), want)
	}
	newClient(r).get(views.SignInPath+"/").
		submit("Entrar", url.Values{"email": {ownerEmail}, "password": {ownerPassword}}).wantPath(views.HomePath)
}
