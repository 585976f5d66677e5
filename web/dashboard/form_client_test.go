package dashboard_test

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// filledForm is a request that a browser is about to send, and may send again.
type filledForm struct {
	page, action string
	values       url.Values
}

func (p *page) fill(form element, typed url.Values) filledForm {
	values := form.values()
	maps.Copy(values, typed)
	return filledForm{page: p.path, action: cmp.Or(form.attr("action"), p.path), values: values}
}

// filled returns the form that has the given button, with typed in place of what its fields held.
func (p *page) filled(button string, typed url.Values) filledForm {
	p.client.t.Helper()
	return p.fill(p.form(button), typed)
}

// sendForm posts a form, and follows no redirect.
func (c *client) sendForm(f filledForm) *page {
	c.t.Helper()
	sender := c.with("Referer", c.base+f.page)
	response := sender.send(http.MethodPost, f.action, f.values)
	maps.Copy(c.cookies, sender.cookies)
	response.client = c
	return response
}

func (c *client) submitForm(f filledForm) *page { return c.follow(c.sendForm(f)) }

// switchLanguage presses a button of the language switch, which sends the form that it names.
func (p *page) switchLanguage(label string, typed url.Values) *page {
	p.client.t.Helper()
	button := p.first("button "+label, func(e element) bool { return e.Data == "button" && reads(label)(e) })
	form := p.fill(p.byID(button.attr("form")), typed)
	form.values.Set(button.attr("name"), button.attr("value"))
	return p.client.submitForm(form)
}

// wantFields checks what the page's form would send, given in pairs of a name and its values joined by spaces.
func (p *page) wantFields(pairs ...string) *page {
	p.client.t.Helper()
	values := p.byID("page-form").values()
	for i := 0; i < len(pairs); i += 2 {
		if got := strings.TrimSpace(strings.Join(values[pairs[i]], " ")); got != pairs[i+1] {
			p.client.t.Errorf("%s holds %q in %s, want %q", p.path, got, pairs[i], pairs[i+1])
		}
	}
	return p
}

// enterByPortal puts the client's browser into a workspace, as a second tab would.
func (c *client) enterByPortal(r *deliverytest.Rig, w model.Workspace) *page {
	r.T.Helper()
	link, err := r.Accounts.PortalLink(r.T.Context(), model.Platform(), w.ID, account.PortalLinkOptions{})
	r.Must(err)
	return c.get(link.Path).submit("Abrir o painel", nil)
}

// invite returns the path of an invitation to the rig's workspace that is to be passed on.
func invite(r *deliverytest.Rig, email string, role model.Role) string {
	r.T.Helper()
	link, err := r.Accounts.Invite(r.T.Context(), r.Owner, account.NewInvitation{Email: email, Role: role})
	r.Must(err)
	return link.Path
}

// appSecret reads the key that the page offers to an authenticator app.
func (p *page) appSecret() account.AppSecret {
	return account.AppSecret(strings.ReplaceAll(p.byID("app-key").all("code")[0].text(), " ", ""))
}

func editPath(d model.Destination) string { return views.DestinationPath(d.ID) + "/edit" }

// openRigFile opens a rig's SQLite database directly, to see what no page shows.
func openRigFile(r *deliverytest.Rig) *sql.DB {
	db, err := sql.Open("sqlite", "file:"+r.Database.Path()+"?mode=ro")
	r.Must(err)
	r.T.Cleanup(func() { r.Must(db.Close()) })
	return db
}

// rowsOf returns each row of a query as text.
func rowsOf(r *deliverytest.Rig, db *sql.DB, query string) (texts []string) {
	rows, err := db.Query(query)
	r.Must(err)
	defer rows.Close()
	columns, err := rows.Columns()
	r.Must(err)
	for rows.Next() {
		cells := make([]any, len(columns))
		targets := make([]any, len(columns))
		for i := range cells {
			targets[i] = &cells[i]
		}
		r.Must(rows.Scan(targets...))
		texts = append(texts, strings.TrimSpace(fmt.Sprintln(cells...)))
	}
	r.Must(rows.Err())
	return texts
}

// upload sends a form with a file in one of its fields.
func (c *client) upload(r *deliverytest.Rig, f filledForm, field string, file []byte) *page {
	c.t.Helper()
	var body strings.Builder
	parts := multipart.NewWriter(&body)
	f.values.Del(field)
	for name, values := range f.values {
		for _, value := range values {
			r.Must(parts.WriteField(name, value))
		}
	}
	part, err := parts.CreateFormFile(field, "upload")
	r.Must(err)
	_, err = part.Write(file)
	r.Must(errors.Join(err, parts.Close()))
	return c.follow(c.sendBody(http.MethodPost, f.action, parts.FormDataContentType(), body.String()))
}
