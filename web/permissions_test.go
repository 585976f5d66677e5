package web_test

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// whoMay says who gets through each route, with "~" for the dashboard's home. It is
// spelled out, and takes nothing from the product's own table, so that a mistake
// there shows. The command line has no routes; the tests of package access cover it.
// A viewer is a read-only portal visitor. An operator has the role support, and has not entered the workspace. The
// operators "on-call" and "chief" have the roles developer and owner, and are tried in the console only.
var whoMay = map[string][]string{
	"anonymous owner developer support removed operator portal viewer read publish manage full platform": {
		"GET /", "GET /healthz", "GET /livez", "GET /static/*", "GET /openapi.json", "POST /logout", "POST /language",
		"GET /login", "POST /login", "GET /forgot-password", "POST /forgot-password",
		"GET /login/code", "POST /login/code",
	},
	// It is the link that counts here, and the walk has none that is valid.
	"": {
		"GET /setup/:token", "POST /setup/:token", "GET /enter/:token", "POST /enter/:token",
		"GET /reset-password/:token", "POST /reset-password/:token",
		"GET /invitation/:token", "POST /invitation/:token",
	},
	"read publish manage full platform": {
		"GET /v1/events", "GET /v1/events/:id", "GET /v1/event-types", "GET /v1/feed",
		"GET /v1/objects/:kind", "GET /v1/objects/:kind/:id", "GET /v1/egress-addresses",
	},
	"publish manage full platform": {
		"POST /v1/events", "POST /v1/events/batch", "POST /v1/callbacks/:kind/:id",
		"PUT /v1/objects/:kind/:id", "PATCH /v1/objects/:kind/:id", "DELETE /v1/objects/:kind/:id",
	},
	"manage full platform": {
		"POST /v1/destinations", "GET /v1/destinations",
		"GET /v1/destinations/:id", "PATCH /v1/destinations/:id", "DELETE /v1/destinations/:id",
		"POST /v1/destinations/:id/pause", "POST /v1/destinations/:id/resume", "POST /v1/destinations/:id/test",
		"POST /v1/destinations/:id/preview",
		"POST /v1/destinations/:id/rotate-secret", "POST /v1/destinations/:id/prepare-secret",
		"POST /v1/destinations/:id/activate-secret", "POST /v1/destinations/:id/discard-secret",
		"POST /v1/destinations/:id/recover", "GET /v1/destinations/:id/recoveries/:recovery",
		"POST /v1/destinations/:id/recoveries/:recovery/cancel", "GET /v1/destinations/:id/recoveries",
		"GET /v1/destinations/:id/backlog",
		"GET /v1/deliveries", "GET /v1/deliveries/:id", "POST /v1/deliveries/:id/resend",
		"POST /v1/deliveries/:id/skip",
	},
	"full platform": {"GET /v1/audit", "POST /v1/objects/:kind/:id/erase"},
	"platform": {
		"POST /v1/workspaces", "GET /v1/workspaces", "GET /v1/incidents",
		"GET /v1/workspaces/:id", "PATCH /v1/workspaces/:id", "DELETE /v1/workspaces/:id",
		"POST /v1/workspaces/:id/keys", "GET /v1/workspaces/:id/keys", "DELETE /v1/workspaces/:id/keys/:key",
		"POST /v1/workspaces/:id/portal-links", "POST /v1/workspaces/:id/end-portal-sign-ins",
		"GET /v1/usage", "GET /v1/sending", "POST /v1/sending/hold", "POST /v1/sending/release",
		"POST /v1/recalls", "GET /v1/recalls", "GET /v1/recalls/:id", "GET /v1/recalls/:id/deliveries",
		"POST /v1/recalls/:id/undo",
		"POST /v1/recoveries", "GET /v1/recoveries", "GET /v1/recoveries/:id", "POST /v1/recoveries/:id/cancel",
	},
	"operator on-call chief": {
		"GET /console", "GET /console/workspaces", "GET /console/workspaces/:id", "POST /console/workspaces/:id/enter",
		"GET /console/usage", "GET /console/on-call", "GET /console/recalls/:id", "GET /console/recoveries/:id",
	},
	"on-call chief": {
		"GET /console/sending/hold", "POST /console/sending/hold",
		"GET /console/sending/release", "POST /console/sending/release",
		"GET /console/workspaces/:id/suspend", "POST /console/workspaces/:id/suspend",
		"GET /console/workspaces/:id/end-suspension", "POST /console/workspaces/:id/end-suspension",
		"GET /console/workspaces/:id/limit", "POST /console/workspaces/:id/limit",
		"GET /console/recalls/new", "POST /console/recalls/new",
		"GET /console/recalls/:id/undo", "POST /console/recalls/:id/undo",
		"GET /console/recoveries/new", "POST /console/recoveries/new",
		"GET /console/recoveries/:id/cancel", "POST /console/recoveries/:id/cancel",
	},
	"chief": {"GET /console/workspaces/:id/delete", "POST /console/workspaces/:id/delete"},
	"owner developer support removed operator portal": {
		"GET /settings/account", "POST /settings/account", "GET /settings/account/password",
		"GET /settings/account/alerts", "POST /settings/account/alerts",
	},
	"owner developer support removed operator": {
		"POST /settings/account/password", "POST /settings/account/end-other-sign-ins",
		"GET /settings/account/two-factor", "POST /settings/account/two-factor",
		"GET /settings/account/two-factor/disable", "POST /settings/account/two-factor/disable",
		"GET /settings/account/two-factor/recovery-codes", "POST /settings/account/two-factor/recovery-codes",
		"GET /settings/account/leave", "POST /settings/account/leave",
		"GET /settings/account/delete", "POST /settings/account/delete",
	},
	"owner developer support portal viewer": {
		"GET /settings", "GET ~", "GET ~/guide", "GET ~/search",
		"GET ~/destinations", "GET ~/destinations/:id", "GET ~/destinations/:id/activity",
		"GET ~/deliveries", "GET ~/deliveries/:id", "GET ~/events", "GET ~/events/:id",
		"GET ~/objects", "GET ~/objects/:kind/:id",
	},
	"owner developer support portal": {
		"GET ~/destinations/:id/recover", "POST ~/destinations/:id/recover",
		"POST ~/destinations/:id/recoveries/:recovery/cancel", "POST ~/destinations/:id/resend-challenged",
		"POST ~/deliveries", "GET ~/deliveries/resend-matching", "POST ~/deliveries/resend-matching",
		"GET ~/deliveries/:id/resend", "POST ~/deliveries/:id/resend", "POST ~/deliveries/:id/skip",
		"GET ~/events/:id/send", "POST ~/events/:id/send",
	},
	"owner developer portal": {
		"GET ~/destinations/new", "POST ~/destinations/new",
		"GET ~/destinations/:id/edit", "POST ~/destinations/:id/edit",
		"GET ~/destinations/:id/test", "POST ~/destinations/:id/test",
		"POST ~/destinations/:id/pause", "GET ~/destinations/:id/resume", "POST ~/destinations/:id/resume",
		"GET ~/destinations/:id/delete", "POST ~/destinations/:id/delete",
		"GET ~/destinations/:id/secret", "GET ~/destinations/:id/rotate", "POST ~/destinations/:id/rotate",
		"GET ~/destinations/:id/prepare-secret", "POST ~/destinations/:id/prepare-secret",
		"POST ~/destinations/:id/discard-secret",
		"GET ~/destinations/:id/activate-secret", "POST ~/destinations/:id/activate-secret",
		"GET ~/deliveries/export.csv", "GET ~/deliveries/:id/curl",
		"GET ~/keys", "POST ~/keys", "GET ~/keys/:id/revoke", "POST ~/keys/:id/revoke",
	},
	"owner developer": {
		"GET ~/objects/new", "POST ~/objects/new",
		"GET ~/objects/:kind/:id/edit", "POST ~/objects/:kind/:id/edit",
		"GET ~/objects/:kind/:id/delete", "POST ~/objects/:kind/:id/delete",
	},
	"owner portal": {"GET /settings/workspace", "POST /settings/workspace"},
	"owner": {
		"GET /settings/audit", "GET /settings/team", "POST /settings/team", "POST /settings/team/two-factor",
		"POST /settings/team/invitations/:id/withdraw", "GET ~/objects/:kind/:id/erase", "POST ~/objects/:kind/:id/erase",
		"GET /settings/team/members/:id/role", "POST /settings/team/members/:id/role",
		"GET /settings/team/members/:id/remove", "POST /settings/team/members/:id/remove",
	},
}

