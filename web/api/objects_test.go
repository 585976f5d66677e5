package api_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
)

const assetPath = "/v1/objects/asset/ast_1"

func (c client) put(path, body string) reply   { return c.do(http.MethodPut, path, body) }
func (c client) patch(path, body string) reply { return c.do(http.MethodPatch, path, body) }
func (c client) delete(path string) reply      { return c.do(http.MethodDelete, path, "") }

func (r reply) eventID() string { return r.header.Get("Hubfy-Event-Id") }

// eventOf fetches the event that a write made.
func (c client) eventOf(write reply) reply {
	c.t.Helper()
	if write.eventID() == "" {
		c.t.Fatalf("%s made no event: %d %s", write.asked, write.status, write.body)
	}
	return c.get("/v1/events/" + write.eventID()).expect(200)
}

func TestEachWriteOfAnObjectMakesItsEvent(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	receiver, _ := r.Receiving(deliverytest.RespondWith(200))
	const who = `"id":"ast_1","object":"asset"`
	events := 0
	for _, step := range []struct {
		method, path, body       string
		status                   int
		action, fields, previous string
	}{
		{
			"PUT", assetPath, `{` + who + `,"price":19.90,"meta":{"a":1,"b":2}}`, 201, "created",
			`"price":19.90,"meta":{"a":1,"b":2}`, `{}`,
		},
		{
			"PUT", assetPath, `{"meta":{"b":2,"a":1},"price":19.9}`, 200, "",
			`"price":19.90,"meta":{"a":1,"b":2}`, ``,
		},
		{
			"PATCH", assetPath, `{"meta":{"a":1}}`, 200, "updated", `"price":19.90,"meta":{"a":1}`,
			`{"meta":{"a":1,"b":2}}`,
		},
		{"PATCH", assetPath, `{"price":null}`, 200, "updated", `"price":null,"meta":{"a":1}`, `{"price":19.90}`},
		{"PATCH", assetPath, `{}`, 200, "", `"price":null,"meta":{"a":1}`, ``},
		{
			"PUT", assetPath, `{` + who + `,"n":9007199254740992}`, 200, "updated", `"n":9007199254740992`,
			`{"price":null,"meta":{"a":1},"n":null}`,
		},
		{
			"POST", "/v1/callbacks/asset/ast_1", `{"n":9007199254740993}`, 200, "updated", `"n":9007199254740993`,
			`{"n":9007199254740992}`,
		},
		{"DELETE", assetPath, ``, 200, "deleted", `"n":9007199254740993,"deleted":true`, `{}`},
		{"PUT", assetPath, `{` + who + `,"again":[]}`, 201, "created", `"again":[]`, `{}`},
	} {
		write := c.do(step.method, step.path, step.body).expect(step.status)
		state := `{` + who + `,` + step.fields + `}`
		deliverytest.Equal(t, write.asked, write.body, state)
		if step.action != "deleted" {
			deliverytest.Equal(t, "GET after "+write.asked, c.get(assetPath).body, state)
		}
		if step.action == "" {
			deliverytest.Equal(t, write.asked+": event", write.eventID(), "")
			continue
		}
		events++
		made := c.eventOf(write).has("type", "asset."+step.action)
		data := `"data":{"object":` + state + `,"previous_attributes":` + step.previous + `}`
		if !strings.Contains(made.body, data) {
			t.Errorf("%s made %s, want %s", write.asked, made.body, data)
		}
		deliverytest.Equal(t, "delivered", string(receiver.Await(events)[events-1].Body), made.body)
	}
	deliverytest.Equal(t, "events", len(c.get("/v1/events").ids()), events)
}

func TestAMissingObjectIsToldFromADeletedOne(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		absent := func(c client, code string) {
			t.Helper()
			for _, response := range []reply{
				c.get(assetPath), c.patch(assetPath, `{}`), c.delete(assetPath),
				c.post("/v1/callbacks/asset/ast_1", `{}`),
			} {
				response.refused(404, code, "")
			}
		}
		c.post("/v1/events", `{"type":"asset.created","data":{"object":{"id":"ast_1"}}}`).expect(201)
		c.put("/v1/objects/order/ast_1", `{}`).expect(201)
		absent(c, "object_not_found")

		c.put(assetPath, `{}`).expect(201)
		c.post("/v1/events", `{"type":"asset.deleted","data":{"object":{"id":"ast_1"}}}`).expect(201)
		_, outsider := r.NewWorkspace("Outra")
		absent(c.as(r, outsider, model.ScopeFull), "object_not_found")

		c.delete(assetPath).expect(200)
		absent(c, "object_deleted")
	})
}

