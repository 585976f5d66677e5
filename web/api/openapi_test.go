package api_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// loadDocument returns the served document, closed: it lets responses gain
// fields, but a test must notice one that it does not name.
func loadDocument(c client) *openapi3.T {
	c.t.Helper()
	var tree any
	if err := json.Unmarshal([]byte(c.get("/openapi.json").expect(200).body), &tree); err != nil {
		c.t.Fatal(err)
	}
	closeSchemas(tree)
	closed, _ := json.Marshal(tree) // it was just decoded
	document, err := openapi3.NewLoader().LoadFromData(closed)
	if err != nil {
		c.t.Fatal(err)
	}
	return document
}

func closeSchemas(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			closeSchemas(child)
		}
	case map[string]any:
		for _, child := range node {
			closeSchemas(child)
		}
		if node["properties"] != nil && node["additionalProperties"] == nil {
			node["additionalProperties"] = false
		}
	}
}

func operationsOf(document *openapi3.T) (all []string) {
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			all = append(all, method+" "+path)
		}
	}
	return slices.Sorted(slices.Values(all))
}

func templateOf(echoPath string) string {
	return regexp.MustCompile(`:(\w+)`).ReplaceAllString(echoPath, "{$1}")
}

var documentFile = sync.OnceValues(func() (*openapi3.T, error) {
	return openapi3.NewLoader().LoadFromFile("openapi.json")
})

// checkRefusalIsDocumented sees every request of this package's tests, so an operation's
// list of errors cannot lack one of theirs.
func checkRefusalIsDocumented(t *testing.T, router *echo.Echo, request *http.Request, status int) {
	if status < http.StatusBadRequest || status == http.StatusInternalServerError {
		return
	}
	document, err := documentFile()
	if err != nil {
		t.Fatal(err)
	}
	matched := router.NewContext(request, nil)
	router.Router().Find(request.Method, echo.GetPath(request), matched)
	item := document.Paths.Value(templateOf(matched.Path()))
	if item == nil || item.GetOperation(request.Method) == nil {
		return
	}
	if item.GetOperation(request.Method).Responses.Value(strconv.Itoa(status)) == nil {
		t.Errorf("the document does not say that %s %s can answer %d", request.Method, matched.Path(), status)
	}
}

// audit holds whatever passes through the router against the document.
type audit struct {
	t        *testing.T
	router   *echo.Echo
	document *openapi3.T
	// answered holds each operation with the statuses that it has given.
	answered map[string]bool
}

func (a audit) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	sent, _ := io.ReadAll(request.Body) // from memory
	request.Body = io.NopCloser(bytes.NewReader(sent))
	a.router.ServeHTTP(w, request)
	got := w.(*httptest.ResponseRecorder)

	matched := a.router.NewContext(request, nil)
	a.router.Router().Find(request.Method, request.URL.Path, matched)
	path := templateOf(matched.Path())
	item := a.document.Paths.Value(path)
	name := request.Method + " " + path + " " + strconv.Itoa(got.Code)
	if item == nil || item.GetOperation(request.Method) == nil {
		a.t.Fatalf("%s is not in the document", name)
	}
	a.answered[name] = true
	request.Body = io.NopCloser(bytes.NewReader(sent))
	input := inputFor(a.document, item, request)
	for _, parameter := range matched.ParamNames() {
		input.PathParams[parameter] = matched.Param(parameter)
	}
	if got.Code < 300 {
		if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
			a.t.Errorf("%s: the document refuses a request that the server took: %v", name, err)
		}
	}
	if err := openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input,
		Status:                 got.Code,
		Header:                 got.Header(),
		Body:                   io.NopCloser(bytes.NewReader(got.Body.Bytes())),
		Options:                input.Options,
	}); err != nil {
		a.t.Errorf("%s: %v", name, err)
	}
}