// allowedActors returns the entry of whoMay for a route. HEAD goes by GET.
func allowedActors(t *testing.T, route *echo.Route) []string {
	method := strings.Replace(route.Method, http.MethodHead, http.MethodGet, 1)
	name := method + " " + strings.Replace(route.Path, views.HomePath, "~", 1)
	for actors, routes := range whoMay {
		if slices.Contains(routes, name) {
			return strings.Fields(actors)
		}
	}
	t.Fatalf("%s is new: add it to whoMay", name)
	return nil
}

// everyActor gives the headers of each kind of actor in the rig's workspace. A cookie
// is made anew each time, since the walk signs out on its way.
func everyActor(r *deliverytest.Rig, router http.Handler) map[string]func() http.Header {
	ctx := r.T.Context()
	cookieOf := func(link account.Link, err error) http.Header {
		r.Must(err)
		return http.Header{"Cookie": {enter(router, link)}}
	}
	actors := map[string]func() http.Header{
		"anonymous": func() http.Header { return http.Header{} },
		"portal": func() http.Header {
			return cookieOf(r.Accounts.PortalLink(ctx, model.Platform(), r.Workspace.ID, account.PortalLinkOptions{}))
		},
		"viewer": func() http.Header {
			readOnly := account.PortalLinkOptions{IsReadOnly: true}
			return cookieOf(r.Accounts.PortalLink(ctx, model.Platform(), r.Workspace.ID, readOnly))
		},
		"platform": func() http.Header {
			return http.Header{"Authorization": {"Bearer " + platformToken}, account.WorkspaceHeader: {r.Workspace.ID}}
		},
	}
	for name, role := range map[string]model.Role{
		"owner": model.RoleOwner, "developer": model.RoleDeveloper, "support": model.RoleSupport,
		"removed": model.RoleOwner,
	} {
		member := r.AddMember(name+"@loja.example", role)
		actors[name] = func() http.Header { return cookieOf(r.SignInLink(member), nil) }
	}
	for name, role := range map[string]model.Role{
		"operator": model.RoleSupport, "on-call": model.RoleDeveloper, "chief": model.RoleOwner,
	} {
		operator := r.AddOperator(name+"@plataforma.example", role)
		actors[name] = func() http.Header { return cookieOf(r.SignInLink(operator), nil) }
	}
	removed, err := r.Accounts.MemberByEmail(ctx, r.Owner, "removed@loja.example")
	r.Must(err)
	r.Must(r.Accounts.RemoveMember(ctx, r.Owner, removed.ID, nil))
	for _, scope := range model.Scopes {
		key := r.NewKey(r.Owner, "", scope)
		// Its first use is a write, which must not be taken for a route's.
		_, err = r.Accounts.KeyByToken(ctx, key)
		r.Must(err)
		actors[string(scope)] = func() http.Header { return http.Header{"Authorization": {"Bearer " + key}} }
	}
	return actors
}

