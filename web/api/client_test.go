package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

// client calls the real router as the holder of one API key.
type client struct {
	t       *testing.T
	handler http.Handler
	header  http.Header
}

// newClient has a full key for the rig's workspace.
func newClient(t *testing.T, r *deliverytest.Rig) client {
	t.Helper()
	handler, err := web.New(web.Config{Log: r.Log, Config: dashboard.Config{
		Service:   r.Service,
		Accounts:  r.Accounts,
		Keys:      r.Key.BrowserKeys(),
		PublicURL: &url.URL{Scheme: "https", Host: "arauto.example"},
		Schedule:  r.Schedule, Timeout: r.Sending.Timeout,
	}})
	r.Must(err)
	return client{t: t, handler: handler, header: http.Header{}}.as(r, r.Owner, model.ScopeFull)
}

// as returns a client with a new key of by's workspace.
func (c client) as(r *deliverytest.Rig, by model.Actor, scope model.Scope) client {
	c.t.Helper()
	token := r.NewKey(by, "test", scope)
	return c.with("Authorization", "Bearer "+token)
}

// with returns a client that also sends a header.
func (c client) with(name, value string) client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

func (c client) get(path string) reply        { return c.do(http.MethodGet, path, "") }
func (c client) post(path, body string) reply { return c.do(http.MethodPost, path, body) }

func (c client) do(method, path, body string) reply {
	request := httptest.NewRequestWithContext(c.t.Context(), method, path, strings.NewReader(body))
	request.Header = c.header.Clone()
	recorder := httptest.NewRecorder()
	c.handler.ServeHTTP(recorder, request)
	if router, isRouter := c.handler.(*echo.Echo); isRouter {
		checkRefusalIsDocumented(c.t, router, request, recorder.Code)
	}
	return reply{
		t: c.t, asked: fmt.Sprintf("%s %s %.200s", method, path, body),
		status: recorder.Code, header: recorder.Header(), body: recorder.Body.String(),
	}
}

type reply struct {
	t      *testing.T
	asked  string
	status int
	header http.Header
	body   string
}

// expect ends the test unless the reply is valid JSON with that status.
func (r reply) expect(status int) reply {
	r.t.Helper()
	if r.status != status || !json.Valid([]byte(r.body)) || !utf8.ValidString(r.body) {
		r.t.Fatalf("%s: got %d %.500s, want %d with JSON", r.asked, r.status, r.body, status)
	}
	return r
}

// refused checks an error's status and code, and that its message names field.
func (r reply) refused(status int, code, field string) {
	r.t.Helper()
	r.expect(status).has("error.code", code)
	if field == "" {
		return
	}
	r.has("error.details.field", field)
	if !strings.Contains(r.text("error.message"), field) {
		r.t.Errorf("%s: the message does not name %s: %s", r.asked, field, r.body)
	}
}

// has checks the text at a path.
func (r reply) has(path, want string) reply {
	r.t.Helper()
	deliverytest.Equal(r.t, r.asked+": "+path, r.text(path), want)
	return r
}

// value follows a path such as "data.0.id", and ends the test if nothing is there.
func (r reply) value(path string) (value any) {
	r.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(r.body))
	decoder.UseNumber()
	found := decoder.Decode(&value) == nil
	for step := range strings.SplitSeq(path, ".") {
		list, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
			continue
		}
		object, _ := value.(map[string]any)
		value, found = object[step]
		if !found {
			break
		}
	}
	if !found {
		r.t.Fatalf("%s: no %s in %.500s", r.asked, path, r.body)
	}
	return value
}

// text returns the string at a path, or any other value as JSON.
func (r reply) text(path string) string {
	r.t.Helper()
	value := r.value(path)
	if text, isString := value.(string); isString {
		return text
	}
	encoded, _ := json.Marshal(value) // it was just decoded
	return string(encoded)
}

// ids returns the ids of a list's rows.
func (r reply) ids() (ids []string) {
	r.t.Helper()
	for _, row := range r.expect(http.StatusOK).value("data").([]any) {
		ids = append(ids, row.(map[string]any)["id"].(string))
	}
	return ids
}
