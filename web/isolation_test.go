package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

func TestMain(m *testing.M) { storetest.Main(m) }

// newRig runs a test in parallel, on SQLite. deliverytest.Each repeats one on
// PostgreSQL, which is worth its time only for SQL that no test of store or delivery runs.
func newRig(t *testing.T) *deliverytest.Rig {
	t.Parallel()
	return deliverytest.New(t, storetest.MigratedSQLite(t))
}

// private is in every text that the neighbour wrote, and in none of its ids.
const private = "confidencial"

// neighbour is the workspace that the walk must neither see nor change.
type neighbour struct {
	*deliverytest.Rig
	destination model.Destination
	event       model.Event
	delivery    string
	key         model.Key
	object      model.ObjectKey
	recovery    string
	member      model.Member
	invitation  string
}

// parameters fills each route parameter, named with the segment before it.
func (n neighbour) parameters() map[string]string {
	return map[string]string{
		"destinations/:id":      n.destination.ID,
		"deliveries/:id":        n.delivery,
		"events/:id":            n.event.ID,
		"keys/:id":              n.key.ID,
		"keys/:key":             n.key.ID,
		"setup/:token":          "guess",
		"enter/:token":          "guess",
		"static/*":              "app.css",
		"objects/:kind":         n.object.Kind,
		"callbacks/:kind":       n.object.Kind,
		":kind/:id":             n.object.ID,
		"recoveries/:recovery":  n.recovery,
		"workspaces/:id":        n.Workspace.ID,
		"reset-password/:token": "guess",
		"invitation/:token":     "guess",
		"members/:id":           n.member.ID,
		"invitations/:id":       n.invitation,
		"recalls/:id":           "rcl_guess",
		"recoveries/:id":        "mrc_guess",
	}
}

// openRoutes need neither a sign-in nor a key.
var openRoutes = []string{
	"/", "/healthz", "/livez", "/static/*", "/openapi.json", "/login", "/logout", "/language", "/forgot-password",
	"/setup/:token", "/enter/:token", "/reset-password/:token", "/invitation/:token", "/login/code",
}

const (
	platformToken = "a token of the platform"
	// putObject is the one route that takes the neighbour's id, to make an object of the caller's own.
	putObject = "PUT /v1/objects/:kind/:id"
)

// jsonBodies has valid bodies for the routes that would refuse {} before they look for the id.
var jsonBodies = map[string]string{
	"PATCH /v1/destinations/:id":        `{"description":"changed"}`,
	"POST /v1/destinations/:id/test":    `{"type":"order.created"}`,
	"POST /v1/destinations/:id/recover": `{"since":"2030-01-01T00:00:00Z","missed":true}`,
	"PATCH /v1/objects/:kind/:id":       `{"status":"changed"}`,
	"POST /v1/callbacks/:kind/:id":      `{"status":"changed"}`,
	"POST /v1/events/batch":             `{"events":[{"type":"order.created","data":{"object":{"id":"ord_1"}}}]}`,
	"POST /v1/events":                   `{"type":"order.created","data":{"object":{"id":"ord_1"}}}`,
}

// form is valid for every form of the dashboard that acts on an id.
func (n neighbour) form() url.Values {
	return url.Values{
		"url":         {"https://hooks.example/changed"},
		"event_types": {"price.deleted"},
		"type":        {"order.created"},
		"cycle":       {"1"},
		"backlog":     {"skip"}, "scope": {"read"}, "language": {"en"}, "time_zone": {"Asia/Tokyo"},
		"destination": {n.destination.ID}, "delivery": {n.delivery + ":1"}, "event": {n.event.ID},
		"body": {`{"status":"changed"}`},
		"role": {"developer"}, "revoke": {n.key.ID}, "alerts": {n.Workspace.ID},
	}
}

// queries are the ways in which a list can be asked for the neighbour's rows.
func (n neighbour) queries(route string) []string {
	if route == "/v1/deliveries" {
		return []string{"", "?destination_id=" + n.destination.ID, "?event_id=" + n.event.ID}
	}
	if route == "/v1/events" {
		return []string{"", "?object_id=" + n.object.ID, "?request_id=req_vizinho"}
	}
	if strings.HasPrefix(route, "/v1/") {
		return []string{""}
	}
	if route == views.SearchPath {
		return []string{
			"?q=" + n.event.ID, "?q=" + n.delivery, "?q=" + n.destination.ID, "?q=" + n.object.ID, "?q=req_vizinho",
			"?q=vizinh",
		}
	}
	return []string{
		"", "?destination=" + n.destination.ID, "?id=" + n.event.ID, "?id=" + n.object.ID, "?kind=" + n.object.Kind,
		"?id=" + n.delivery,
	}
}