// refusalFor returns how a route must refuse an actor: as someone unknown, or as someone who may not.
func refusalFor(route *echo.Route, actor string) string {
	hasCookie := slices.Contains(strings.Fields("owner developer support removed operator on-call chief portal viewer"), actor)
	hasToken := !hasCookie && actor != "anonymous"
	isAPI := strings.HasPrefix(route.Path, "/v1/")
	switch {
	case isAPI && !hasToken:
		return "unauthorized"
	case !isAPI && !hasCookie && !strings.HasSuffix(route.Path, "/:token"):
		return "sent to sign in"
	}
	return "forbidden"
}

func outcomeOf(route *echo.Route, response *httptest.ResponseRecorder) string {
	switch {
	case response.Code == http.StatusUnauthorized:
		return "unauthorized"
	case response.Code == http.StatusForbidden:
		return "forbidden"
	case response.Code >= http.StatusInternalServerError:
		return "broken"
	case response.Header().Get("Location") == views.SignInPath && route.Path != "/logout" && route.Path != views.CodePath:
		return "sent to sign in"
	}
	return "let through"
}

// deletionsLast keeps the rows that the walk names, and its members, in place for as long as it can.
func deletionsLast(a, b *echo.Route) int {
	key := func(route *echo.Route) string {
		action := path.Base(route.Path)
		switch route.Method + " " + action {
		case "POST suspend":
			return "~~0"
		case "POST enter":
			return "~~1"
		case "POST leave":
			return "~~2"
		}
		if route.Method == http.MethodDelete && route.Path == "/v1/workspaces/:id" {
			return "~~3"
		}
		if route.Method == http.MethodDelete || (route.Method == http.MethodPost && (action == "delete" || action == "erase")) {
			return "~" + route.Path
		}
		return route.Method + route.Path
	}
	return cmp.Compare(key(a), key(b))
}

