package api_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// wantNoTrace looks in every table and, on SQLite, in the files themselves.
func wantNoTrace(r *deliverytest.Rig, texts ...string) {
	r.T.Helper()
	stored := r.Database.Texts(r.T)
	if path := r.Database.Path(); path != "" {
		// Another process reads them, since closing the file in this one would drop SQLite's locks.
		files, err := exec.CommandContext(r.T.Context(), "cat", path, path+"-wal").Output()
		r.Must(err)
		stored += string(files)
	}
	for _, text := range texts {
		if at := strings.Index(stored, text); at >= 0 {
			r.T.Errorf("%q is still stored %d times, as in %q", text, strings.Count(stored, text),
				stored[max(0, at-80):min(len(stored), at+80)])
		}
	}
}

func echoBody(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "recebido: "+buyer) }

const buyer = "maria@compradora.example"

func TestErasingAnObjectLeavesOnlyAnAuditEntryAndRefusesLateRetries(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := newClient(t, r)
		_, d := r.Receiving(echoBody, "order.*")
		failing, _ := r.Receiving(deliverytest.RespondWith(404), "order.*")
		const object, state = "/v1/objects/order/ord_1", `{"buyer":"` + buyer + `"}`
		published := `{"id":"evt_1","type":"order.updated","data":{"object":{"id":"ord_1","buyer":"` + buyer + `"}}}`
		requests := []func() reply{
			func() reply { return c.with("Idempotency-Key", "new-"+buyer).put(object, state) },
			func() reply { return c.with("Idempotency-Key", "unchanged").put(object, state) },
			func() reply { return c.with("Idempotency-Key", "paid").patch(object, `{"status":"paid"}`) },
			func() reply { return c.with("Idempotency-Key", "event").post("/v1/events", orderEvent("", "ord_1")) },
			func() reply { return c.post("/v1/events", published) },
			func() reply { return c.post(batchPath, batchOf(published)) },
			func() reply {
				return c.with("Idempotency-Key", buyer).post(batchPath, batchOf(orderEvent("", "ord_1")))
			},
		}
		for _, request := range requests {
			deliverytest.Equal(t, "status class", request().status/100, 2)
		}
		namesake := c.put("/v1/objects/product/ord_1", `{}`).header.Get("Hubfy-Event-Id")
		r.Drain()

		c.post("/v1/objects/ordr/ord_1/erase", "").refused(404, "unknown_kind", "kind")
		c.post(object+"/erase", "").expect(200).has("erased_events", "5")
		c.post(object+"/erase", "").expect(200).has("erased_events", "0")
		for _, request := range requests {
			request().expect(410).has("error.code", "erased")
		}
		c.get(object).refused(404, "object_not_found", "")
		c.get("/v1/audit").has("data.0.action", "object.erased").has("data.0.target.id", "ord_1")
		deliverytest.Equal(t, "events", c.get("/v1/events").ids(), []string{namesake})
		r.Advance(time.Hour)
		deliverytest.Equal(t, "requests, with retries due", len(failing.Requests()), 5)
		figures, err := r.Service.CountDeliveries(t.Context(), r.Owner, model.DeliveryFilter{}, time.Hour)
		r.Must(err)
		deliverytest.Equal(t, "figures", figures, model.DeliveryCounts{})
		r.FinishErasures()
		wantNoTrace(r, buyer)

		c.put(object, `{"buyer":"another"}`).expect(201)
		r.FinishErasures()
		deliverytest.Equal(t, "deliveries of the new object", r.Count(d, model.Succeeded), 1)
	})
}

func TestAnErasureThatWasCutOffSendsNothingAndIsFinishedAfterARestart(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		hang, release := deliverytest.Hang()
		defer release()
		open, _ := r.Receiving(func(w http.ResponseWriter, request *http.Request) {
			hang(w, request)
			echoBody(w, request)
		}, "order.updated")
		receiver, d := r.Receiving(deliverytest.RespondWith(200))
		r.Act(r.Service.Pause, d)
		r.PublishMany("order.created", 450)
		key := r.Publish("order.updated").ObjectKey()
		open.Await(1)

		erasure, err := r.Store.StartErasure(t.Context(), r.Owner, key, model.At(r.Clock.Now()))
		r.Must(err)
		_, err = r.Store.AdvanceErasure(t.Context(), erasure, model.At(r.Clock.Now()))
		r.Must(err)
		later := r.Publish("order.created")
		release()
		r.Restart()
		r.Resume(d, "")
		r.Drain()
		deliverytest.Equal(t, "requests", len(receiver.Requests()), 1)
		r.FinishErasures()
		deliverytest.Equal(t, "deliveries", len(r.Deliveries(model.DeliveryFilter{})), 1)
		r.Expect(later, d, "succeeded 1.1=200")
		wantNoTrace(r, buyer)
	})
}

