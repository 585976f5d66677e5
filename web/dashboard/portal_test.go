package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

const platformSite = "https://app.example"

func linkFor(r *deliverytest.Rig, visit account.PortalLinkOptions) string {
	link, err := r.Accounts.PortalLink(r.T.Context(), model.Platform(), r.Workspace.ID, visit)
	r.Must(err)
	return link.Path
}

func clientOfPortal(r *deliverytest.Rig, portal dashboard.Portal) *client {
	return newClientWith(r, siteURL, func(config *dashboard.Config) { config.Portal = portal })
}

func (p *page) hrefOf(words string) string {
	return p.first(words, func(e element) bool { return e.has("href") && strings.Contains(e.text(), words) }).attr("href")
}

func TestAPortalLinkSaysWhoComesAndHow(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(http.StatusNotFound))
		r.Deliver()
		destination := views.DestinationPath(d.ID)
		ana := newClient(r)
		landed := ana.post(linkFor(r, account.PortalLinkOptions{
			VisitorName: "<Ana>", Language: "en", LandingPath: destination, ReturnURL: platformSite + "/config?a=1&b=2",
		}), nil).wantPath(destination)
		deliverytest.Equal(t, "the way back", landed.hrefOf("Back to the platform"), platformSite+"/config?a=1&b=2")
		landed.submit("Pause", nil)
		ana.get(destination + "/activity").wantText("<Ana> (through the platform)")

		viewer := newClient(r)
		viewer.post(linkFor(r, account.PortalLinkOptions{VisitorName: "Bia", IsReadOnly: true}), nil).wantText("Somente leitura")
		for _, p := range crawl(viewer) {
			for _, form := range p.all("form") {
				action, _, _ := strings.Cut(form.attr("action"), "?")
				if form.attr("method") == "post" && action != "/logout" && action != views.LanguagePath {
					t.Errorf("%s offers %s", p.path, action)
				}
			}
		}
		viewer.post(views.LanguagePath, url.Values{"language": {"en"}}).wantText("Read-only")
		ana.post(views.LanguagePath, url.Values{"language": {"en"}}).wantText("Destinations")
		newClient(r).enterByPortal(r, r.Workspace).wantText("Destinos")

		unused := linkFor(r, account.PortalLinkOptions{VisitorName: "Bia"})
		ended, err := r.Accounts.EndPortalSignIns(t.Context(), model.Platform(), r.Workspace.ID, "Bia", false)
		r.Must(err)
		deliverytest.Equal(t, "Bia's sign-ins", ended.SignIns, 1)
		viewer.get(destination).wantPath(views.SignInPath)
		viewer.post(unused, nil).wantStatus(http.StatusForbidden)
		ana.get(destination).wantPath(destination)
		owner := signedIn(r)
		_, err = r.Accounts.EndPortalSignIns(t.Context(), model.Platform(), r.Workspace.ID, "", false)
		r.Must(err)
		ana.get(destination).wantPath(views.SignInPath)
		owner.get(views.AuditPath).wantText("Encerrou os acessos pela plataforma")
	})
}

func TestAPortalLinkLeadsNowhereElse(t *testing.T) {
	r := newRig(t)
	for _, path := range []string{
		"//evil.example", "https://evil.example/settings", `/settings\..\x`, "/settings/../console", "/settings/%2e%2e/login",
		"/settingsx", "settings",
	} {
		visit := account.PortalLinkOptions{LandingPath: path}
		_, err := r.Accounts.PortalLink(t.Context(), model.Platform(), r.Workspace.ID, visit)
		deliverytest.ErrorIs(t, path, err, problem.BadPortalPath)
	}
	for _, address := range []string{"javascript:alert(1)", "/back", "https://"} {
		visit := account.PortalLinkOptions{ReturnURL: address}
		_, err := r.Accounts.PortalLink(t.Context(), model.Platform(), r.Workspace.ID, visit)
		deliverytest.ErrorIs(t, address, err, problem.BadReturnURL)
	}
}

func TestAPortalCustomerIsNeverLeftAtThePasswordPage(t *testing.T) {
	r := newRig(t)
	_, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	destination := views.DestinationPath(d.ID)
	inAlert := views.InWorkspace(destination, r.Workspace.ID)
	newClient(r).get(inAlert).wantAbsent("plataforma")

	c := clientOfPortal(r, dashboard.Portal{IsInUse: true})
	c.get(inAlert).wantPath(views.SignInPath).wantText("você não tem senha aqui")
	c.post(linkFor(r, account.PortalLinkOptions{}), nil).wantPath(inAlert)

	c = clientOfPortal(r, dashboard.Portal{URL: &url.URL{Scheme: "https", Host: "app.example", Path: "/webhooks"}})
	through := func(path string) string {
		return platformSite + "/webhooks?" + url.Values{"workspace": {r.Workspace.ID}, "path": {path}}.Encode()
	}
	wantButton := func(p *page, path string) {
		t.Helper()
		deliverytest.Equal(t, "the button", p.hrefOf("Entrar pela plataforma"), through(path))
	}
	wantButton(c.get(inAlert), destination)
	c.post(linkFor(r, account.PortalLinkOptions{}), nil)
	form := c.get(editPath(d)).filled("Salvar", url.Values{"description": {"Digitado"}})
	r.Advance(12 * time.Hour)
	lapsed := c.send(http.MethodGet, views.DeliveriesPath+"?status=failed", nil)
	deliverytest.Equal(t, "where a page leads", lapsed.header.Get("Location"), through(views.DeliveriesPath+"?status=failed"))
	wantButton(c.submitForm(form), editPath(d))
	c.post(linkFor(r, account.PortalLinkOptions{LandingPath: editPath(d)}), nil).wantFields("description", "Digitado")
}