func TestObjectsListNewestFirstWithoutTheDeleted(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		for _, path := range []string{"order/a", "order/b", "order/c", "price/x", "order/d"} {
			c.put("/v1/objects/"+path, `{}`).expect(201)
		}
		c.delete("/v1/objects/order/c").expect(200)
		first := c.get("/v1/objects/order?limit=2").has("meta.has_more", "true")
		deliverytest.Equal(t, "first page", first.ids(), []string{"d", "b"})
		last := c.get("/v1/objects/order?limit=2&cursor="+first.text("meta.next_cursor")).has("meta.has_more", "false")
		deliverytest.Equal(t, "last page", last.ids(), []string{"a"})
		c.get("/v1/objects/customer").refused(404, "unknown_kind", "kind")
	})
}

func TestTheRequestIDOfAWrite(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	write := c.put(assetPath, `{}`)
	made := write.header.Get("X-Request-Id")
	deliverytest.Equal(t, made+" starts with req_", strings.HasPrefix(made, "req_"), true)
	c.eventOf(write).has("request.id", made)
	c.eventOf(c.post("/v1/callbacks/asset/ast_1", `{"n":1}`)).has("request.id", "null")
	named := c.with("X-Request-Id", "mine")
	c.eventOf(named.patch(assetPath, `{"n":2}`)).has("request.id", "mine")
	c.eventOf(named.post("/v1/callbacks/asset/ast_1", `{"n":3}`)).has("request.id", "mine")
}

func TestARetriedWriteCannotUndoALaterOne(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		create := c.with("Idempotency-Key", "create")
		idle := c.with("Idempotency-Key", "idle")
		remove := c.with("Idempotency-Key", "remove")
		first := create.put(assetPath, `{"n":1,"m":2}`).expect(201)
		idle.patch(assetPath, `{"n":1}`).expect(200)
		removed := remove.delete(assetPath).expect(200)
		c.put(assetPath, `{"n":5}`).expect(201)

		again := create.put(assetPath, `{"m":2, "n":1}`).expect(200)
		deliverytest.Equal(t, "repeat", []string{again.body, again.eventID()}, []string{first.body, first.eventID()})
		deliverytest.Equal(t, "event of a write that changed nothing",
			idle.patch(assetPath, `{"n":1}`).expect(200).has("n", "1").eventID(), "")
		deliverytest.Equal(t, "event of the deletion",
			remove.delete(assetPath).expect(200).eventID(), removed.eventID())
		for _, other := range []reply{
			create.put(assetPath, `{"n":2}`), create.patch(assetPath, `{"n":1,"m":2}`),
			create.put(assetPath+"x", `{"n":1,"m":2}`), create.post("/v1/events", order),
		} {
			other.refused(409, "idempotency_conflict", "")
		}
		c.get(assetPath).has("n", "5")
		deliverytest.Equal(t, "events", len(c.get("/v1/events").ids()), 3)
	})
}

func TestObjectIDsSurviveThePath(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		for _, id := range []string{
			"a/b", "a%2Fb", "a b", "a+b", "100%", "%41", "A", "a", "ação", "gid://shop/Order/1?x=%20#é",
			`"q"\`, "a:b,c;d",
		} {
			path := "/v1/objects/order/" + url.PathEscape(id)
			write := c.put(path, `{}`).expect(201).has("id", id).has("object", "order")
			c.get(path).expect(200).has("id", id)
			deliverytest.Equal(t, "events of "+id,
				c.get("/v1/events?object_id="+url.QueryEscape(id)).ids(), []string{write.eventID()})
		}
	})
}

func TestABadWriteNamesTheFieldAndStoresNothing(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r).with("Idempotency-Key", "unspent")
	for _, bad := range []struct {
		path, body  string
		status      int
		code, field string
	}{
		{assetPath, ``, 400, "invalid_json", "body"},
		{assetPath, `{"a":1,"a":2}`, 400, "invalid_json", "body"},
		{assetPath, "{\"a\":\"\xff\"}", 400, "invalid_json", "body"},
		{assetPath, `[]`, 422, "wrong_type", "body"},
		{assetPath, `{"id":"other"}`, 422, "mismatch", "id"},
		{assetPath, `{"object":"order"}`, 422, "mismatch", "object"},
		{assetPath, `{"deleted":true}`, 422, "reserved_field", "deleted"},
		{assetPath, `{"a":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + `}`, 422, "too_deep", "body"},
		{assetPath, `{"a":"` + strings.Repeat("x", 1<<20) + `"}`, 413, "too_large", ""},
		{"/v1/objects/customer/1", `{}`, 404, "unknown_kind", "kind"},
		{"/v1/objects/asset/%20", `{}`, 422, "required", "id"},
		{"/v1/objects/asset/a%0Ab", `{}`, 422, "not_plain_text", "id"},
		{"/v1/objects/asset/" + strings.Repeat("x", 256), `{}`, 422, "too_long", "id"},
	} {
		c.put(bad.path, bad.body).refused(bad.status, bad.code, bad.field)
	}
	deliverytest.Equal(t, "events", c.get("/v1/events").ids(), nil)
	deliverytest.Equal(t, "objects", c.get("/v1/objects/asset").ids(), nil)
	c.put(assetPath, `{}`).expect(201)
}

