package web_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/storetest"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

func TestMain(m *testing.M) { storetest.Main(m) }

// private is in every text that the neighbour wrote, and in none of its ids.
const private = "confidencial"

// neighbour is the workspace that the walk must neither see nor change.
type neighbour struct {
	*deliverytest.Rig
	destination store.Destination
	event       store.Event
	delivery    string
	key         store.Key
}

// parameters fills each route parameter, named with the segment before it.
func (n neighbour) parameters() map[string]string {
	return map[string]string{
		"destinations/:id": n.destination.ID,
		"deliveries/:id":   n.delivery,
		"events/:id":       n.event.ID,
		"keys/:id":         n.key.ID,
		"setup/:token":     "guess",
		"enter/:token":     "guess",
		"static/*":         "app.css",
	}
}

// openRoutes need neither a sign-in nor a key.
var openRoutes = []string{"/", "/healthz", "/static/*", "/login", "/logout", "/language", "/setup/:token", "/enter/:token"}

// jsonBodies has valid bodies for the routes that would refuse {} before they look for the id.
var jsonBodies = map[string]string{
	"PATCH /v1/destinations/:id":     `{"description":"changed"}`,
	"POST /v1/destinations/:id/test": `{"type":"order.created"}`,
	"POST /v1/events":                `{"type":"order.created","data":{"object":{"id":"ord_1"}}}`,
}

// form is valid for every form of the dashboard that acts on an id.
func (n neighbour) form() url.Values {
	return url.Values{
		"url": {"https://hooks.example/changed"}, "event_types": {"price.deleted"}, "type": {"order.created"}, "cycle": {"1"},
		"backlog": {"skip"}, "scope": {"read"}, "language": {"en"}, "time_zone": {"Asia/Tokyo"},
		"destination": {n.destination.ID}, "delivery": {n.delivery}, "event": {n.event.ID},
	}
}

// queries are the ways in which a list can be asked for the neighbour's rows.
func (n neighbour) queries(path string) []string {
	if path == "/v1/deliveries" {
		return []string{"", "?destination_id=" + n.destination.ID, "?event_id=" + n.event.ID}
	}
	if strings.HasPrefix(path, "/v1/") {
		return []string{""}
	}
	return []string{"", "?destination=" + n.destination.ID, "?id=" + n.event.ID, "?q=" + n.event.ID, "?q=" + n.delivery}
}

// state is everything of the neighbour's that a route could change.
func (n neighbour) state() []any {
	n.Finish(n.Store.ApplyCutoffs)
	ctx, seq, page := n.T.Context(), n.Workspace.Seq, store.Page{Limit: 100}
	read := func(value any, err error) any {
		n.Must(err)
		return value
	}
	return []any{
		read(n.Store.Workspace(ctx, seq)), read(n.Store.AllDestinations(ctx, seq)), read(n.Store.Keys(ctx, seq)),
		read(n.Store.Events(ctx, seq, store.EventFilter{}, page)), read(n.Store.Activities(ctx, n.destination, page)),
		read(n.Store.History(ctx, seq, n.delivery)), n.Deliveries(store.DeliveryFilter{}),
	}
}

func newNeighbour(r *deliverytest.Rig) neighbour {
	ctx, n := r.T.Context(), neighbour{Rig: r}
	n.destination = r.Destination(deliverytest.NewReceiver(r.T, deliverytest.Answer(http.StatusNotFound)).URL + "/" + private)
	var err error
	n.event, _, err = r.Service.Publish(ctx, r.Origin(), []byte(`{"type":"order.created","data":{"object":{"id":"ord_`+private+`"}}}`))
	r.Must(err)
	n.delivery = r.History(n.event, n.destination).ID()
	token, err := r.Accounts.CreateKey(ctx, r.By, private, store.ScopeFull)
	r.Must(err)
	n.key, err = r.Accounts.KeyByToken(ctx, token)
	r.Must(err)
	return n
}

func (n neighbour) fill(route string) string {
	segments := strings.Split(route, "/")
	filled := slices.Clone(segments)
	for i, segment := range segments {
		if strings.ContainsAny(segment, ":*") {
			name := segments[i-1] + "/" + segment
			if filled[i] = n.parameters()[name]; filled[i] == "" {
				n.T.Fatalf("%s: add %q to the table in parameters", route, name)
			}
		}
	}
	return strings.Join(filled, "/")
}

