package delivery_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

func writeOrder(r *deliverytest.Rig, how delivery.Write, body string) (delivery.Written, error) {
	return r.Service.WriteObject(r.T.Context(), r.Owner, r.Origin(), how,
		model.ObjectKey{Kind: "order", ID: "ord_1"}, []byte(body))
}

type eventData struct {
	Object   map[string]any `json:"object"`
	Previous map[string]any `json:"previous_attributes"`
}

// checkChain checks that each event, in list order, leads back to the one before it.
// It returns their data, oldest first.
func checkChain(r *deliverytest.Rig) (chain []eventData) {
	r.T.Helper()
	list, err := r.Store.Events(r.T.Context(), r.Owner.WorkspaceSeq, model.EventFilter{ObjectID: "ord_1"},
		model.Page{Limit: 1000})
	r.Must(err)
	for _, row := range slices.Backward(list.Rows) {
		e, err := r.Store.Event(r.T.Context(), r.Owner.WorkspaceSeq, row.ID)
		r.Must(err)
		var body struct{ Data eventData }
		r.Must(json.Unmarshal(e.Body, &body))
		if len(chain) > 0 {
			deliverytest.Equal(r.T, "the state before "+string(e.Body),
				withoutNulls(body.Data.Object, body.Data.Previous), withoutNulls(chain[len(chain)-1].Object))
		}
		chain = append(chain, body.Data)
	}
	return chain
}

// withoutNulls lays states over each other, and drops what is null: absent reads as that.
func withoutNulls(states ...map[string]any) map[string]any {
	merged := map[string]any{}
	for _, state := range states {
		maps.Copy(merged, state)
	}
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	return merged
}

func TestRacingWritersFormOneChain(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		const writers, each = 16, 5
		var group sync.WaitGroup
		for writer := range writers {
			group.Go(func() {
				for n := range each {
					// Every other reading of the clock goes back, as between two nodes.
					r.Clock.Advance(time.Duration(1-writer%2*2) * time.Second)
					_, err := writeOrder(r, delivery.Put, fmt.Sprintf(`{"by":%d,"n":%d}`, writer, n))
					deliverytest.ErrorIs(t, "write", err, nil)
				}
			})
		}
		group.Wait()
		chain := checkChain(r)
		deliverytest.Equal(t, "events", len(chain), writers*each)
		stored, err := r.Service.Object(t.Context(), r.Owner, model.ObjectKey{Kind: "order", ID: "ord_1"})
		r.Must(err)
		var state map[string]any
		r.Must(json.Unmarshal(stored.State, &state))
		deliverytest.Equal(t, "state", state, chain[len(chain)-1].Object)
	})
}

func TestRacingRepeatsOfAWriteMakeOneEvent(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		from := r.Origin()
		from.IdempotencyKey = "once"
		var group sync.WaitGroup
		told := make([]string, 10)
		for i := range told {
			group.Go(func() {
				written, err := r.Service.WriteObject(t.Context(), r.Owner, from, delivery.Create,
					model.ObjectKey{Kind: "order", ID: "ord_1"}, []byte(`{}`))
				deliverytest.ErrorIs(t, "write", err, nil)
				told[i] = written.EventID
			})
		}
		group.Wait()
		deliverytest.Equal(t, "events told of and stored",
			[]int{len(slices.Compact(told)), len(checkChain(r))}, []int{1, 1})
	})
}

func TestPreviousAttributesLeadBackToTheOldState(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		random := rand.New(rand.NewPCG(3, 14))
		values := []string{
			`null`, `0`, `19.9`, `19.90`, `"19.9"`, `""`, `false`, `[]`, `{}`, `[1,2]`, `[2,1]`, `{"x":1,"y":null}`,
			`{"y":null,"x":1.0}`, `{"x":1}`,
		}
		var model map[string]any
		for step := range 150 {
			fields := map[string]json.RawMessage{}
			for range random.IntN(3) {
				fields[[]string{"a", "b", "ç"}[random.IntN(3)]] = json.RawMessage(values[random.IntN(len(values))])
			}
			body, err := json.Marshal(fields)
			r.Must(err)
			how := delivery.Put
			next := map[string]any{"id": "ord_1", "object": "order"}
			if step > 0 && random.IntN(2) == 0 {
				how = delivery.Patch
				next = maps.Clone(model)
			}
			stated := map[string]any{}
			r.Must(json.Unmarshal(body, &stated))
			maps.Copy(next, stated)
			written, err := writeOrder(r, how, string(body))
			r.Must(err)
			var state map[string]any
			r.Must(json.Unmarshal(written.State, &state))
			what := fmt.Sprintf("%s %s over %v", how, body, model)
			deliverytest.Equal(t, what, state, next)
			deliverytest.Equal(t, what+" makes an event",
				written.EventID != "", fmt.Sprintf("%#v", next) != fmt.Sprintf("%#v", model))
			model = next
		}
		for _, data := range checkChain(r) {
			for name, before := range data.Previous {
				if before != nil && fmt.Sprintf("%#v", before) == fmt.Sprintf("%#v", data.Object[name]) {
					t.Errorf("%s did not change in %v", name, data)
				}
			}
		}
	})
}

func TestCreateNeedsANewObjectAndReplaceAnOldOne(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		for i, step := range []struct {
			how  delivery.Write
			want error
		}{
			{delivery.Replace, problem.ObjectNotFound}, {delivery.Create, nil}, {delivery.Create, problem.ObjectExists},
			{delivery.Replace, nil},
			{delivery.Delete, nil}, {delivery.Replace, problem.ObjectDeleted}, {delivery.Create, nil},
		} {
			_, err := writeOrder(r, step.how, `{}`)
			deliverytest.ErrorIs(t, fmt.Sprint(i, " ", step.how), err, step.want)
		}
	})
}
