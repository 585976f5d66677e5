package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// readAxe returns axe-core, from where .ci/run installs it.
func readAxe(t *testing.T) string {
	cache, err := os.UserCacheDir()
	harness.Must(t, err)
	folder := filepath.Join(cache, "arauto", "axe")
	source, err := os.ReadFile(filepath.Join(folder, "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		deliverytest.SkipOrFailInCI(t, "axe-core is missing: npm install --prefix %s axe-core", folder)
	}
	return string(source)
}

// pageAuditor is a browser that holds each page to the rules of layout and accessibility.
type pageAuditor struct {
	*tab
	axe string
}

func (b pageAuditor) audit() {
	b.t.Helper()
	// A refresh must not change the page under the check, and what is folded away has to be checked too.
	evaluate[bool](b.tab, `document.getElementById("live")?.remove(),
		document.querySelectorAll("details").forEach(panel => panel.open = true), true`)
	b.expectNoOverflow()
	// On a phone this menu covers part of a field. WCAG allows that of a menu that the user opens, and axe does not.
	evaluate[bool](b.tab, `innerWidth > 720 || document.querySelector(".places [open]")?.removeAttribute("open"), true`)
	b.expectAccessible()
}

func (b pageAuditor) expectNoOverflow() {
	b.t.Helper()
	excess := evaluate[int](b.tab, `document.documentElement.scrollWidth - document.documentElement.clientWidth`)
	if excess > 0 {
		b.t.Errorf("%s is %d px too wide, at %q", b.path(), excess, evaluate[[]string](b.tab, `
			[...document.querySelectorAll("body *")]
				.filter(e => e.getBoundingClientRect().right > document.documentElement.clientWidth)
				.slice(0, 6).map(e => e.localName + "." + e.className)`))
	}
}

func (b pageAuditor) violations() []string {
	b.t.Helper()
	if !evaluate[bool](b.tab, `"axe" in window`) {
		evaluate[bool](b.tab, strings.ReplaceAll(b.axe, "%", "%%")+"; true")
	}
	return evaluate[[]string](b.tab, `axe.run({
		runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"],
		resultTypes: ["violations"], preload: false,
	}).then(found => found.violations.map(v => v.id + " at " + v.nodes.slice(0, 3).map(n => n.target).join(", ")))`)
}

func (b pageAuditor) expectAccessible() {
	b.t.Helper()
	for _, violation := range b.violations() {
		b.t.Errorf("%s: %s", b.path(), violation)
	}
}

// auditLinkedPages visits one page of each kind, found by following links, so that new pages are covered too.
func (b pageAuditor) auditLinkedPages() {
	ids := regexp.MustCompile(`/[a-z]+_\w+`)
	seen := map[string]bool{views.HomePath: true}
	for queue := []string{views.HomePath}; len(queue) > 0; queue = queue[1:] {
		b.open(queue[0])
		b.audit()
		for _, link := range evaluate[[]string](b.tab,
			`[...document.querySelectorAll("a[href^='/settings']:not([download])")].map(a => a.pathname + a.search)`) {
			path, _, _ := strings.Cut(link, "?")
			if kind := ids.ReplaceAllString(path, "/id"); !seen[kind] {
				seen[kind] = true
				queue = append(queue, link)
			}
		}
	}
	if len(seen) < 30 {
		b.t.Errorf("links lead to only %d kinds of page: %v", len(seen), seen)
	}
}

// seedShop gives every page something to show, with names and addresses as long as they may be.
func seedShop(api harness.APIClient) {
	longName := strings.Repeat("comprido", 25)
	redirecting := deliverytest.NewReceiver(api.T,
		http.RedirectHandler("/"+longName, http.StatusMovedPermanently).ServeHTTP)
	add := func(address, name string) string {
		return "/v1/destinations/" + api.Call(http.StatusCreated, http.MethodPost, "/v1/destinations",
			fmt.Sprintf(`{"url":%q,"description":%q,"event_types":["*"]}`, address, name)).Text("id")
	}
	api.Call(http.StatusOK, http.MethodDelete, add(redirecting.URL, "Planilha antiga"), "")
	api.Call(http.StatusOK, http.MethodPost, add(redirecting.URL, "Em manutenção")+"/pause", "")
	failing := add(redirecting.URL+"/"+strings.Repeat("x", 1950), longName)
	api.Call(http.StatusOK, http.MethodPost, failing+"/prepare-secret", "")

	object := "/v1/objects/product/pro_" + longName[:100]
	api.Call(http.StatusCreated, http.MethodPut, object, fmt.Sprintf(`{"name":%q,"status":"draft"}`, longName))
	api.Call(http.StatusOK, http.MethodPatch, object, `{"status":"published","price":19.90}`)
	harness.Eventually(api.T, "both events to fail", func() bool {
		return len(api.Get("/v1/deliveries?status=failed").List("data")) == 2
	})
}

// auditConsole visits an operator's pages while every brake is on.
func (b pageAuditor) auditConsole(platform harness.APIClient, workspace string) {
	post := func(status int, path, body string) string {
		return platform.Call(status, http.MethodPost, path, body).Text("id")
	}
	const allTime = `{"since":"2020-01-01T00:00:00Z","until":"2099-01-01T00:00:00Z"}`
	post(http.StatusOK, "/v1/sending/hold", "")
	platform.Call(http.StatusOK, http.MethodPatch, "/v1/workspaces/"+workspace, `{"suspended":true,"event_rate_limit":5}`)
	recovery := views.MassRecoveryPath(post(http.StatusAccepted, "/v1/recoveries", allTime))
	recall := views.RecallPath(post(http.StatusAccepted, "/v1/recalls", allTime))
	customer := views.CustomerPath(workspace)
	for _, path := range []string{
		views.ConsolePath, views.OnCallPath, views.ReleasePath, views.UsagePath, views.CustomersPath,
		customer, customer + "/limit", customer + "/delete", recovery, recall,
		views.RecallsPath + "/new", views.RecallsPath + "/new?count=1&since=2020-01-01T00:00",
	} {
		b.open(path)
		b.audit()
	}
}

// linkInMail waits for a message with a link whose path begins in a given way, and returns that path.
func linkInMail(inbox *smtptest.Server, start string) (path string) {
	for path == "" {
		path = regexp.MustCompile(start + `\S+`).FindString(inbox.Next().Body)
	}
	return path
}

func TestBrowserEveryPageIsAccessibleAndFits(t *testing.T) {
	for _, look := range []struct {
		width            int64
		scheme, language string
	}{{320, "dark", "pt-BR"}, {1280, "light", "en"}} {
		t.Run(fmt.Sprint(look), func(t *testing.T) {
			axe := readAxe(t)
			in := harness.Install(t)
			inbox := smtptest.New(t, "")
			const platformToken = "only for the test of the pages"
			server := in.Serve("--retry-schedule", "1ms", "--platform-token", platformToken,
				"--smtp-url", inbox.URL, "--mail-from", "arauto@loja.example")
			b := pageAuditor{openBrowser(server), axe}
			b.do(chromedp.EmulateViewport(look.width, 740))
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}},
			})
			harness.Must(t, err)
			const submit = `[id="main"] button.primary`

			b.open(server.AwaitStdout(`(http://\S+/setup/\S+)\n`))
			b.follow(`[lang="` + look.language + `"][aria-pressed]`)
			b.audit()
			b.fill("workspace", harness.ShopName)
			b.fill("email", harness.OwnerEmail)
			b.fill("password", harness.OwnerPassword)
			b.follow(submit)
			b.audit()
			b.click("#menu-button")
			b.expectAccessible()

			seedShop(server.APIClient(in.CreateKey()))
			longEmail := strings.Repeat("comprido", 8) + "@" + strings.Repeat("agencia", 8) + ".example"
			in.AddMember(harness.ShopName, longEmail, model.RoleDeveloper)
			in.AddMember(strings.Repeat("Outra ", 16), harness.OwnerEmail, model.RoleSupport)
			b.open(views.TeamPath)
			b.fill("email", "convite@loja.example")
			b.follow(submit)
			b.click(`[popovertarget="workspaces"]`)
			b.expectNoOverflow()
			b.expectAccessible()
			b.auditLinkedPages()
			b.open(linkInMail(inbox, account.InvitationPath))
			b.audit()
			b.open(views.TwoFactorPath)
			b.fill("code", harness.TOTPCode(t, b.totpSecret(), 0))
			b.follow(submit)
			for _, path := range []string{views.AccountPath, views.DisableTwoFactorPath} {
				b.audit()
				b.open(path)
			}
			b.audit()
			b.expectHTTPError(http.StatusForbidden, func() { b.open(views.InWorkspace(views.HomePath, "wsp_0")) })
			b.audit()
			for _, path := range []string{views.SearchPath + "?q=comprido", views.SearchPath + "?q=nada"} {
				b.open(path)
				b.audit()
			}
			b.open(views.KeysPath)
			b.follow(submit)
			b.audit()
			b.expectHTTPError(http.StatusNotFound, func() { b.open(views.EventPath("evt_0")) })
			b.audit()

			b.click("#menu-button")
			b.follow(`[action="/logout"] button`)
			b.audit()
			b.open(views.ForgotPath)
			b.audit()
			b.fill("email", harness.OwnerEmail)
			b.follow(submit)
			b.open(linkInMail(inbox, "/reset-password/"))
			b.audit()
			b.fill("password", harness.OwnerPassword)
			b.follow(submit)
			b.audit()
			platform := server.APIClient(platformToken)
			workspace := platform.Get("/v1/workspaces").List("data")[0].Text("id")
			link := platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/"+workspace+"/portal-links", "")
			b.open(link.Text("url"))
			b.audit()

			const operator = "operacao@plataforma.example"
			in.AddMember("platform", operator, model.RoleOwner)
			b.follow(submit)
			b.click("#menu-button")
			b.follow(`[action="/logout"] button`)
			b.open(views.SignInPath)
			b.fill("email", operator)
			b.fill("password", harness.OwnerPassword)
			b.follow(submit)
			b.auditConsole(platform, workspace)

			evaluate[bool](b.tab, `document.querySelector("main").append(document.createElement("button")), true`)
			if found := b.violations(); len(found) == 0 {
				t.Error("axe did not notice a button with no name")
			}
		})
	}
}