// state is everything of the neighbour's that a route could change.
func (n neighbour) state() []any {
	n.Finish(jobs.SkippedBacklogs(n.Store).Step)
	ctx := n.T.Context()
	seq := n.Workspace.Seq
	page := model.Page{Limit: 100}
	read := func(value any, err error) any {
		n.Must(err)
		return value
	}
	return []any{
		read(n.Store.People.Workspace(ctx, seq)), read(n.Store.AllDestinations(ctx, seq)),
		read(n.Store.People.Keys(ctx, seq)),
		read(n.Store.Events(ctx, seq, model.EventFilter{}, page)),
		read(n.Store.AuditLog(ctx, seq, model.AuditFilter{}, page)),
		read(n.Store.People.Team(ctx, seq, 0)), read(n.Store.People.AlertRecipients(ctx, seq)),
		n.attempts(), n.Deliveries(model.DeliveryFilter{}),
		read(n.Store.ObjectsByID(ctx, seq, n.object.ID)), n.objectState(),
		read(n.Service.Objects(ctx, n.Owner, n.object.Kind, page)),
		read(n.Store.RecentRecoveries(ctx, n.destination, 0)),
	}
}

// objectState and attempts are nil once the object has been erased.
func (n neighbour) objectState() []byte {
	o, _ := n.Store.Object(n.T.Context(), n.Workspace.Seq, n.object)
	return o.State
}

func (n neighbour) attempts() []model.Attempt {
	history, _ := n.Store.History(n.T.Context(), n.Workspace.Seq, n.delivery)
	return history.Attempts
}

func newNeighbour(r *deliverytest.Rig) neighbour {
	ctx := r.T.Context()
	n := neighbour{Rig: r}
	n.destination = r.Destination(deliverytest.NewReceiver(r.T,
		deliverytest.RespondWith(http.StatusNotFound)).URL + "/" + private)
	n.object = model.ObjectKey{Kind: "order", ID: "ord_vizinho"}
	from := r.Origin()
	from.RequestID = "req_vizinho"
	written, err := r.Service.WriteObject(ctx, r.Owner, from, delivery.Put, n.object, []byte(`{"name":"`+private+`"}`))
	r.Must(err)
	n.event, err = r.Store.Event(ctx, r.Workspace.Seq, written.EventID)
	r.Must(err)
	r.Drain()
	// No job advances it, so it stays open to a cancel.
	recovery, err := r.Service.Recover(ctx, r.Owner, n.destination.ID, model.Selection{Retrying: true})
	r.Must(err)
	n.recovery = recovery.ID
	n.delivery = r.History(n.event, n.destination).ID()
	token := r.NewKey(r.Owner, private, model.ScopeFull)
	n.key, err = r.Accounts.KeyByToken(ctx, token)
	r.Must(err)
	n.member = r.AddMember("suporte@"+private+".example", model.RoleSupport)
	_, err = r.Accounts.Invite(ctx, r.Owner,
		account.NewInvitation{Email: "convite@" + private + ".example", Role: model.RoleSupport})
	r.Must(err)
	team, err := r.Accounts.Team(ctx, r.Owner)
	r.Must(err)
	n.invitation = team.Invitations[0].ID
	return n
}

func (n neighbour) fill(route string) string {
	segments := strings.Split(route, "/")
	filled := slices.Clone(segments)
	for i, segment := range segments {
		if strings.ContainsAny(segment, ":*") {
			name := segments[i-1] + "/" + segment
			filled[i] = n.parameters()[name]
			if filled[i] == "" {
				n.T.Fatalf("%s: add %q to the table in parameters", route, name)
			}
		}
	}
	return strings.Join(filled, "/")
}

func (n neighbour) call(
	router http.Handler, route *echo.Route, query string, header http.Header,
) *httptest.ResponseRecorder {
	address := n.fill(route.Path) + query
	body := ""
	switch {
	case strings.HasPrefix(route.Path, "/v1/"):
		body = cmp.Or(jsonBodies[route.Method+" "+route.Path], "{}")
	case route.Method == http.MethodPost:
		form := n.form()
		form.Set(views.FormTokenField, formTokenFor(router, header, address, views.AccountPath+query))
		body = form.Encode()
	}
	request := httptest.NewRequest(route.Method, address, strings.NewReader(body))
	response := httptest.NewRecorder()
	request.Header = header.Clone()
	router.ServeHTTP(response, request)
	// Such a form never reaches its handler, and the walk would pass without having tried that.
	if damagedForm.Match(response.Body.Bytes()) {
		n.T.Errorf("%s %s was sent without a form token", route.Method, address)
	}
	return response
}