func TestPatchesCannotGrowAnObjectPastTheLimit(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	half := strings.Repeat("x", 600<<10)
	first := c.put(assetPath, `{"a":"`+half+`"}`).expect(201)
	c.patch(assetPath, `{"b":"`+half+`"}`).refused(413, "too_large", "object")
	deliverytest.Equal(t, "unchanged", c.get(assetPath).body == first.body, true)
}

// The worst case: one large field is replaced by as many tiny ones as fit, each of which gets a previous value of null.
func TestTheEventOfAnObjectWriteStaysUnderTheStatedLimit(t *testing.T) {
	const statedLimit = 7 << 20 / 2
	c := newClient(t, newRig(t))
	c.put(assetPath, `{"x":"`+strings.Repeat("x", jsondoc.MaxBytes-10)+`"}`).expect(201)
	tiny := []byte("{")
	for i := int64(36); len(tiny) < jsondoc.MaxBytes-20; i++ {
		if name := strconv.FormatInt(i, 36); name != "id" {
			tiny = append(tiny, `"`+name+`":0,`...)
		}
	}
	c.put(assetPath, string(tiny)+`"z":0}`).expect(200)
	if size := len(c.get("/v1/events?limit=1").expect(200).body); size < 3<<20 || size > statedLimit {
		t.Errorf("the event has %d bytes, want between 3 MiB and %d", size, statedLimit)
	}
}

func TestAPublishKeyWritesObjectsAndAReadKeyOnlyReadsThem(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	publisher := c.as(r, r.Owner, model.ScopePublish)
	reader := c.as(r, r.Owner, model.ScopeRead)
	publisher.put(assetPath, `{"n":1}`).expect(201)
	for _, write := range []reply{
		reader.put(assetPath, `{}`), reader.patch(assetPath, `{"n":2}`), reader.delete(assetPath),
		reader.post("/v1/callbacks/asset/ast_1", `{"n":2}`),
	} {
		write.refused(403, "forbidden", "")
	}
	reader.get(assetPath).has("n", "1")
	deliverytest.Equal(t, "listed", reader.get("/v1/objects/asset").ids(), []string{"ast_1"})
	publisher.patch(assetPath, `{"n":2}`).expect(200)
	publisher.post("/v1/callbacks/asset/ast_1", `{"n":3}`).expect(200)
	publisher.delete(assetPath).expect(200)
}

func TestWhatACatalogAddsMatchesWildcards(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	_, all := r.Receiving(deliverytest.RespondWith(200), "*")
	_, orders := r.Receiving(deliverytest.RespondWith(200), "order.*")
	_, created := r.Receiving(deliverytest.RespondWith(200), "order.created")
	r.Must(r.Service.CatalogOf(r.Owner).Extend([]byte(
		`{"kinds":[{"name":"plan"}],"types":[{"name":"order.refunded","description":"Refunded."}]}`)))
	r.Publish("order.refunded")
	c.eventOf(c.put("/v1/objects/plan/1", `{}`)).has("type", "plan.created")
	r.Drain()
	deliverytest.Equal(t, "delivered", []int{
		r.Count(all, model.Succeeded), r.Count(orders, model.Succeeded), r.Count(created, model.Succeeded),
	}, []int{2, 1, 0})
}