func (p *page) wantFramers(want string) *page {
	p.client.t.Helper()
	_, framers, _ := strings.Cut(p.header.Get("Content-Security-Policy"), "frame-ancestors ")
	deliverytest.Equal(p.client.t, "who may frame "+p.path, framers, want)
	return p
}

func TestOnlyThePortalIsFramedAndItHasACookieOfItsOwn(t *testing.T) {
	r := newRig(t)
	const nobody = "'none'"
	newClient(r).with("Sec-Fetch-Dest", "iframe").post(linkFor(r, account.PortalLinkOptions{}), nil).wantFramers(nobody)

	// The platform is on the same site here, so the browser sends both cookies everywhere.
	tab := clientOfPortal(r, dashboard.Portal{FrameAncestors: []string{platformSite}}).with("Sec-Fetch-Dest", "document")
	frame := tab.with("Sec-Fetch-Dest", "iframe")
	frame.cookies = tab.cookies
	r.AddMemberTo("Outra", ownerEmail, model.RoleOwner)
	tab.get(views.SignInPath).wantFramers(nobody)
	tab.signIn(ownerEmail, ownerPassword).wantText("Outra").wantFramers(nobody)
	frame.get(views.HomePath).wantFramers(platformSite).wantText("O seu acesso terminou").wantAbsent("Outra", "Senha")
	frame.get(views.ForgotPath).wantFramers(nobody)
	frame.get(linkOf(r, ownerEmail).Path).wantFramers(nobody)
	frame.get(linkFor(r, account.PortalLinkOptions{})).wantFramers(platformSite).submit("Abrir o painel", nil).
		wantText("Loja Exemplo").wantFramers(platformSite)
	tab.get(views.HomePath).wantText("Outra").wantFramers(nobody)
	tab.with("Sec-Fetch-Dest", "empty", "Arauto-Framed", "1").get(views.HomePath).wantText("Loja Exemplo")

	usual, ofFrame := tab.cookies["arauto"], tab.cookies["arauto_portal"]
	deliverytest.Equal(t, "the cookies' attributes",
		[]any{
			usual.SameSite, usual.Partitioned, ofFrame.SameSite, ofFrame.Partitioned, ofFrame.Secure, ofFrame.HttpOnly,
		},
		[]any{http.SameSiteLaxMode, false, http.SameSiteNoneMode, true, true, true})
	frame.signIn(ownerEmail, ownerPassword)
	frame.get(views.HomePath).wantAbsent("Outra")
}

func TestPagesWearTheBrand(t *testing.T) {
	r := newRig(t)
	logo, err := brand.NewLogo("logo.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`))
	r.Must(err)
	look := brand.Brand{Name: "Vitrine & 100%", Logo: logo, Color: &brand.Color{0, 0, 128}}
	c := newClientWith(r, siteURL, func(config *dashboard.Config) { config.Brand = look })
	r.Receiving(deliverytest.RespondWith(http.StatusTeapot))
	r.Deliver()
	c.post(addOwner(r).Path, nil).wantText("Vitrine & 100%")
	for _, p := range crawl(c) {
		if said := strings.ReplaceAll(p.text(), "Arauto/1", ""); strings.Contains(said, "Arauto") || strings.Contains(said, "%!") {
			t.Errorf("%s says: %s", p.path, said)
		}
	}
	deliverytest.Equal(t, "the logo's policy", strings.HasSuffix(c.get(logo.URL).header.Get("Content-Security-Policy"), "sandbox"), true)
	c.get(look.Stylesheet().URL).wantText("--accent: light-dark(#000080, ")
}

func TestAPortalTabNeverActsInTheShopOfALaterTab(t *testing.T) {
	r := newRig(t)
	other, inOther := r.NewWorkspace("Outra Loja")
	browser := newClient(r)
	first := browser.enterByPortal(r, r.Workspace)
	form := first.click("Novo destino")
	browser.enterByPortal(r, other)

	first.click("Novo destino").wantStatus(http.StatusForbidden).wantText("encerrou a visita desta aba")
	form.submit("Criar destino", url.Values{"url": {"https://missing.example/"}, "event_types": {"*"}}).
		wantText("encerrou a visita desta aba")
	for _, actor := range []model.Actor{r.Owner, inOther} {
		made, err := r.Service.AllDestinations(t.Context(), actor)
		r.Must(err)
		deliverytest.Equal(t, "destinations", len(made), 0)
	}
}

func TestAPortalVisitorsLanguageIsTheirsAlone(t *testing.T) {
	r := newRig(t)
	ana := newClient(r)
	ana.enterByPortal(r, r.Workspace)
	ana.post(views.LanguagePath, url.Values{"language": {"en"}}).wantText("Destinations")
	ana.get(views.WorkspacePath).submit("Save", url.Values{"alert_email": {"ti@loja.example"}}).wantText("Time zone")
	newClient(r).enterByPortal(r, r.Workspace).wantText("Destinos")
}