var (
	formTokenInPage = regexp.MustCompile(`name="seal" value="([^"]+)"`)
	damagedForm     = regexp.MustCompile(`chegou danificado|arrived damaged`)
)

// formTokenFor opens pages as a browser would until one has a form, and returns the form token of its last.
// An error page will do, as it has the language switch.
func formTokenFor(router http.Handler, header http.Header, addresses ...string) string {
	if header.Get("Cookie") == "" {
		return ""
	}
	for _, address := range addresses {
		request := httptest.NewRequest(http.MethodGet, address, nil)
		request.Header = header.Clone()
		page := httptest.NewRecorder()
		router.ServeHTTP(page, request)
		if found := formTokenInPage.FindAllStringSubmatch(page.Body.String(), -1); found != nil {
			return found[len(found)-1][1]
		}
	}
	return ""
}

// credentials returns a function that gives a new owner's key and a fresh cookie, since the walk signs out on its way.
func credentials(r *deliverytest.Rig, router http.Handler, workspace, email string) func() http.Header {
	owner := r.AddMemberTo(workspace, email, model.RoleOwner)
	key := r.NewKey(owner.Actor(), "", model.ScopeFull)
	// Its first use is a write, which must not be taken for a route's.
	_, err := r.Accounts.KeyByToken(r.T.Context(), key)
	r.Must(err)
	return func() http.Header {
		return http.Header{"Cookie": {enter(router, r.SignInLink(owner))}, "Authorization": {"Bearer " + key}}
	}
}

func newRouter(r *deliverytest.Rig) *echo.Echo {
	router, err := web.New(web.Config{Log: r.Log, PlatformToken: platformToken, Config: dashboard.Config{
		Service:   r.Service,
		Accounts:  r.Accounts,
		Keys:      r.Key.BrowserKeys(),
		PublicURL: &url.URL{Scheme: "http", Host: "arauto.example"},
		Schedule:  r.Schedule,
	}})
	r.Must(err)
	return router
}

// asPlatform gives the platform's token, aimed at a new workspace, and a portal visitor's cookie for it.
func asPlatform(r *deliverytest.Rig, router http.Handler) func() http.Header {
	w, _ := r.NewWorkspace("Cliente da plataforma")
	return func() http.Header {
		link, err := r.Accounts.PortalLink(r.T.Context(), model.Platform(), w.ID, account.PortalLinkOptions{})
		r.Must(err)
		return http.Header{
			"Cookie":               {enter(router, link)},
			"Authorization":        {"Bearer " + platformToken},
			"X-Hubfy-Workspace-Id": {w.ID},
		}
	}
}

func enter(router http.Handler, link account.Link) (cookie string) {
	response := httptest.NewRecorder()
	router.ServeHTTP(response, httptest.NewRequest(http.MethodPost, link.Path, nil))
	cookie, _, _ = strings.Cut(response.Header().Get("Set-Cookie"), ";")
	return cookie
}

func isPlatformRoute(route *echo.Route) bool {
	return regexp.MustCompile(`^/v1/(workspaces|incidents|usage|sending|recalls|recoveries)`).MatchString(route.Path)
}

// wantFor returns the status with which a route must refuse the neighbour's ids, or 0 if it names none.
func wantFor(route *echo.Route, byPlatform bool) int {
	changesObject := strings.HasPrefix(route.Path, views.ObjectsPath) &&
		slices.Contains([]string{"new", "edit", "delete", "erase"}, path.Base(route.Path))
	switch {
	case isPlatformRoute(route), strings.HasPrefix(route.Path, views.ConsolePath):
		return http.StatusForbidden
	case route.Method == http.MethodPost && path.Base(route.Path) == "erase" && (!byPlatform || !changesObject):
		return 0 // It erases the caller's own object of that id, and the neighbour's state shows that it is no other.
	case byPlatform && (changesObject || strings.HasPrefix(route.Path, views.TeamPath)):
		return http.StatusForbidden
	case route.Method == http.MethodPost && route.Path == views.DestinationPath(":id")+"/edit":
		return http.StatusConflict // As for a deleted destination, the form comes back with what was typed.
	case route.Method+" "+route.Path == putObject:
		return http.StatusCreated
	case strings.Contains(route.Path, ":id"), route.Method == http.MethodPost && route.Path == views.DeliveriesPath:
		return http.StatusNotFound
	}
	return 0
}

