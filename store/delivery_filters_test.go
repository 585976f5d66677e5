package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

func statusCodes(typed string) model.StatusCodes {
	codes, _ := model.ParseStatusCodes(typed)
	return codes
}

// reopenWithoutServer leaves the rig with a store alone, so that nothing changes the rows that a test writes.
func reopenWithoutServer(r *deliverytest.Rig) {
	r.Stop()
	s := r.Database.Open(r.T)
	r.T.Cleanup(func() { s.Close() })
	r.Store = s
}

// variedPast is makePast with several codes, firewalls' answers, and a skipped backlog that is not yet marked.
func variedPast(r *deliverytest.Rig) past {
	p := makePast(r)
	reopenWithoutServer(r)
	for _, statement := range []string{
		`UPDATE deliveries SET last_status_code = 404 WHERE last_status_code = 500 AND event_seq % 3 = 0`,
		`UPDATE deliveries SET last_status_code = 503 WHERE status <> 'succeeded' AND event_seq % 5 = 0`,
		`UPDATE deliveries SET last_status_code = 202 WHERE status = 'succeeded' AND event_seq % 3 = 0`,
		`UPDATE deliveries SET challenged = TRUE WHERE status = 'succeeded' AND event_seq % 5 < 2`,
		`UPDATE deliveries SET status = 'pending' WHERE status = 'skipped' AND event_seq < 12`,
	} {
		r.Must(r.Store.Exec(statement))
	}
	for i, d := range p.deliveries {
		history, err := r.Store.History(r.T.Context(), r.Owner.WorkspaceSeq, d.ID())
		r.Must(err)
		p.deliveries[i] = history.Delivery
	}
	return p
}

func (p past) matches(f model.DeliveryFilter, d model.Delivery) bool {
	e := p.events[slices.IndexFunc(p.events, func(e model.Event) bool { return e.ID == d.EventID })]
	codes := f.StatusCodes
	return passes(f.DestinationID, d.Destination.ID) && passes(f.ID, d.ID()) && passes(f.ObjectID, d.ObjectID) &&
		passes(f.RequestID, e.RequestID) && passes(f.Type, d.EventType) && passes(f.Status, d.Status) &&
		passes(f.Outcome, d.Outcome()) && within(f.Period, d.At) &&
		(!codes.IsSet() || d.LastStatusCode >= codes.Lowest && d.LastStatusCode <= codes.Highest)
}

func (p past) idsMatching(filters ...model.DeliveryFilter) (ids []string) {
	for _, d := range p.deliveries {
		if slices.ContainsFunc(filters, func(f model.DeliveryFilter) bool { return p.matches(f, d) }) {
			ids = append(ids, d.ID())
		}
	}
	return ids
}

// sometimes returns one of the values, once in so many times, and otherwise the zero value.
func sometimes[Value any](random *rand.Rand, oneIn int, values ...Value) (value Value) {
	if random.IntN(oneIn) == 0 {
		value = values[random.IntN(len(values))]
	}
	return value
}

func (p past) randomFilter(random *rand.Rand) model.DeliveryFilter {
	return model.DeliveryFilter{
		DestinationID: sometimes(random, 3, p.destinations...),
		ID:            sometimes(random, 12, p.deliveries[random.IntN(len(p.deliveries))].ID(), "dlv_x"),
		ObjectID:      sometimes(random, 6, "obj_1"),
		RequestID:     sometimes(random, 8, "req_1"),
		Type:          sometimes(random, 3, "order.created", "price.created"),
		Status:        sometimes(random, 3, model.Statuses...),
		Outcome:       sometimes(random, 2, model.Delivered, model.OnTheWay, model.NotDelivered),
		StatusCodes:   statusCodes(sometimes(random, 2, "200", "202", "2xx", "404", "4xx", "503", "5xx", "302")),
		Period:        sometimes(random, 3, p.periods...),
	}
}

func TestListsCountsAndUnionsOfFiltersAgreeWithNaiveOnes(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := variedPast(r)
		workspace := r.Owner.WorkspaceSeq
		random := rand.New(rand.NewPCG(5, 6))
		for range 400 {
			f := p.randomFilter(random)
			want := p.idsMatching(f)
			deliverytest.Equal(t, fmt.Sprintf("deliveries for %+v", f), deliveryIDs(r, f, func() {}), want)

			limit := 1 + random.IntN(40)
			count, err := r.Store.CountMatches(workspace, f, limit)
			r.Must(err)
			deliverytest.Equal(t, fmt.Sprintf("count up to %d for %+v", limit, f), count, min(len(want), limit))

			other := p.randomFilter(random)
			other.Period = f.Period
			either := walk(r, 25, func(page model.Page) (model.List[model.Delivery], error) {
				return r.Store.DeliveriesOfAny(t.Context(), workspace, []model.DeliveryFilter{f, other}, page)
			}, model.Delivery.ID, func() {})
			deliverytest.Equal(t, fmt.Sprintf("deliveries for %+v or %+v", f, other), either, p.idsMatching(f, other))
		}
		codes, err := r.Store.ErrorStatusCodes(t.Context(), workspace)
		r.Must(err)
		deliverytest.Equal(t, "the codes of refusals", codes, []int{404, 500, 503})
	})
}

