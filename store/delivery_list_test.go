package store_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
)

// walk pages through a list, and calls between after each page.
func walk[Row any](
	r *deliverytest.Rig, limit int, list func(model.Page) (model.List[Row], error), id func(Row) string, between func(),
) (ids []string) {
	for page, more := (model.Page{Limit: limit}), true; more; between() {
		got, err := list(page)
		r.Must(err)
		for _, row := range got.Rows {
			ids = append(ids, id(row))
		}
		page.After, more = model.ParseCursor(got.Next)
	}
	return ids
}

func eventIDs(r *deliverytest.Rig, f model.EventFilter, between func()) []string {
	return walk(r, 7, func(page model.Page) (model.List[model.Event], error) {
		return r.Store.Events(r.T.Context(), r.Owner.WorkspaceSeq, f, page)
	}, func(e model.Event) string { return e.ID }, between)
}

func deliveryIDs(r *deliverytest.Rig, f model.DeliveryFilter, between func()) []string {
	return walk(r, 25, func(page model.Page) (model.List[model.Delivery], error) {
		return r.Store.Deliveries(r.T.Context(), r.Owner.WorkspaceSeq, f, page)
	}, model.Delivery.ID, between)
}

func TestPagingMeetsRowsOfOneMillisecondOnceDespiteInserts(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(200))
		r.Act(r.Service.Pause, d)
		var events, deliveries []string
		insert := func() {
			e := r.Publish([]string{"order.created", "price.created", "asset.created"}[len(events)%3])
			events = slices.Insert(events, 0, e.ID)
			deliveries = slices.Insert(deliveries, 0, r.History(e, d).ID())
		}
		for range 120 {
			insert()
		}
		want := slices.Clone(events)
		deliverytest.Equal(t, "events", eventIDs(r, model.EventFilter{}, insert), want)
		want = slices.Clone(deliveries)
		deliverytest.Equal(t, "deliveries", deliveryIDs(r, model.DeliveryFilter{}, insert), want)
	})
}

// past is a history with every status in it, newest first, read without any list.
type past struct {
	events       []model.Event
	deliveries   []model.Delivery
	destinations []string
	periods      []model.Period
}

func makePast(r *deliverytest.Rig) (p past) {
	r.Schedule = policy.Schedule{time.Minute}
	r.Restart()
	_, healthy := r.Receiving(deliverytest.RespondWith(200), "order.*")
	_, failing := r.Receiving(deliverytest.RespondWith(500))
	_, paused := r.Receiving(deliverytest.RespondWith(200))
	r.Act(r.Service.Pause, paused)
	_, neighbour := r.NewWorkspace("Outra")
	start := model.At(r.Clock.Now())
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 30 {
		body := fmt.Appendf(nil, `{"type":"%s.created","data":{"object":{"id":"obj_%d"}},"request":{"id":"req_%d"}}`,
			[]string{"order", "price"}[random.IntN(2)], random.IntN(3), random.IntN(3))
		e, _, err := r.Service.Publish(r.T.Context(), r.Owner, r.Origin(), body)
		r.Must(err)
		// The same ids in another workspace must never show.
		_, _, err = r.Service.Publish(r.T.Context(), neighbour, r.Origin(), e.Body)
		r.Must(err)
		p.events = slices.Insert(p.events, 0, e)
		if i%5 == 0 {
			r.Advance(30 * time.Second)
		}
		if i == 12 {
			r.Resume(paused, delivery.SkipBacklog)
			r.Act(r.Service.Pause, paused)
		}
	}
	r.Drain()
	for _, e := range p.events {
		stored, err := r.Store.Event(r.T.Context(), r.Owner.WorkspaceSeq, e.ID)
		r.Must(err)
		rows, err := r.Store.DeliveriesOf(r.T.Context(), stored)
		r.Must(err)
		p.deliveries = append(p.deliveries, rows...)
	}
	slices.SortFunc(p.deliveries, func(a, b model.Delivery) int {
		return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(b.Seq, a.Seq))
	})
	p.destinations = []string{"", healthy.ID, failing.ID, paused.ID, "dst_unknown"}
	p.periods = []model.Period{
		{}, {Since: start.Add(time.Minute)}, {Since: start.Add(30 * time.Second), Until: start.Add(2 * time.Minute)},
	}
	return p
}

// vary returns each filter once for each value.
func vary[Filter, Value any](filters []Filter, field func(*Filter) *Value, values ...Value) (all []Filter) {
	for _, f := range filters {
		for _, value := range values {
			*field(&f) = value
			all = append(all, f)
		}
	}
	return all
}

func passes[Text ~string](filter, value Text) bool { return filter == "" || filter == value }

func within(p model.Period, at model.Millis) bool {
	return at >= p.Since && (p.Until == 0 || at <= p.Until)
}

func TestEveryMixOfDeliveryFiltersAgreesWithANaiveOne(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		type filter = model.DeliveryFilter
		p := makePast(r)
		for _, status := range model.Statuses {
			deliverytest.Equal(t, "the past has "+string(status),
				slices.ContainsFunc(p.deliveries, func(d model.Delivery) bool {
					return d.Status == status
				}), true)
		}
		filters := vary([]filter{{}}, func(f *filter) *string { return &f.DestinationID }, p.destinations...)
		filters = vary(filters, func(f *filter) *string { return &f.EventID }, "", p.events[10].ID)
		filters = vary(filters, func(f *filter) *string { return &f.ObjectID }, "",
			p.events[10].ObjectID, "obj_unknown")
		filters = vary(filters, func(f *filter) *string { return &f.Type }, "", "order.created", "price.created")
		filters = vary(filters, func(f *filter) *model.Status { return &f.Status },
			append([]model.Status{""}, model.Statuses...)...)
		for _, f := range vary(filters, func(f *filter) *model.Period { return &f.Period }, p.periods...) {
			var want []string
			for _, d := range p.deliveries {
				if passes(f.DestinationID, d.Destination.ID) && passes(f.EventID, d.EventID) &&
					passes(f.ObjectID, d.ObjectID) &&
					passes(f.Type, d.EventType) && passes(f.Status, d.Status) && within(f.Period, d.At) {
					want = append(want, d.ID())
				}
			}
			deliverytest.Equal(t, fmt.Sprintf("deliveries for %+v", f), deliveryIDs(r, f, func() {}), want)
		}
	})
}

func TestEveryMixOfEventFiltersAgreesWithANaiveOne(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		type filter = model.EventFilter
		p := makePast(r)
		filters := vary([]filter{{}}, func(f *filter) *string { return &f.Type }, "", "order.created", "asset.created")
		filters = vary(filters, func(f *filter) *string { return &f.ObjectID }, "", "obj_1", "obj_unknown")
		filters = vary(filters, func(f *filter) *string { return &f.RequestID }, "", "req_1", "req_unknown")
		filters = append(filters, filter{ObjectID: "obj_1", Kind: "price"}, filter{ID: p.events[10].ID})
		for _, f := range vary(filters, func(f *filter) *model.Period { return &f.Period }, p.periods...) {
			var want []string
			for _, e := range p.events {
				if passes(f.ID, e.ID) && passes(f.Type, e.Type) && strings.HasPrefix(e.Type, f.Kind) &&
					passes(f.ObjectID, e.ObjectID) &&
					passes(f.RequestID, e.RequestID) && within(f.Period, e.ReceivedAt) {
					want = append(want, e.ID)
				}
			}
			deliverytest.Equal(t, fmt.Sprintf("events for %+v", f), eventIDs(r, f, func() {}), want)
		}
	})
}
