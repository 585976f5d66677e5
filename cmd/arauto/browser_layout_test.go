package main

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/views"
)

// wantNoOverflow opens every panel and checks that the page does not scroll sideways.
func (b *tab) wantNoOverflow() {
	b.t.Helper()
	excess := evaluate[int](b, `document.querySelectorAll("details").forEach(panel => panel.open = true),
		document.documentElement.scrollWidth - document.documentElement.clientWidth`)
	if excess > 0 {
		b.t.Errorf("%s is %d px too wide, at %q",
			b.path(), excess, evaluate[[]string](b, `[...document.querySelectorAll("body *")]
			.filter(e => e.getBoundingClientRect().right > document.documentElement.clientWidth).slice(0, 6).map(e => e.localName + "." + e.className)`))
	}
}

func TestBrowserEveryPageFitsAPhone(t *testing.T) {
	in := install(t)
	long := strings.Repeat("comprido", 10)
	receiver := deliverytest.NewReceiver(t, http.RedirectHandler("/"+long, http.StatusMovedPermanently).ServeHTTP)
	in.addOwner()
	api := caller{in.serve("--retry-schedule", "1ms"), in.createKey("--name", long)}
	api.subscribe(receiver.URL+"/"+long, "")
	api.awaitDelivery(api.publish(fmt.Sprintf(`{"type":"order.created","data":{"object":{"id":%q}},"request":{"id":%[1]q}}`, long)), "failed")
	b := signedInBrowser(api.running)
	b.do(chromedp.EmulateViewport(360, 740))

	// One page of each kind, found by following links, so that new pages are covered too.
	ids := regexp.MustCompile(`/[a-z]+_\w+`)
	seen := map[string]bool{views.HomePath: true}
	for queue := []string{views.HomePath}; len(queue) > 0; queue = queue[1:] {
		b.open(queue[0])
		b.wantNoOverflow()
		for _, link := range evaluate[[]string](b,
			`[...document.querySelectorAll("a[href^='/settings']:not([download])")].map(a => a.pathname + a.search)`) {
			path, _, _ := strings.Cut(link, "?")
			if kind := ids.ReplaceAllString(path, "/id"); !seen[kind] {
				seen[kind] = true
				queue = append(queue, link)
			}
		}
	}
	if len(seen) < 14 {
		t.Errorf("links lead to only %v", seen)
	}
	b.open(views.KeysPath)
	b.follow("Criar chave")
	b.wantNoOverflow()
	b.follow("Sair")
	b.wantNoOverflow()
}

func TestBrowserHarnessNoticesErrorsAndPolicyViolations(t *testing.T) {
	b := openBrowser(install(t).serve())
	b.open("/login")
	for fault, want := range map[string]string{
		`console.error("logged")`:                           "logged",
		`reportError(new Error("thrown"))`:                  "thrown",
		`document.body.setAttribute("style", "color: red")`: "Content Security Policy",
	} {
		evaluate[bool](b, fault+", true")
		if got := b.complaints(); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s gave %q", fault, got)
		}
	}
}