func TestEveryRouteLetsThroughExactlyTheActorsThatMayUseIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		router := newRouter(r)
		own := newNeighbour(r)
		actors := everyActor(r, router)
		for _, route := range slices.SortedFunc(slices.Values(router.Routes()), deletionsLast) {
			expect := func(actor, want string) {
				query := ""
				if actor == "operator" && strings.HasPrefix(route.Path, "/settings") {
					query = "?workspace=" + r.Workspace.ID
				}
				response := own.call(router, route, query, actors[actor]())
				if got := outcomeOf(route, response); got != want {
					t.Errorf("%s %s by %s: %s (%d), want %s", route.Method, route.Path, actor, got, response.Code, want)
				}
			}
			allowed := allowedActors(t, route)
			r.Drain()
			before := own.state()
			for actor := range actors {
				isTried := actor != "on-call" && actor != "chief" || strings.HasPrefix(route.Path, views.ConsolePath)
				if isTried && !slices.Contains(allowed, actor) {
					expect(actor, refusalFor(route, actor))
				}
			}
			if after := own.state(); !reflect.DeepEqual(before, after) {
				t.Fatalf("%s %s was refused, and yet changed\n%+v\ninto\n%+v", route.Method, route.Path, before, after)
			}
			for _, actor := range allowed {
				expect(actor, "let through")
			}
		}
	})
}

// whileSuspended are the changes that a suspended workspace's own keys and people can still make.
var whileSuspended = regexp.MustCompile(`^/v1/(events|objects|callbacks)|^/settings/developer/objects|^/settings/account` +
	`|/(pause|preview|revoke|remove|withdraw)$`)

func TestASuspendedWorkspaceCanChangeOnlyWhatShutsThingsOut(t *testing.T) {
	r := newRig(t)
	router := newRouter(r)
	own := newNeighbour(r)
	actors := everyActor(r, router)
	r.SetSuspended(true)
	for _, route := range slices.SortedFunc(slices.Values(router.Routes()), deletionsLast) {
		onlyReads := route.Method == http.MethodGet || route.Method == http.MethodHead
		if onlyReads || slices.Contains(openRoutes, route.Path) {
			continue
		}
		for _, actor := range []string{"full", "portal", "owner"} {
			// A portal visitor has no account, and saves the workspace's preferences on that page.
			if !slices.Contains(allowedActors(t, route), actor) || actor == "portal" && route.Path == views.AccountPath {
				continue
			}
			response := own.call(router, route, "", actors[actor]())
			isRefused := response.Code == http.StatusForbidden && strings.Contains(response.Body.String(), "suspend")
			if isRefused == whileSuspended.MatchString(route.Path) {
				t.Errorf("%s %s by %s answered %d", route.Method, route.Path, actor, response.Code)
			}
		}
	}
}

func TestAPageStopsWhenItsVisitorHasLeftAndIsNoFault(t *testing.T) {
	r := newRig(t)
	router := newRouter(r)
	ctx, leave := context.WithCancel(t.Context())
	leave()
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, views.DeliveriesPath+"?status=held", nil)
	request.Header = everyActor(r, router)["owner"]()
	response := httptest.NewRecorder()
	router.ServeHTTP(response, request)
	deliverytest.Equal(t, "status and length", []int{response.Code, response.Body.Len()}, []int{499, 0})
	deliverytest.Equal(t, "an error was logged", strings.Contains(r.Logged.String(), "level=ERROR"), false)
	r.Must(r.Service.CheckHealth(t.Context()))
}