func (n neighbour) wantHidden(route *echo.Route, query string, responses ...*httptest.ResponseRecorder) {
	hidden := []string{private, n.Secret(n.destination)}
	for _, id := range []string{
		n.destination.ID, n.event.ID, n.delivery, n.key.ID, n.object.ID, n.recovery, n.Workspace.ID,
		n.member.ID, n.invitation,
	} {
		if !strings.Contains(n.fill(route.Path)+query, id) {
			hidden = append(hidden, id)
		}
	}
	for _, response := range responses {
		shown := fmt.Sprint(response.Header(), response.Body)
		for _, text := range hidden {
			if strings.Contains(shown, text) {
				n.T.Errorf("%s %s%s shows %s", route.Method, route.Path, query, text)
			}
		}
	}
}

// wantClosedByName asks for a page in the neighbour's workspace outright. Only one's own account may answer that.
func (n neighbour) wantClosedByName(router *echo.Echo, route *echo.Route, outsider http.Header) {
	query := "?workspace=" + n.Workspace.ID
	response := n.call(router, route, query, outsider)
	isOwnAccount := strings.HasPrefix(route.Path, views.AccountPath) && response.Code < http.StatusInternalServerError
	if response.Code != http.StatusForbidden && !isOwnAccount {
		n.T.Errorf("%s %s%s answers another workspace %d", route.Method, route.Path, query, response.Code)
	}
	n.wantHidden(route, query, response)
}

func (n neighbour) walk(router *echo.Echo, outsider func() http.Header, byPlatform bool) {
	insider := credentials(n.Rig, router, n.Workspace.Name, private+"@loja.example")
	routes := router.Routes()
	// PUT goes last, as from then on the outsider has an object with the neighbour's id.
	slices.SortFunc(routes, func(a, b *echo.Route) int { return strings.Compare(a.Method+a.Path, b.Method+b.Path) })
	for _, route := range routes {
		if byPlatform && isPlatformRoute(route) {
			continue // every workspace is the platform's
		}
		name := route.Method + " " + route.Path
		open := slices.Contains(openRoutes, route.Path)
		want := wantFor(route, byPlatform)
		// Without this, a mistake in the table would pass for isolation.
		if want == http.StatusNotFound && route.Method == http.MethodGet {
			if own := n.call(router, route, "", insider()); own.Code >= http.StatusBadRequest {
				n.T.Errorf("%s answers its own workspace %d", name, own.Code)
			}
		}
		before := n.state()
		if !open && !strings.HasPrefix(route.Path, "/v1/") {
			n.wantClosedByName(router, route, outsider())
		}
		for _, query := range n.queries(route.Path) {
			signedOut := n.call(router, route, query, http.Header{})
			other := n.call(router, route, query, outsider())
			if !open && signedOut.Code != http.StatusUnauthorized && signedOut.Header().
				Get("Location") != views.SignInPath {
				n.T.Errorf("%s%s answers an anonymous client %d", name, query, signedOut.Code)
			}
			rejected := other.Code == http.StatusUnauthorized || !open && other.Header().
				Get("Location") == views.SignInPath
			if want != 0 && other.Code != want || rejected || other.Code >= http.StatusInternalServerError {
				n.T.Errorf("%s%s answers another workspace %d", name, query, other.Code)
			}
			n.wantHidden(route, query, signedOut, other)
		}
		if after := n.state(); !reflect.DeepEqual(before, after) {
			n.T.Fatalf("%s changed\n%+v\ninto\n%+v", name, before, after)
		}
	}
}

func TestNoRouteCrossesWorkspaces(t *testing.T) {
	deliverytest.Each(t, func(_ *testing.T, r *deliverytest.Rig) {
		router := newRouter(r)
		newNeighbour(r).walk(router, credentials(r, router, "Outra Loja", "outra@loja.example"), false)
	})
}

func TestThePlatformAndItsVisitorsStayInTheWorkspaceThatWasNamed(t *testing.T) {
	r := newRig(t)
	router := newRouter(r)
	newNeighbour(r).walk(router, asPlatform(r, router), true)
}
