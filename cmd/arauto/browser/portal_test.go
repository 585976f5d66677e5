package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// waitUntilInFrame is waitUntil for the page's only frame, which the page's own scripts cannot reach.
func (b *tab) waitUntilInFrame(format string, args ...any) {
	b.t.Helper()
	expression := script(format, args)
	harness.Eventually(b.t, expression+" in the frame", func() bool {
		tree, err := chromedp.Call(b.ctx, cdppage.GetFrameTree, cdp.Empty{})
		if err != nil || len(tree.FrameTree.ChildFrames) == 0 {
			return false
		}
		world, err := chromedp.Call(b.ctx, cdppage.CreateIsolatedWorld,
			cdppage.CreateIsolatedWorldParams{FrameID: tree.FrameTree.ChildFrames[0].Frame.ID})
		if err != nil {
			return false
		}
		answer, err := chromedp.Call(b.ctx, runtime.Evaluate,
			runtime.EvaluateParams{Expression: "Boolean(" + expression + ")", ContextID: world.ExecutionContextID})
		return err == nil && string(answer.Result.Value) == "true"
	})
}

func (b *tab) waitForTextInFrame(text string) {
	b.t.Helper()
	b.waitUntilInFrame(`document.readyState === "complete" && document.body.innerText.includes(%s)`, text)
}

// clickInFrame clicks just after it has answered, as the frame may then be gone.
func (b *tab) clickInFrame(words string) {
	b.t.Helper()
	b.waitUntilInFrame(`(e => e && setTimeout(() => e.click()))([...document.querySelectorAll("a, button")]
		.find(e => e.innerText.trim().endsWith(%s)))`, words)
}

// platformSite plays a platform whose pages embed the portal, or send a customer to it.
func platformSite(t *testing.T, makeLink func(body string) string) *httptest.Server {
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch r.URL.Path {
		case "/embed":
			link := makeLink(`{"actor":"Ana","return_url":"http://` + r.Host + `/settings"}`)
			fmt.Fprintf(w, `<iframe src=%q width="1000" height="700"></iframe>`, link)
		case "/portal":
			body, _ := json.Marshal(map[string]string{"path": r.FormValue("path")})
			http.Redirect(w, r, makeLink(string(body)), http.StatusSeeOther)
		default:
			fmt.Fprint(w, "Configurações da plataforma")
		}
	}))
	t.Cleanup(site.Close)
	return site
}

func TestBrowserThePortalWorksInsideAnotherSiteAndTheConsoleFits(t *testing.T) {
	axe := readAxe(t)
	in := harness.Install(t)
	const token, operator = "only for the test of the portal", "operacao@plataforma.example"
	var platform harness.APIClient
	site := platformSite(t, func(body string) string {
		return platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/shop_1/portal-links",
			body).Text("url")
	})
	// To a browser, localhost and 127.0.0.1 are two sites.
	origin := "http://" + strings.Replace(site.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	logo := filepath.Join(t.TempDir(), "logo.svg")
	harness.Must(t, os.WriteFile(logo,
		[]byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 1"><path d="M0 0h9v1z"/></svg>`), 0o600))
	longName := strings.Repeat("Vitrine ", 11) + "Vitrine"
	platform = in.Serve("--platform-token", token, "--retry-schedule", "1ms,1ms,1h",
		"--frame-ancestors", origin, "--portal-url", origin+"/portal",
		"--brand-name", longName, "--brand-logo", logo, "--brand-color", "ffe600").APIClient(token)
	site.Start()
	platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces",
		fmt.Sprintf(`{"name":%q,"external_id":"shop_1"}`, strings.Repeat("comprido", 12)))
	shop := platform.APIClient(platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/shop_1/keys",
		"").Text("key"))
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNotFound))
	destination := shop.Subscribe(receiver.URL, "").Text("id")
	shop.Publish(harness.OrderEvent)

	b := pageAuditor{openBrowser(platform.Server), axe}
	b.do(chromedp.Navigate(origin + "/embed"))
	b.waitForTextInFrame("Falhando") // The page's own refresh brings this, if it was not there at first.
	b.clickInFrame("Resolver")
	b.waitForTextInFrame("404")
	b.clickInFrame("Pausar")
	b.waitForTextInFrame("Pausado")
	paused := shop.Get("/v1/audit").List("data")[0]
	deliverytest.Equal(t, "who paused", fmt.Sprint(paused["action"], paused["actor"]),
		"destination.pausedmap[name:Ana type:portal]")
	shop.Call(http.StatusOK, http.MethodPost, "/v1/destinations/"+destination+"/resume", "")
	b.expectHTTPError(http.StatusUnauthorized, func() {
		platform.Call(http.StatusOK, http.MethodPost, "/v1/workspaces/shop_1/end-portal-sign-ins", "")
		b.waitForTextInFrame("O seu acesso terminou")
	})
	b.clickInFrame("Entrar pela plataforma")
	b.waitUntil(`location.pathname === %s && document.readyState === "complete"`, views.DestinationPath(destination))

	b.do(chromedp.Navigate(origin + "/embed"))
	b.waitForTextInFrame("Destinos")
	b.waitUntilInFrame(`!document.body.innerText.includes("Voltar para")`)

	b.expectNoConsoleErrors()
	b.do(chromedp.Navigate(site.URL + "/embed"))
	harness.Eventually(t, "an origin that is not listed to be refused", func() bool {
		return strings.Contains(strings.Join(b.consoleErrors(), " "), "frame-ancestors")
	})

	in.AddMember("platform", operator, model.RoleOwner)
	b.do(chromedp.EmulateViewport(320, 740))
	b.open(platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/shop_1/portal-links",
		`{"read_only":true,"return_url":"`+origin+`"}`).Text("url"))
	b.follow("Abrir o painel")
	b.waitForText("Voltar para " + longName)
	b.expectOnFirstScreen("#destinations tbody .state")
	b.audit()
	b.click("#menu-button")
	b.follow("Sair")
	b.audit()
	b.fill("email", operator)
	b.fill("password", harness.OwnerPassword)
	b.follow("Entrar")
	b.waitForText("Console do operador", "404")
	b.audit()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}},
	})
	harness.Must(t, err)
	b.follow("Clientes")
	b.audit()
	b.follow("Entrar")
	b.waitForText("como operador")
	b.audit()
}