func inputFor(
	document *openapi3.T, item *openapi3.PathItem, request *http.Request,
) *openapi3filter.RequestValidationInput {
	return &openapi3filter.RequestValidationInput{
		Request: request, PathParams: map[string]string{},
		Route: &routers.Route{
			Spec:      document,
			PathItem:  item,
			Method:    request.Method,
			Operation: item.GetOperation(request.Method),
		},
		Options: &openapi3filter.Options{
			IncludeResponseStatus: true,
			SkipSettingDefaults:   true,
			AuthenticationFunc:    openapi3filter.NoopAuthenticationFunc,
		},
	}
}

func TestTheDocumentIsValidAndHasExactlyTheRoutersRoutes(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r).with("Authorization", "")
	document, err := openapi3.NewLoader().LoadFromData([]byte(c.get("/openapi.json").has("openapi", "3.1.0").body))
	r.Must(err)
	r.Must(document.Validate(t.Context()))
	routes := []string{"GET /healthz", "GET /livez", "GET /openapi.json"}
	for _, route := range c.handler.(*echo.Echo).Routes() {
		if strings.HasPrefix(route.Path, "/v1/") {
			routes = append(routes, route.Method+" "+templateOf(route.Path))
		}
	}
	deliverytest.Equal(t, "operations", operationsOf(document), slices.Sorted(slices.Values(routes)))
}

func TestEveryOperationAnswersAsTheDocumentSays(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := newPlatform(t, r).with("Content-Type", "application/json")
		a := audit{t: t, router: p.handler.(*echo.Echo), document: loadDocument(p), answered: map[string]bool{}}
		p.handler = a
		c := p.as(r, r.Owner, model.ScopeFull)

		p.get("/healthz").expect(200)
		p.get("/livez").expect(200)
		p.get("/openapi.json").expect(200)
		p.post("/v1/workspaces/"+p.post("/v1/workspaces", `{"name":"Café","alert_email":"ti@cafe.example"}`).
			text("id")+"/portal-links", "").expect(201)
		p.get("/v1/workspaces?limit=1").expect(200)
		callPlatformRoutes(r, p)
		callDestinationRoutes(r, c)
		callEventRoutes(c)
		c.get("/v1/audit").expect(200)

		c.post("/v1/events", `{`).expect(400)
		c.with("Authorization", "").get("/v1/events").expect(401)
		c.get("/v1/workspaces").expect(403)
		c.get(assetPath).expect(404)
		p.post("/v1/workspaces", `{"name":"Café"}`).expect(409)
		c.post("/v1/events", strings.Repeat(" ", 1<<20+1)).expect(413)
		c.post("/v1/destinations", `{}`).expect(422)
		r.Stop()
		c.get("/v1/events").expect(503)

		for _, operation := range operationsOf(a.document) {
			method, path, _ := strings.Cut(operation, " ")
			for status := range maps.Keys(a.document.Paths.Value(path).GetOperation(method).Responses.Map()) {
				if strings.HasPrefix(status, "2") && !a.answered[operation+" "+status] {
					t.Errorf("%s never answered %s here", operation, status)
				}
			}
		}
	})
}

func callEventRoutes(c client) {
	for range 2 {
		c.get("/v1/events/" + c.with("Idempotency-Key", "k").post("/v1/events", order).text("id")).expect(200)
		c.put(assetPath, `{"n":1}`)
		c.with("Idempotency-Key", "b").with("Arauto-Priority", "bulk").post("/v1/events/batch", batchOf(order))
	}
	c.patch(assetPath, `{"n":2}`).expect(200)
	c.post("/v1/callbacks/asset/ast_1", `{"n":3}`).expect(200)
	for _, path := range []string{
		assetPath, "/v1/objects/asset", "/v1/events?limit=3&since=2020-01-01T00:00:00Z", "/v1/event-types",
		"/v1/feed?type=order.*&wait=1", "/v1/egress-addresses",
	} {
		c.get(path).expect(200)
	}
	c.delete(assetPath).expect(200)
	c.post(assetPath+"/erase", "").expect(200)
}

