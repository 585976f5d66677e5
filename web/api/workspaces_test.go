package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

const (
	platformToken   = "a-platform-token-that-only-tests-know"
	workspaceHeader = "X-Hubfy-Workspace-Id"
)

// newPlatform holds the platform token of a server that has one.
func newPlatform(t *testing.T, r *deliverytest.Rig) client {
	t.Helper()
	handler, err := web.New(web.Config{Log: r.Log, PlatformToken: platformToken, Config: dashboard.Config{
		Service:   r.Service,
		Accounts:  r.Accounts,
		Keys:      r.Key.BrowserKeys(),
		PublicURL: &url.URL{Scheme: "https", Host: "arauto.example"},
		Schedule:  r.Schedule, Timeout: r.Sending.Timeout,
	}})
	r.Must(err)
	return client{t: t, handler: handler, header: http.Header{"Authorization": {"Bearer " + platformToken}}}
}

func TestThePlatformCreatesAndListsWorkspaces(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		plain := p.post("/v1/workspaces", `{"name":"Pão"}`).expect(201).has("time_zone", "America/Sao_Paulo").
			has("alert_email", "null")
		full := p.post("/v1/workspaces", `{"name":"Café","alert_email":"ti@cafe.example","time_zone":"Europe/Lisbon"}`).
			expect(201).has("time_zone", "Europe/Lisbon").has("alert_email", "ti@cafe.example")
		p.post("/v1/workspaces", `{"name":"PÃO"}`).refused(409, "already_taken", "name")
		p.post("/v1/workspaces", `{}`).refused(422, "required", "name")
		p.post("/v1/workspaces", `{"name":1}`).refused(422, "wrong_type", "name")
		p.post("/v1/workspaces", `{"name":"x","alert_email":"nobody"}`).refused(422, "invalid_email", "alert_email")
		p.post("/v1/workspaces", `{"name":"x","time_zone":"Mars/Olympus"}`).
			refused(422, "invalid_time_zone", "time_zone")
		p.post("/v1/workspaces", `{"name":"x","plan":"gold"}`).refused(422, "unknown_field", "plan")
		deliverytest.Equal(t, "workspaces",
			p.get("/v1/workspaces").ids(), []string{full.text("id"), plain.text("id"), r.Workspace.ID})
	})
}

func TestThePlatformActsInTheWorkspaceThatItNames(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r)
		other, _ := r.NewWorkspace("Outra")
		key := p.as(r, r.Owner, model.ScopeFull)
		p.with(workspaceHeader, r.Workspace.ID).put(assetPath, `{}`).expect(201)
		key.get(assetPath).expect(200)
		p.with(workspaceHeader, other.ID).get(assetPath).refused(404, "object_not_found", "")
		p.get(assetPath).refused(422, "required", workspaceHeader)
		p.with(workspaceHeader, "ws_none").get(assetPath).refused(404, "workspace_not_found", workspaceHeader)

		key.with(workspaceHeader, r.Workspace.ID).get(assetPath).expect(200)
		key.with(workspaceHeader, other.ID).put(assetPath, `{}`).refused(404, "workspace_not_found", workspaceHeader)
		key.get("/v1/workspaces").refused(403, "platform_only", "")
		key.post("/v1/workspaces/"+r.Workspace.ID+"/portal-links", "").refused(403, "platform_only", "")
		p.with("Authorization", "Bearer "+platformToken+"x").get("/v1/workspaces").refused(401, "unauthorized", "")
	})
}

func TestPlatformRoutesAreOffWithoutAToken(t *testing.T) {
	r := newRig(t)
	key := newClient(t, r)
	blank := key.with("Authorization", "Bearer ").with(workspaceHeader, r.Workspace.ID)
	for _, c := range []client{key, blank} {
		c.get("/v1/workspaces").refused(404, "not_found", "")
		c.post("/v1/workspaces", `{"name":"x"}`).refused(404, "not_found", "")
		c.post("/v1/workspaces/"+r.Workspace.ID+"/portal-links", "").refused(404, "not_found", "")
	}
	blank.get("/v1/events").refused(401, "unauthorized", "")
}

func TestAPortalLinkOutlivesAPreviewButWorksOnceAndNotForLong(t *testing.T) {
	r := newRig(t)
	p := newPlatform(t, r)
	newToken := func() string {
		link := p.post("/v1/workspaces/"+r.Workspace.ID+"/portal-links", "").expect(201).
			has("expires_at", "2030-03-05T12:15:00.000Z")
		return strings.TrimPrefix(link.text("url"), "https://arauto.example/enter/")
	}
	token := newToken()
	unused := newToken()
	deliverytest.Equal(t, "preview", p.with("Authorization", "").get("/enter/"+token).status, 200)
	signIn, err := r.Accounts.SignInByLink(t.Context(), account.Client{}, token)
	r.Must(err)
	visitor, err := r.Accounts.Visitor(t.Context(), signIn.Token)
	r.Must(err)
	deliverytest.Equal(t, "workspace", visitor.Workspace.ID, r.Workspace.ID)
	_, err = r.Accounts.SignInByLink(t.Context(), account.Client{}, token)
	deliverytest.ErrorIs(t, "second use", err, problem.LinkExpired)
	r.Advance(account.PortalLinkTTL)
	_, err = r.Accounts.SignInByLink(t.Context(), account.Client{}, unused)
	deliverytest.ErrorIs(t, "late use", err, problem.LinkExpired)
	p.post("/v1/workspaces/ws_none/portal-links", "").expect(404)
}
