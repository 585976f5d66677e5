package dashboard_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/net/html"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

func TestMain(m *testing.M) { storetest.Main(m) }

const (
	siteURL       = "http://arauto.example"
	ownerEmail    = "dona@loja.example"
	ownerPassword = deliverytest.Password
)

// client is a browser without JavaScript. It calls the real router in-process.
type client struct {
	t       testing.TB
	router  *echo.Echo
	base    string
	cookies map[string]*http.Cookie
	header  http.Header
}

// newRig runs a test in parallel, on SQLite. deliverytest.Each repeats one on
// PostgreSQL, which is worth its time only for SQL that no test of store or delivery runs.
func newRig(t *testing.T) *deliverytest.Rig {
	t.Parallel()
	return deliverytest.New(t, storetest.MigratedSQLite(t))
}

func newClient(r *deliverytest.Rig) *client { return newClientAt(r, siteURL) }

func newClientAt(r *deliverytest.Rig, publicURL string) *client {
	return newMailingClient(r, publicURL, false)
}

func newMailingClient(r *deliverytest.Rig, publicURL string, sendsMail bool) *client {
	return newClientWith(r, publicURL, func(config *dashboard.Config) { config.SendsMail = sendsMail })
}

func newClientWith(r *deliverytest.Rig, publicURL string, adjust func(*dashboard.Config)) *client {
	base, err := url.Parse(publicURL)
	r.Must(err)
	config := dashboard.Config{
		Service:   r.Service,
		Accounts:  r.Accounts,
		Keys:      r.Key.BrowserKeys(),
		PublicURL: base,
		Schedule:  r.Schedule,
		Timeout:   r.Sending.Timeout,
		Alerts: policy.Alerts{
			After:     15 * time.Minute,
			Retention: 30 * 24 * time.Hour,
			Schedule:  r.Schedule,
		},
	}
	adjust(&config)
	router, err := web.New(web.Config{Log: r.Log, Config: config})
	r.Must(err)
	return &client{t: r.T, router: router, base: publicURL, cookies: map[string]*http.Cookie{}, header: http.Header{}}
}

// addOwner gives the rig's workspace an owner, and returns a link that signs her in.
func addOwner(r *deliverytest.Rig) account.Link {
	return r.SignInLink(r.AddMember(ownerEmail, model.RoleOwner))
}

// linkOf returns a link that signs in someone who has an account, in the first of their workspaces.
func linkOf(r *deliverytest.Rig, email string) account.Link {
	person, err := r.Store.People.PersonByEmail(r.T.Context(), email)
	r.Must(err)
	memberships, err := r.Store.People.Memberships(r.T.Context(), person.Seq)
	r.Must(err)
	return r.SignInLink(model.Member{Person: person, WorkspaceSeq: memberships[0].Workspace.Seq})
}

// signedIn returns the client of a new owner of the rig's workspace.
func signedIn(r *deliverytest.Rig) *client {
	r.T.Helper()
	c := newClient(r)
	c.post(addOwner(r).Path, nil).wantStatus(http.StatusOK)
	return c
}

// with returns a client that has copies of the cookies and sends more headers, given in pairs.
func (c *client) with(header ...string) *client {
	other := *c
	other.cookies = maps.Clone(c.cookies)
	other.header = c.header.Clone()
	for pair := range slices.Chunk(header, 2) {
		other.header.Set(pair[0], pair[1])
	}
	return &other
}

// send makes one request, and follows no redirect.
func (c *client) send(method, path string, form url.Values) *page {
	c.t.Helper()
	return c.sendBody(method, path, echo.MIMEApplicationForm, form.Encode())
}

func (c *client) sendBody(method, path, contentType, body string) *page {
	c.t.Helper()
	request := httptest.NewRequest(method, c.base+path, strings.NewReader(body))
	request.Header = c.header.Clone()
	request.Header.Set("Content-Type", contentType)
	for _, cookie := range c.cookies {
		request.AddCookie(cookie)
	}
	response := httptest.NewRecorder()
	c.router.ServeHTTP(response, request)
	for _, line := range response.Header().Values("Set-Cookie") {
		cookie, err := http.ParseSetCookie(line)
		if err != nil {
			c.t.Fatal(err)
		}
		c.cookies[cookie.Name] = cookie
	}
	root, err := html.Parse(strings.NewReader(response.Body.String()))
	if err != nil {
		c.t.Fatal(err)
	}
	return &page{
		element: element{root},
		client:  c,
		path:    path,
		status:  response.Code,
		header:  response.Header(),
		source:  response.Body.String(),
	}
}

func (c *client) follow(p *page) *page {
	c.t.Helper()
	for hops := 0; p.status == http.StatusSeeOther && hops < 5; hops++ {
		p = c.send(http.MethodGet, p.header.Get("Location"), nil)
	}
	return p
}

func (c *client) get(path string) *page { return c.follow(c.send(http.MethodGet, path, nil)) }

func (c *client) post(path string, form url.Values) *page {
	return c.follow(c.send(http.MethodPost, path, form))
}

// postWithToken sends values that no page offers, with the form token that the account's page has for this browser.
func (c *client) postWithToken(path string, form url.Values) *page {
	c.t.Helper()
	values := url.Values{views.FormTokenField: {c.get(views.AccountPath).form("EN").values().Get(views.FormTokenField)}}
	maps.Copy(values, form)
	return c.post(path, values)
}

func (c *client) signIn(email, password string) *page {
	return c.post("/login", url.Values{"email": {email}, "password": {password}})
}