func callPlatformRoutes(r *deliverytest.Rig, p client) {
	const shop = "/v1/workspaces/shop_1"
	for range 2 {
		p.post("/v1/workspaces", `{"name":"Café","external_id":"shop_1","language":"en"}`)
	}
	p.get(shop).expect(200)
	p.patch(shop, `{"language":null}`).expect(200)
	key := p.post(shop+"/keys", `{"name":"ERP","scope":"read"}`).expect(201).text("id")
	p.get(shop + "/keys").expect(200)
	p.delete(shop + "/keys/" + key).expect(200)
	p.post(shop+"/portal-links", `{"actor":"Ana","read_only":true,"path":"/settings/developer"}`).expect(201)
	p.post(shop+"/end-portal-sign-ins", `{"actor":"Ana"}`).expect(200)

	inShop := p.with(workspaceHeader, "shop_1")
	inShop.post("/v1/destinations", `{"url":"https://missing.example/","event_types":["*"]}`).expect(201)
	for range 3 {
		inShop.post("/v1/events", order).expect(201)
	}
	r.Drain()
	p.get("/v1/incidents").has("data.0.last_failure", "name_not_found")
	callOnCallRoutes(r, p)
	p.delete(shop).expect(200)
	p.with(workspaceHeader, "platform").get("/v1/audit").has("data.0.action", "workspace.deleted")
}

func callOnCallRoutes(r *deliverytest.Rig, p client) {
	const shop = "/v1/workspaces/shop_1"
	inShop := p.with(workspaceHeader, "shop_1")
	receiver := deliverytest.NewReceiver(r.T, deliverytest.RespondWith(200))
	inShop.post("/v1/destinations", `{"url":"`+receiver.URL+`","event_types":["*"],"secret":"brought-from-before",
		"external_id":"hook_1"}`).expect(201)
	inShop.with("Hubfy-Event-Id", "evt_given").put(assetPath, `{}`).expect(201)
	r.Drain()
	p.get("/v1/usage").has("data.0.external_id", "shop_1")
	p.post("/v1/sending/hold", "").expect(200)
	p.get("/v1/sending").expect(200)
	for _, kind := range []string{"/v1/recoveries", "/v1/recalls"} {
		p.post(kind, strings.Replace(allTime, "{", `{"dry_run":true,`, 1)).expect(200)
		p.get(kind + "/" + p.with("Idempotency-Key", kind).post(kind, allTime).expect(202).text("id")).expect(200)
		p.with("Idempotency-Key", kind).post(kind, allTime).expect(200)
	}
	p.post("/v1/recoveries/"+p.get("/v1/recoveries").text("data.0.id")+"/cancel", "").expect(200)
	recall := "/v1/recalls/" + p.get("/v1/recalls").text("data.0.id")
	p.get(recall+"/deliveries").has("data.0.event_id", "evt_given")
	inShop.get("/v1/events/evt_given").has("recalled", "true")
	p.post(recall+"/undo", "").expect(200)
	p.post("/v1/sending/release", "").expect(200)
	p.patch(shop, `{"suspended":true,"event_rate_limit":0.1}`).expect(200)
	inShop.post("/v1/events", order).expect(201)
	inShop.post("/v1/events", order).expect(429)
}

