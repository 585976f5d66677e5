package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

// faultyProxy stands between the browser and a server, and lets a test step into its requests.
type faultyProxy struct {
	harness.Server
	forward http.Handler
	fault   atomic.Pointer[http.HandlerFunc]
}

func behindProxy(s harness.Server) *faultyProxy {
	target, err := url.Parse(s.URL)
	harness.Must(s.T, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { badGateway(w) }
	p := &faultyProxy{Server: s, forward: forward}
	p.clearFault()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		(*p.fault.Load())(w, r)
	}))
	s.T.Cleanup(server.Close)
	p.URL = server.URL
	return p
}

func (p *faultyProxy) setFault(fault http.HandlerFunc) { p.fault.Store(&fault) }

func (p *faultyProxy) clearFault() { p.setFault(p.forward.ServeHTTP) }

func badGateway(w http.ResponseWriter) {
	http.Error(w, "<h1>502 Bad Gateway</h1>", http.StatusBadGateway)
}

// clickTwice presses a button, and again once the server has acted. The first answer never reaches the browser.
func (p *faultyProxy) clickTwice(b *tab, selector string) {
	b.t.Helper()
	acted := make(chan struct{})
	var posts atomic.Int32
	p.setFault(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/acted":
			<-acted
		case r.Method == http.MethodPost && posts.Add(1) == 1:
			p.forward.ServeHTTP(httptest.NewRecorder(), r)
			close(acted)
			<-r.Context().Done()
		default:
			p.forward.ServeHTTP(w, r)
		}
	})
	defer p.clearFault()
	evaluate[bool](b, `(button => {
		window.leaving = true;
		fetch("/acted").then(() => button.click());
		setTimeout(() => button.click());
		return true;
	})(document.querySelector(%s))`, selector)
	b.waitUntil(`!window.leaving && document.readyState === "complete"`)
	deliverytest.Equal(b.t, "requests from "+selector, posts.Load(), 2)
}

func (b *tab) waitForFocus(selector string) {
	b.t.Helper()
	b.waitUntil(`document.activeElement.matches(%s)`, selector)
}

func TestBrowserDoubleClicksAndReloadsActOnce(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	api := in.Serve().APIClient(in.CreateKey())
	proxy := behindProxy(api.Server)
	b := openBrowser(proxy.Server)
	const submit = "#main form .button.primary"

	b.open(views.SignInPath)
	b.fill("email", harness.OwnerEmail)
	b.fill("password", harness.OwnerPassword)
	proxy.clickTwice(b, submit)
	deliverytest.Equal(t, "where signing in leads", b.path(), views.HomePath)

	b.open(views.DestinationsPath + "/new")
	b.fill("url", deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL)
	b.click("Todos os eventos")
	proxy.clickTwice(b, submit)
	b.waitForText("Destino criado")
	b.waitForFocus("h1")
	deliverytest.Equal(t, "destinations", len(api.Get("/v1/destinations").List("data")), 1)

	b.open(views.KeysPath)
	proxy.clickTwice(b, submit)
	key := evaluate[string](b, `document.getElementById("key").textContent`)
	b.navigateByScript(`window.leaving = true, location.reload()`)
	b.waitUntil(`!window.leaving && document.readyState === "complete"`)
	b.waitForText(key)
	b.click("#menu-button")
	b.follow("EN")
	b.waitForText("API keys", key)
	b.waitForFocus("#menu-button")
	b.open(views.KeysPath)
	deliverytest.Equal(t, "keys, with the test's own", evaluate[int](b, `document.querySelectorAll("tbody tr").length`),
		2)
}

func TestBrowserKeepsTypedTextThroughALanguageSwitchWithoutJavaScript(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	api := in.Serve().APIClient(in.CreateKey())
	b := signedInBrowser(api.Server)
	b.open(views.DestinationsPath + "/new")
	b.fill("url", "https://script.google.com/macros/s/AKfy-1/exec")
	b.waitForText("Google Apps Script")
	b.fill("url", "https://script.google.com/home/exec")
	b.waitUntil(`document.getElementById("apps-script").hidden`)

	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true})
	harness.Must(t, err)
	b.open(views.DestinationsPath + "/new")
	b.fill("description", "ERP da loja")
	b.click("Todos os eventos")
	b.click("#menu-button")
	b.follow("EN")
	b.waitForText("New destination")

	// Enter sends the form, although the language switch has buttons that come before the form's own.
	b.fill("url", deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL+"\r")
	b.waitForText("Destination created", "ERP da loja")
	b.follow("Overview")
	b.waitForText("Sends when: All events")
}

