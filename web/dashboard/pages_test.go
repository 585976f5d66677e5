package dashboard_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// crawl returns each page that links lead to from the home page, whatever its query.
func crawl(c *client) []*page { return crawlFrom(c, views.HomePath) }

func crawlFrom(c *client, home string) (pages []*page) {
	seen := map[string]bool{views.HomePath: true}
	for queue := []string{home}; len(queue) > 0; queue = queue[1:] {
		p := c.get(queue[0]).wantStatus(http.StatusOK)
		if !strings.HasPrefix(p.header.Get("Content-Type"), "text/html") {
			continue
		}
		pages = append(pages, p)
		for _, link := range p.all("a") {
			address, _, _ := strings.Cut(link.attr("href"), "#")
			if path, _, _ := strings.Cut(address, "?"); strings.HasPrefix(path, "/") && !seen[path] {
				seen[path] = true
				queue = append(queue, address)
			}
		}
	}
	return pages
}

var unfilledFormat = regexp.MustCompile(`%!\w?\(.*?\)`)

func wantStrictPage(t *testing.T, p *page) {
	t.Helper()
	policy := p.header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") ||
		strings.Contains(policy, "unsafe") {
		t.Errorf("%s has the policy %q", p.path, policy)
	}
	if p.header.Get("Cache-Control") != "no-store" {
		t.Errorf("%s may be cached", p.path)
	}
	if found := unfilledFormat.FindString(p.source); found != "" {
		t.Errorf("%s has a phrase with the wrong arguments: %s", p.path, found)
	}
	for _, e := range p.all() {
		if e.Data == "style" || e.Data == "script" && !e.has("src") {
			t.Errorf("%s has an inline <%s>", p.path, e.Data)
		}
		for _, a := range e.Attr {
			inline := a.Key == "style" || strings.HasPrefix(a.Key, "on") || strings.HasPrefix(a.Key, "hx-on") ||
				strings.HasPrefix(a.Val, "javascript:")
			loads := a.Key == "src" || a.Key == "href" && e.Data != "a"
			if inline || loads && !strings.HasPrefix(a.Val, "/static/") {
				t.Errorf("%s has <%s %s=%q>", p.path, e.Data, a.Key, a.Val)
			}
		}
	}
}

func TestEveryPageIsStrictAndWholeInBothLanguages(t *testing.T) {
	r := newRig(t)
	setup, err := r.Accounts.SetupLink(t.Context(), model.CommandLine())
	r.Must(err)
	for _, path := range []string{setup.Path, views.SignInPath, views.ForgotPath, "/nothing-here"} {
		wantStrictPage(t, newClient(r).get(path))
	}
	c := signedIn(r)
	for _, status := range []int{http.StatusOK, http.StatusNotFound} {
		r.Destination(deliverytest.NewReceiver(t, deliverytest.RespondWith(status)).URL)
	}
	r.Act(r.Service.Pause, r.Destination("https://hooks.example/paused"))
	r.Publish("order.created")
	writeObject(r, model.FromAPI, "product", "pro_1", `{"status":"draft"}`)
	writeObject(r, model.FromCallback, "product", "pro_1", `{"status":"published"}`)
	r.Advance(time.Hour)
	late := r.Destination("https://hooks.example/late")
	_, err = r.Service.Recover(t.Context(), r.Owner, r.Act(r.PrepareSecret, late).ID,
		model.Selection{Missed: true})
	r.Must(err)
	wantStrictPage(t, c.get(views.SearchPath+"?q=pro_1"))
	wantStrictPage(t, c.get(views.KeysPath).submit("Criar chave", nil))

	for button, language := range map[string]model.Language{"PT": model.Portuguese, "EN": model.English} {
		c.get(views.HomePath).submit(button, nil)
		pages := crawl(c)
		if len(pages) < 50 {
			t.Errorf("links lead to only %d pages", len(pages))
		}
		for _, p := range pages {
			wantStrictPage(t, p)
			if lang := p.all("html")[0].attr("lang"); lang != string(language) {
				t.Errorf("%s is in %q, want %q", p.path, lang, language)
			}
		}
	}
}

func TestLanguageChosenBeforeSigningInStaysWithTheOwner(t *testing.T) {
	r := newRig(t)
	addOwner(r)
	c := newClient(r)
	c.get(views.SignInPath).wantText("Senha").submit("EN", nil).wantPath(views.SignInPath).wantText("Password").
		wantAbsent("Senha")
	c.signIn(ownerEmail, "senha errada").wantText("Wrong e-mail or password.")
	c.signIn(ownerEmail, ownerPassword).wantText("Create a destination")
	newClient(r).signIn(ownerEmail, ownerPassword).wantText("Create a destination")

	filtered := views.DeliveriesPath + "?status=failed"
	c.get(filtered).submit("PT", nil).wantPath(filtered).wantText("Entregas")
}

func TestUnknownTimeZoneSavesNoPreference(t *testing.T) {
	c := signedIn(newRig(t))
	c.get(views.WorkspacePath).submit("Salvar", url.Values{"name": {"Outra"}, "time_zone": {"Marte/Olimpo"}}).
		wantStatus(http.StatusUnprocessableEntity).wantErrorAt("time_zone", "não é um fuso horário")
	saved := c.get(views.WorkspacePath).form("Salvar").values()
	if saved.Get("time_zone") != "America/Sao_Paulo" || saved.Get("name") != "Loja Exemplo" {
		t.Errorf("the preferences became %v", saved)
	}
}

func TestKeyIsShownOnceAndStopsWorkingWhenRevoked(t *testing.T) {
	c := signedIn(newRig(t))
	key := c.get(views.KeysPath).submit("Criar chave", url.Values{"name": {"Servidor do ERP"}}).byID("key").text()
	system := c.with("Authorization", "Bearer "+key)
	system.get("/v1/events").wantStatus(http.StatusOK)
	c.get(views.KeysPath).wantText("Servidor do ERP").wantAbsent(key).
		click("Revogar").submit("Revogar", nil).wantText("Chave revogada.").wantAbsent("Servidor do ERP")
	system.get("/v1/events").wantStatus(http.StatusUnauthorized)
}