// callDestinationRoutes reads deliveries in several states, so that each field
// that can be null is seen both ways.
func callDestinationRoutes(r *deliverytest.Rig, c client) {
	receiver := deliverytest.NewReceiver(r.T, deliverytest.RespondWith(500))
	path := "/v1/destinations/" + c.post("/v1/destinations",
		`{"url":"`+receiver.URL+`","event_types":["*"],"headers":{"X-Shop":"1"}}`).expect(201).text("id")
	templated := "/v1/destinations/" + c.post("/v1/destinations", `{"url":"`+receiver.URL+`","event_types":["asset.deleted"],
		"template":{"path":"/a","recipient":"object.id","secrets":{"k":"v"},"body":["{{secret.k}}"]}}`).expect(201).text("id")
	c.post(templated+"/preview", `{"type":"order.created"}`).expect(200)
	sent := "/v1/deliveries/" + c.post(path+"/test", `{"type":"order.updated","object":{"n":1}}`).expect(202).text("id")
	for route, body := range map[string]string{
		"/v1/destinations": `{"url":"https://missing.example/","event_types":["asset.deleted"]}`,
		path + "/test":     `{}`,
		path + "/recover":  `{"since":"2040-01-01T00:00:00Z"}`,
	} {
		c.with("Idempotency-Key", route).post(route, body)
		c.with("Idempotency-Key", route).post(route, body).expect(200)
	}
	r.Drain()
	c.patch(path, `{"url":"https://missing.example/","rate_limit":2.5,"description":"ERP","headers":{"X-Shop":"2"}}`).expect(200)

	c.post(sent+"/resend", `{"cycle":1}`).expect(202)
	r.Drain()
	c.get(sent).has("attempts.0.status_code", "500").has("attempts.1.failure", "name_not_found")
	c.post(sent+"/skip", ``).expect(200).has("status", "skipped").has("skip_reason", "skipped_by_owner")
	for _, action := range []string{"rotate-secret", "prepare-secret", "activate-secret", "discard-secret", "pause"} {
		c.post(path+"/"+action, "").expect(200)
	}
	c.get("/v1/deliveries").has("data.0.status", "held")
	c.post(path+"/resume", `{"backlog":"skip"}`).expect(200)
	c.get("/v1/deliveries?status=skipped").has("data.0.skip_reason", "backlog_skipped")
	recovery := path + "/recoveries/" + c.post(path+"/recover", sinceEver).expect(202).text("id")
	c.get(recovery).expect(200)
	c.get(path + "/recoveries").expect(200)
	c.get(path + "/backlog").expect(200)
	c.post(recovery+"/cancel", "").expect(200)
	c.get(path).expect(200)
	c.post("/v1/destinations", `{"url":"https://missing.example/a","event_types":["price.*"],"format":"slack",
		"filters":[{"field":"price.amount","op":"in","value":[1,"a"]},{"field":"price.id","op":"exists"}],
		"oauth2":{"token_url":"https://missing.example/token","client_id":"a","client_secret":"b","scopes":["c"]},
		"client_certificate":`+certificateJSON(deliverytest.Trusted().IssueClient("ERP", time.Now()))+`}`).expect(201)
	c.get("/v1/destinations").expect(200)
	c.delete(path).expect(200)
}

func TestADeliveredWebhookMatchesTheDocument(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	document := loadDocument(c)
	receiver, _ := r.Receiving(deliverytest.RespondWith(200))
	c.put(assetPath, `{"n":1}`).expect(201)
	c.post("/v1/callbacks/asset/ast_1", `{"n":2}`).expect(200)
	c.delete(assetPath).expect(200)
	for _, got := range receiver.Await(3) {
		validate := func(body string) error {
			request := got.Clone(t.Context())
			request.Body = io.NopCloser(strings.NewReader(body))
			return openapi3filter.ValidateRequest(t.Context(),
				inputFor(document, document.Webhooks["event"], request))
		}
		r.Must(validate(string(got.Body)))
		if validate(`{"unnamed":1,`+string(got.Body[1:])) == nil {
			t.Error("a field that the document does not name went unnoticed")
		}
	}
}

func TestTheDocumentNamesEveryOptionOfADestination(t *testing.T) {
	t.Parallel()
	document := loadDocument(newClient(t, deliverytest.New(t, storetest.MigratedSQLite(t))))
	item := document.Paths.Value("/v1/destinations/{id}")
	for place, schema := range map[string]*openapi3.SchemaRef{
		"creating": document.Paths.Value("/v1/destinations").Post.RequestBody.Value.GetMediaType(
			"application/json").Schema,
		"editing":    item.Patch.RequestBody.Value.GetMediaType("application/json").Schema,
		"the answer": item.Get.Responses.Status(200).Value.Content.Get("application/json").Schema,
	} {
		for _, name := range option.Names() {
			if schema.Value.Properties[name] == nil {
				t.Errorf("%s lacks %s", place, name)
			}
		}
	}
}

func certificateJSON(c endpoint.ClientCertificate) string {
	encoded, _ := json.Marshal(c) // It has only texts.
	return string(encoded)
}