func (n neighbour) call(router http.Handler, route *echo.Route, query string, header http.Header) *httptest.ResponseRecorder {
	body := n.form().Encode()
	if strings.HasPrefix(route.Path, "/v1/") {
		body = cmp.Or(jsonBodies[route.Method+" "+route.Path], "{}")
	}
	request, answer := httptest.NewRequest(route.Method, n.fill(route.Path)+query, strings.NewReader(body)), httptest.NewRecorder()
	request.Header = header.Clone()
	router.ServeHTTP(answer, request)
	return answer
}

// credentials returns a function that gives a new owner's key and a fresh cookie, since the walk signs out on its way.
func credentials(r *deliverytest.Rig, router http.Handler, workspace, email string) func() http.Header {
	ctx := r.T.Context()
	owner, err := r.Accounts.AddOwner(ctx, account.NewOwner{Workspace: workspace, Email: email, Password: "uma senha comprida"})
	r.Must(err)
	key, err := r.Accounts.CreateKey(ctx, store.Actor{Workspace: owner.WorkspaceSeq, Kind: store.ByOwner}, "", store.ScopeFull)
	r.Must(err)
	return func() http.Header {
		link, err := r.Accounts.OwnerLink(ctx, owner)
		r.Must(err)
		answer := httptest.NewRecorder()
		router.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, link.Path, nil))
		cookie, _, _ := strings.Cut(answer.Header().Get("Set-Cookie"), ";")
		return http.Header{"Cookie": {cookie}, "Authorization": {"Bearer " + key}}
	}
}

func TestNoRouteCrossesWorkspaces(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		router, err := web.New(web.Config{Log: r.Log, Config: dashboard.Config{
			Service: r.Service, Accounts: r.Accounts, Key: r.Key, PublicURL: &url.URL{Scheme: "http", Host: "arauto.example"}, Schedule: r.Sending.Schedule,
		}})
		r.Must(err)
		n := newNeighbour(r)
		insider, outsider := credentials(r, router, r.Workspace.Name, private+"@loja.example"), credentials(r, router, "Outra Loja", "outra@loja.example")
		before, secret := n.state(), r.Secret(n.destination)

		for _, route := range router.Routes() {
			name, open := route.Method+" "+route.Path, slices.Contains(openRoutes, route.Path)
			namesARow := !open && strings.Contains(route.Path, ":id")
			// Without this, a mistake in the table would pass for isolation.
			if namesARow && route.Method == http.MethodGet {
				if own := n.call(router, route, "", insider()); own.Code >= http.StatusBadRequest {
					t.Errorf("%s answers its own workspace %d", name, own.Code)
				}
			}
			for _, query := range n.queries(route.Path) {
				signedOut, other := n.call(router, route, query, http.Header{}), n.call(router, route, query, outsider())
				if !open && signedOut.Code != http.StatusUnauthorized && signedOut.Header().Get("Location") != views.LoginPath {
					t.Errorf("%s%s answers a stranger %d", name, query, signedOut.Code)
				}
				turnedAway := other.Code == http.StatusUnauthorized || !open && other.Header().Get("Location") == views.LoginPath
				if namesARow && other.Code != http.StatusNotFound || turnedAway || other.Code >= http.StatusInternalServerError {
					t.Errorf("%s%s answers another workspace %d", name, query, other.Code)
				}
				shown := fmt.Sprint(signedOut.Header(), signedOut.Body, other.Header(), other.Body)
				hidden := []string{private, secret}
				for _, id := range []string{n.destination.ID, n.event.ID, n.delivery, n.key.ID} {
					if !strings.Contains(n.fill(route.Path)+query, id) {
						hidden = append(hidden, id)
					}
				}
				for _, text := range hidden {
					if strings.Contains(shown, text) {
						t.Errorf("%s%s shows %s", name, query, text)
					}
				}
			}
			if after := n.state(); !reflect.DeepEqual(before, after) {
				t.Fatalf("%s changed\n%+v\ninto\n%+v", name, before, after)
			}
		}
	})
}