func TestAPageSiftsOnlySoFarAndTheNextGoesOn(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(204))
		oldest := r.History(r.Deliver(), d)
		reopenWithoutServer(r)
		r.Must(r.Store.Exec(fmt.Sprintf(`
			WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %d)
			INSERT INTO deliveries (
				workspace_seq, destination_seq, event_seq, type, received_at, status, epoch, due_at,
				last_status_code, challenged)
			SELECT workspace_seq, destination_seq, event_seq + n, type, received_at + n, status, 0, 0, 202, TRUE
			FROM deliveries, numbers`, store.MaxSifted+10)))

		for _, f := range []model.DeliveryFilter{{StatusCodes: statusCodes("204")}, {Outcome: model.Delivered}} {
			first, err := r.Store.Deliveries(t.Context(), r.Owner.WorkspaceSeq, f, model.Page{Limit: 25})
			r.Must(err)
			deliverytest.Equal(t, "rows of the first page", len(first.Rows), 0)
			deliverytest.Equal(t, "all pages", deliveryIDs(r, f, func() {}), []string{oldest.ID()})
		}
	})
}

func TestAPageReadsOnlyPartOfAnObjectsLongHistory(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(200))
		oldest := r.History(r.Deliver(), d)
		reopenWithoutServer(r)
		r.Must(r.Store.Exec(fmt.Sprintf(`
			WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %d)
			INSERT INTO events (id, workspace_seq, type, object_id, source, received_at, body)
			SELECT id || n, workspace_seq, type, object_id, source, received_at + n, body FROM events, numbers`,
			store.MaxSifted+10)))

		for isLong, wantRows := range map[bool]int{false: 1, true: 0} {
			f := model.DeliveryFilter{ObjectID: oldest.ObjectID, HasLongHistory: isLong}
			first, err := r.Store.Deliveries(t.Context(), r.Owner.WorkspaceSeq, f, model.Page{Limit: 25})
			r.Must(err)
			deliverytest.Equal(t, "rows of the first page", len(first.Rows), wantRows)
			deliverytest.Equal(t, "all pages", deliveryIDs(r, f, func() {}), []string{oldest.ID()})
		}
	})
}

func TestFiltersByOutcomeAndCodeUseTheirIndexes(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		p := variedPast(r)
		s := r.Store
		failing := p.destinations[2]
		for _, c := range []struct {
			filter model.DeliveryFilter
			index  string
		}{
			{model.DeliveryFilter{StatusCodes: statusCodes("5xx")}, "refusals_by_workspace"},
			{model.DeliveryFilter{StatusCodes: statusCodes("404"), DestinationID: failing}, "refusals_by_destination"},
			{model.DeliveryFilter{StatusCodes: statusCodes("5xx"), Outcome: model.OnTheWay}, "refusals_by_destination"},
			{model.DeliveryFilter{StatusCodes: statusCodes("202")}, "deliveries_by_workspace"},
			{model.DeliveryFilter{Outcome: model.NotDelivered}, "deliveries_challenged"},
			{model.DeliveryFilter{Outcome: model.Delivered}, "deliveries_by_workspace"},
			{model.DeliveryFilter{RequestID: "req_1", Outcome: model.Delivered}, "events_by_request"},
			{model.DeliveryFilter{ID: p.deliveries[0].ID()}, "deliveries_by_event"},
		} {
			plans, err := s.Plans(func() {
				_, err := s.Deliveries(t.Context(), r.Owner.WorkspaceSeq, c.filter, model.Page{Limit: 25})
				r.Must(err)
				_, err = s.CountMatches(r.Owner.WorkspaceSeq, c.filter, model.CountCap)
				r.Must(err)
			})
			r.Must(err)
			for statement, plan := range plans {
				sortsMany := sorting.MatchString(plan) && !c.filter.HasID() && !strings.Contains(statement, "seq IN (")
				passesIndexBy := strings.Contains(statement, "NOT IN (0, 2)") && !strings.Contains(plan, "refusals_by")
				if fullScan.MatchString(plan) || sortsMany || passesIndexBy {
					t.Errorf("%+v reads more than it needs:\n%s\n%s", c.filter, statement, plan)
				}
			}
			if all := strings.Join(slices.Collect(maps.Values(plans)), "\n"); !strings.Contains(all, c.index) {
				t.Errorf("%+v does not use %s:\n%s", c.filter, c.index, all)
			}
		}
	})
}
