package dashboard_test

import (
	"database/sql"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// typedInWalk is what the walk types into a form, by its route, with "~" for the dashboard's home.
// A form that is not here is sent as it stands, with its first box ticked if it has those elsewhere on the page.
var typedInWalk = map[string]url.Values{
	"/login":                                      {"email": {ownerEmail}, "password": {ownerPassword}},
	"/language":                                   {"language": {"pt-BR"}},
	"/forgot-password":                            {"email": {ownerEmail}},
	"/setup/:token":                               {"workspace": {"Loja Exemplo"}, "email": {ownerEmail}, "password": {ownerPassword}},
	"/reset-password/:token":                      {"password": {ownerPassword}},
	"/invitation/:token":                          {"password": {ownerPassword}},
	"/settings/account":                           {"language": {"en"}},
	"/settings/workspace":                         {"time_zone": {"America/Manaus"}},
	"/settings/account/alerts":                    {"alert_email": {"alertas@loja.example"}},
	"/settings/team":                              {"email": {"nova@loja.example"}},
	"/settings/team/members/:id/role":             {"role": {"support"}},
	"/settings/account/two-factor/disable":        {"current_password": {ownerPassword}},
	"/settings/account/two-factor/recovery-codes": {"current_password": {ownerPassword}},
	"/settings/account/password":                  {"current_password": {ownerPassword}, "password": {ownerPassword}},
	"/console/workspaces/:id/limit":               {"event_rate_limit": {"5"}},
	"/console/workspaces/:id/delete":              {"name": {"Fechando"}},
	"~/destinations/new":                          {"url": {"https://missing.example/new"}, "event_types": {"price.*"}},
	"~/destinations/:id/edit":                     {"description": {"Editado"}},
	"~/objects/:kind/:id/edit":                    {"body": {`{"name":"Editado"}`}},
}

// formWalk sends every form that it finds, and compares all that is stored before and after.
type formWalk struct {
	*deliverytest.Rig
	db     *sql.DB
	walked map[string]bool
	// appSecret is the one that the owner was last offered for two-factor sign-in.
	appSecret account.AppSecret
}

// stored returns every table's rows, but for the record of submissions itself.
func (w *formWalk) stored() map[string]string {
	w.Drain()
	tables := map[string]string{}
	for _, name := range rowsOf(w.Rig, w.db, `SELECT name FROM sqlite_schema WHERE type = 'table'`) {
		tables[name] = strings.Join(rowsOf(w.Rig, w.db, `SELECT * FROM `+name), "\n")
	}
	delete(tables, "submissions")
	return tables
}

// changedBy returns the response to a form, and the tables that it has changed.
func (w *formWalk) changedBy(c *client, form filledForm) (*page, []string) {
	before := w.stored()
	response := c.sendForm(form)
	after := w.stored()
	maps.DeleteFunc(after, func(table, rows string) bool { return before[table] == rows })
	return response, slices.Sorted(maps.Keys(after))
}

func routeOf(c *client, action string) string {
	address, _, _ := strings.Cut(action, "?")
	found := c.router.NewContext(nil, nil)
	c.router.Router().Find(http.MethodPost, address, found)
	return strings.Replace(found.Path(), views.HomePath, "~", 1)
}

// formsOn returns a page's forms that post, filled in, by their route.
func (w *formWalk) formsOn(p *page) map[string]filledForm {
	forms := map[string]filledForm{}
	for _, form := range p.all("form") {
		if form.attr("method") != "post" && !form.has("hx-post") {
			continue
		}
		filled := p.fill(form, nil)
		if filled.values.Get(views.FormTokenField) == "" {
			w.T.Errorf("on %s, the form that posts to %s has no form token", p.path, filled.action)
		}
		isTick := func(e element) bool { return e.attr("form") == form.attr("id") && e.has("form") && e.has("name") }
		if inputs := p.all("input"); slices.ContainsFunc(inputs, isTick) {
			tick := inputs[slices.IndexFunc(inputs, isTick)]
			filled.values.Set(tick.attr("name"), tick.attr("value"))
		}
		route := routeOf(p.client, filled.action)
		maps.Copy(filled.values, typedInWalk[route])
		if route == views.TwoFactorPath {
			w.appSecret = p.appSecret()
			filled.values.Set("code", w.NextCode(w.appSecret))
		}
		// A form without a button, such as one with nothing to recover, cannot be sent.
		if len(form.all("button")) > 0 {
			forms[route] = filled
		}
	}
	return forms
}

// sendTwice is a double click: the browser never gets the first response, and must get it the second time.
func (w *formWalk) sendTwice(c *client, route string, form filledForm) {
	w.walked[route] = true
	first, changed := w.changedBy(c.with(), form)
	if first.status >= http.StatusBadRequest || len(changed) == 0 {
		w.T.Fatalf("%s answered %d and changed %v, so the walk has not made it act:\n%s",
			route, first.status, changed, first.text())
	}
	second, changed := w.changedBy(c, form)
	if len(changed) > 0 {
		w.T.Errorf("%s acted twice, on %v", route, changed)
	}
	summary := func(p *page) []any { return []any{p.status, p.header.Get("Location"), p.source} }
	deliverytest.Equal(w.T, "the second response of "+route, summary(second), summary(first))
}

// walkPublicForm sends a form that needs no sign-in, and returns where that leads.
func (w *formWalk) walkPublicForm(address, route string) *page {
	c := newMailingClient(w.Rig, siteURL, true)
	w.sendTwice(c, route, w.formsOn(c.get(address))[route])
	return c.get(views.HomePath)
}

// walkInvitationAndCode has someone join, and then sign in with a code. Both steps of that are clicked twice.
func (w *formWalk) walkInvitationAndCode() {
	const email = "atendimento@loja.example"
	c := newClient(w.Rig)
	page := c.get(invite(w.Rig, email, model.RoleSupport))
	w.formsOn(page)
	w.sendTwice(c, "/invitation/:token", page.filled("Criar conta e aceitar", typedInWalk["/invitation/:token"]))

	member, err := w.Accounts.MemberByEmail(w.T.Context(), w.Owner, email)
	w.Must(err)
	secret, _ := w.EnableTwoFactor(member)
	c = newClient(w.Rig)
	password := url.Values{"email": {email}, "password": {ownerPassword}}
	w.sendTwice(c, "/login", c.get(views.SignInPath).filled("Entrar", password))
	code := url.Values{"code": {w.NextCode(secret)}}
	w.sendTwice(c, views.CodePath, c.get(views.CodePath).filled("Entrar", code))
	c.get(views.HomePath).wantPath(views.HomePath)
}

// walkConsole acts on a customer of its own, which it deletes in the end.
func (w *formWalk) walkConsole() {
	own, owner := w.Workspace, w.Owner
	defer func() { w.Workspace, w.Owner = own, owner }()
	w.Workspace, w.Owner = w.NewWorkspace("Fechando")
	w.Receiving(deliverytest.RespondWith(http.StatusNotFound))
	w.Deliver()
	c := operatorClient(w.Rig, model.RoleOwner)
	send := func(address string) {
		route := routeOf(c, address)
		w.sendTwice(c, route, w.formsOn(c.get(address))[route])
	}
	const enter = views.CustomersPath + "/:id/enter"
	w.sendTwice(c, enter, w.formsOn(c.get(views.CustomersPath))[enter])

	const counted = "/new?since=2020-01-01T00:00&count=1"
	send(views.HoldPath)
	send(views.MassRecoveriesPath + counted)
	send(c.get(views.OnCallPath).click("Reenvio de 1 entrega").path + "/cancel")
	send(views.RecallsPath + counted + "&workspace_id=" + w.Workspace.ID)
	send(c.get(views.OnCallPath).click("Recolhimento de 1 evento").path + "/undo")
	send(views.ReleasePath)
	for _, action := range []string{"/suspend", "/end-suspension", "/limit", "/delete"} {
		send(views.CustomerPath(w.Workspace.ID) + action)
	}
}

func (w *formWalk) signInAs(c *client, email string) {
	response := c.send(http.MethodPost, linkOf(w.Rig, email).Path, nil).wantStatus(http.StatusSeeOther)
	if response.header.Get("Location") == views.CodePath {
		c.send(http.MethodPost, views.CodePath, url.Values{"code": {w.NextCode(w.appSecret)}})
	}
	// It is another browser's, for the form that ends those.
	newClient(w.Rig).send(http.MethodPost, linkOf(w.Rig, email).Path, nil)
}

// setScene gives every form something to act on. A new form may need more here.
func (w *formWalk) setScene() {
	ctx := w.T.Context()
	_, failing := w.Receiving(deliverytest.RespondWith(http.StatusNotFound), "order.*")
	w.Receiving(func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("SG-Captcha", "challenge")
		response.WriteHeader(http.StatusAccepted)
	}, "order.*")
	w.PublishMany("order.created", 5)
	exhaust(w.Rig)
	// These came too late for the events, which can therefore be sent to them.
	for range 3 {
		_, late := w.Receiving(deliverytest.RespondWith(http.StatusOK))
		w.Act(w.PrepareSecret, late)
	}
	_, paused := w.Receiving(deliverytest.RespondWith(http.StatusOK))
	w.Act(w.Service.Pause, paused)
	writeObject(w.Rig, model.FromAPI, "product", "pro_1", `{"name":"Curso"}`)
	_, err := w.Accounts.CreateKey(ctx, w.Owner, "ERP", model.ScopeRead)
	w.Must(err)
	w.AddMember("socia@loja.example", model.RoleOwner)
	w.AddMember("dev@agencia.example", model.RoleDeveloper)
	_, err = w.Service.Recover(ctx, w.Owner, failing.ID, model.Selection{})
	w.Must(err)
}