// Deleting rows that lie between others makes SQLite move those, and secure_delete misses the copies that this leaves.
func TestErasedTextIsGoneFromPagesThatWereRearranged(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	random := rand.New(rand.NewPCG(1, 3))
	for range 6 {
		var events []string
		for range 1000 {
			n := random.IntN(3)
			events = append(events, fmt.Sprintf(`{"type":"order.created","data":{"object":{"id":"ord_%d","x":"%s"}}}`,
				n, bytes.Repeat(fmt.Appendf(nil, "buyer-%d;", n), 1+random.IntN(80))))
		}
		c.post(batchPath, batchOf(events...)).expect(201)
	}
	kept := strings.Count(r.Database.Texts(t), "buyer-2")
	c.post("/v1/objects/order/ord_0/erase", "").expect(200)
	c.post("/v1/objects/order/ord_1/erase", "").expect(200)
	r.FinishErasures()
	wantNoTrace(r, "buyer-0", "buyer-1")
	deliverytest.Equal(t, "what was not erased", strings.Count(r.Database.Texts(t), "buyer-2"), kept)
	r.Stop()
	r.Must(store.CheckSQLite(t.Context(), r.Database.Path()))
}

func TestErasingWhatWasNeverStoredWipesNothing(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		passesAfterErasing := func(id string) int {
			newClient(t, r).post("/v1/objects/order/"+id+"/erase", "").expect(200).has("erased_events", "0")
			passes, err := r.Store.PassesToWipe(t.Context())
			r.Must(err)
			return len(passes)
		}
		r.PublishAbout("evt_1", "order.created", "ord_1")
		deliverytest.Equal(t, "wipes for an unknown id", passesAfterErasing("nobody"), 0)

		r.Clock.Advance(time.Hour)
		_, err := r.Store.PruneHistory(t.Context(), r.Owner.WorkspaceSeq, r.Now(), r.Now(), &model.Position{})
		r.Must(err)
		deliverytest.Equal(t, "wipes for an order that retention has pruned", passesAfterErasing("ord_1"), 1)
	})
}

func TestWipesOfALargeFileAreSpacedOut(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	for range 45 {
		r.PublishLarge(r.Owner, 1_000_000)
	}
	wiping := jobs.ErasedText(r.Store, r.Clock, r.Log)
	var waiting []int
	wipe := func() {
		r.Finish(wiping.Step)
		passes, err := r.Store.PassesToWipe(t.Context())
		r.Must(err)
		waiting = append(waiting, len(passes))
	}
	for _, id := range []string{"a", "b"} {
		c.do("PUT", "/v1/objects/order/"+id, `{"x":"buyer-`+id+`"}`).expect(201)
		c.post("/v1/objects/order/"+id+"/erase", "").expect(200)
		wipe()
	}
	for range 2 {
		r.Clock.Advance(time.Second)
		wipe()
	}
	deliverytest.Equal(t, "erasures left to wipe", waiting, []int{0, 1, 1, 0})
	deliverytest.Equal(t, "warnings", strings.Count(r.Logged.String(), "erased text remains"), 0)
	wantNoTrace(r, "buyer-a", "buyer-b")
}

func TestWipingGoesOnBesideAnotherProgramsReadAndSaysWhatRemains(t *testing.T) {
	r := newRig(t)
	c := newClient(t, r)
	wiping := jobs.ErasedText(r.Store, r.Clock, r.Log)
	for _, id := range []string{"a", "b"} {
		c.post("/v1/events", fmt.Sprintf(`{"type":"order.created","data":{"object":{"id":%q,"x":"buyer-%s"}}}`, id, id)).
			expect(201)
	}
	other, err := sql.Open("sqlite", r.Database.Path())
	r.Must(err)
	t.Cleanup(func() { r.Must(other.Close()) })
	read, err := other.BeginTx(t.Context(), nil)
	r.Must(err)
	r.Must(read.QueryRowContext(t.Context(), `SELECT count(*) FROM events`).Scan(new(int)))
	expectWaiting := func(want int) {
		t.Helper()
		r.Finish(wiping.Step)
		passes, err := r.Store.PassesToWipe(t.Context())
		r.Must(err)
		deliverytest.Equal(t, "erasures whose text may remain", len(passes), want)
	}

	c.post("/v1/objects/order/a/erase", "").expect(200)
	expectWaiting(1)
	r.Advance(time.Minute)
	c.post("/v1/objects/order/b/erase", "").expect(200)
	expectWaiting(2)
	deliverytest.Equal(t, "warnings", strings.Count(r.Logged.String(), "erased text remains"), 1)

	r.Must(read.Rollback())
	// Each try holds up all writes, so the next is not made at once.
	expectWaiting(2)
	r.Advance(time.Minute)
	expectWaiting(0)
	wantNoTrace(r, "buyer-a", "buyer-b")
	deliverytest.Equal(t, "the all-clear", strings.Contains(r.Logged.String(), "is now gone"), true)
}

func TestAWipeThatOutlastsAWorkspacesLastPassDoesNotCountForIt(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		erasing := jobs.Erasures(r.Store, r.Clock)
		_, err := r.Accounts.DeleteWorkspace(t.Context(), model.Platform(), r.Workspace.ID)
		r.Must(err)
		r.Finish(erasing.Step)
		first, err := r.Store.PassesToWipe(t.Context())
		r.Must(err)
		wiped := store.WipedPasses{}
		_, err = r.Store.Wipe(t.Context(), first, wiped)
		r.Must(err)

		r.Advance(time.Hour)
		r.Finish(erasing.Step)
		r.Must(r.Store.FinishWipe(t.Context(), wiped))
		last, err := r.Store.PassesToWipe(t.Context())
		r.Must(err)
		deliverytest.Equal(t, "passes to wipe, before and after", []int{len(first), len(last)}, []int{1, 1})
	})
}