func TestBrowserOutlastsA502AndADroppedNetwork(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	api := in.Serve("--retry-schedule", "1h").APIClient(in.CreateKey())
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNotFound))
	api.Subscribe(receiver.URL, "")
	event := api.Publish(harness.OrderEvent)
	receiver.Await(1)
	delivery := api.AwaitDelivery(event, "pending").Text("id")
	proxy := behindProxy(api.Server)
	b := signedInBrowser(proxy.Server)
	b.open(views.DeliveryPath(delivery))

	// The resend is made, but its answer is lost. The page then refreshes, and still knows the second try for one.
	proxy.setFault(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			proxy.forward.ServeHTTP(w, r)
			return
		}
		proxy.forward.ServeHTTP(httptest.NewRecorder(), r)
		badGateway(w)
	})
	b.click(`[action$="/resend"] button`)
	b.waitForText("a ação não foi confirmada")
	b.waitForText("Reenvio 1", "a ação não foi confirmada")
	proxy.clearFault()
	b.click(`[action$="/resend"] button`)
	b.waitForText("Reenvio iniciado")
	b.waitUntil(`document.getElementById("offline").hidden`)
	deliverytest.Equal(t, "the cycle", api.AwaitDelivery(event, "pending").Text("cycle"), "2")

	b.open(views.DeliveriesPath)
	proxy.setFault(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	b.waitForText("Sem resposta do servidor")
	// A proxy's page can come with any status.
	refused := make(chan struct{})
	noteRefusal := sync.OnceFunc(func() { close(refused) })
	proxy.setFault(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "<h1>Slow down</h1>", http.StatusTooManyRequests)
		if r.URL.Query().Get("type") != "" {
			noteRefusal()
		}
	})
	b.selectOption("filter-type", "product.created")
	<-refused
	b.waitUntil(`document.getElementById(%s)`, delivery)
	proxy.clearFault()
	b.waitForText("Nada com esses filtros")
	b.waitUntil(`document.getElementById("offline").hidden && location.search.includes("product.created")`)
	for _, message := range b.consoleErrors() {
		if !strings.Contains(message, "Failed to load resource") && !strings.Contains(message, "Failed to fetch") {
			t.Errorf("the console says: %s", message)
		}
	}
}

func TestBrowserKeepsTheFocusAndADateThatIsBeingTyped(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	api := in.Serve().APIClient(in.CreateKey())
	destination := api.Subscribe(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL, "").Text("id")
	api.AwaitDelivery(api.Publish(harness.OrderEvent), "succeeded")
	b := signedInBrowser(api.Server)

	b.open(views.DestinationPath(destination))
	b.click("Pausar")
	b.waitForText("Destino pausado")
	b.waitForFocus(`a[href$="/resume"]`)

	// The page refreshes in the middle of the year.
	b.open(views.DeliveriesPath)
	b.click("Filtrar ou exportar")
	evaluate[bool](b, `window.swaps = 0, document.addEventListener("htmx:after:swap", () => swaps++), true`)
	evaluate[bool](b,
		`(field => (field.focus(), window.filters = field.form, true))(document.getElementById("filter-to"))`)
	b.do(chromedp.KeyEvent("101020"))
	evaluate[bool](b, `swaps = 0, true`)
	b.waitUntil(`swaps > 0`)
	b.do(chromedp.KeyEvent("96"))
	b.waitUntil(`location.search.includes("to=2096-10-10") && document.activeElement.value === "2096-10-10"`)
	deliverytest.Equal(t, "the form is still the same", evaluate[bool](b, `window.filters.isConnected`), true)

	// A period that ends before it starts gets its message, and the focus stays where the owner is.
	b.open(views.DestinationPath(destination) + "/recover?from=2096-11-11")
	evaluate[bool](b, `document.getElementById("to").focus(), true`)
	b.do(chromedp.KeyEvent("10102096"))
	b.waitForText("vem antes do início")
	b.waitUntil(`document.activeElement.id === "to" && document.activeElement.value === "2096-10-10"`)

	b.open(views.DestinationPath(destination) + "/edit")
	api.Call(http.StatusOK, http.MethodPatch, "/v1/destinations/"+destination, `{"description":"Nova"}`)
	b.expectHTTPError(http.StatusConflict, func() { b.follow("Salvar") })
	b.waitForFocus("#out-of-date")
}

func TestBrowserUploadsACertificateFileAndKeepsItThroughARefusal(t *testing.T) {
	api := harness.Install(t).ServeWithKey()
	path := "/v1/destinations/" + api.Subscribe("https://127.0.0.1:1/", "").Text("id")
	pair, err := deliverytest.Trusted().IssueClient("loja", time.Now().AddDate(1, 0, 0)).Pair()
	harness.Must(t, err)
	file, err := pkcs12.Modern.Encode(pair.PrivateKey, pair.Leaf, nil, "hush")
	harness.Must(t, err)

	b := signedInBrowser(api.Server)
	b.open(views.DestinationPath(api.Get(path).Text("id")) + "/edit")
	b.click("Autenticação")
	b.do(chromedp.SetUploadFiles(`input[type="file"]`, []string{harness.WriteTempFile(t, file)}))
	saveWith := func(password string) {
		b.click(`[name="client_certificate.password"]`)
		evaluate[bool](b, `document.activeElement.select(), true`)
		b.do(chromedp.KeyEvent(password))
		b.follow("Salvar")
	}
	b.expectHTTPError(http.StatusUnprocessableEntity, func() { saveWith("errada") })
	b.waitForText("senha não abre o arquivo")
	saveWith("hush")
	deliverytest.Equal(t, "it is saved", strings.Contains(fmt.Sprint(api.Get(path)["client_certificate"]), "loja"),
		true)
}