// walkOrder leaves for last the forms that take away what others need.
func walkOrder(a, b string) int {
	last := []string{
		"recover", "resend-matching", "pause", "delete", "erase", "remove",
		"language", "logout", "two-factor", "disable", "leave",
	}
	if order := slices.Index(last, path.Base(a)) - slices.Index(last, path.Base(b)); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

// nextForm crawls the dashboard for a form of a route that has not been walked, and returns "" if there is none.
func (w *formWalk) nextForm(c *client) (string, filledForm) {
	found := map[string]filledForm{}
	for _, p := range crawl(c) {
		maps.Copy(found, w.formsOn(p))
	}
	for _, route := range slices.SortedFunc(maps.Keys(found), walkOrder) {
		if !w.walked[route] {
			return route, found[route]
		}
	}
	return "", filledForm{}
}

func TestEveryFormHasATokenActsOnceAndOnlyInItsWorkspace(t *testing.T) {
	r := newRig(t)
	ctx := t.Context()
	w := &formWalk{Rig: r, db: openRigFile(r), walked: map[string]bool{}}

	setup, err := r.Accounts.SetupLink(ctx, model.CommandLine())
	r.Must(err)
	w.walkPublicForm(setup.Path, "/setup/:token").wantPath(views.HomePath)
	w.walkPublicForm(portalLink(r).Path, "/enter/:token").wantPath(views.HomePath)
	w.walkPublicForm(views.SignInPath, "/login").wantPath(views.HomePath)
	w.walkPublicForm(views.ForgotPath, "/forgot-password").wantPath(views.SignInPath)
	w.walkPublicForm(resetLink(r), "/reset-password/:token").wantPath(views.HomePath)
	w.walkInvitationAndCode()

	w.walkConsole()
	const neighbour = "vizinha@outra.example"
	_, err = r.Accounts.AddMember(ctx, model.CommandLine(),
		account.NewMember{Workspace: "Outra", Email: neighbour, Password: ownerPassword})
	r.Must(err)
	w.setScene()
	c := newClient(r)
	w.signInAs(c, ownerEmail)
	for route, form := w.nextForm(c); route != ""; route, form = w.nextForm(c) {
		// Signing out is about the browser, and must work wherever that has gone since.
		if route != "/logout" {
			w.signInAs(c, neighbour)
			if response, changed := w.changedBy(c, form); response.status != http.StatusConflict || len(changed) > 0 {
				t.Errorf("in another workspace, %s answered %d and changed %v", route, response.status, changed)
			}
			w.signInAs(c, ownerEmail)
		}
		w.sendTwice(c, route, form)
		if route == views.LeavePath {
			break
		}
		w.signInAs(c, ownerEmail)
	}

	// Having left her only team, the owner is offered the deletion of her account.
	deletion := c.get(views.DeleteAccountPath).filled("Excluir a minha conta", url.Values{"current_password": {ownerPassword}})
	w.sendTwice(c, views.DeleteAccountPath, deletion)

	for _, route := range c.router.Routes() {
		name := strings.Replace(route.Path, views.HomePath, "~", 1)
		if route.Method == http.MethodPost && !strings.HasPrefix(name, "/v1/") && !w.walked[name] {
			t.Errorf("no form that the walk found posts to %s: give it something to act on in setScene", name)
		}
	}
}
