package store_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

var (
	// The indexes, other than primary keys, of the tables that grow with history.
	historyIndex = regexp.MustCompile(`\b(events_by|deliveries_by|audit_entries_by)_[a-z]+|deliveries_queue|events_feed`)
	// How SQLite and PostgreSQL word reading a whole table; d and e are their aliases.
	fullScan = regexp.MustCompile(`(SCAN|Seq Scan on) (events|deliveries|attempts|audit_entries|d|e)\b`)
	sorting  = regexp.MustCompile(`TEMP B-TREE|Sort`)
)

func TestListsAndClaimsUseTheirIndexes(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(500))
		d := r.Destination(receiver.URL)
		e := r.Publish("order.created")
		r.Drain()
		r.Stop()
		s := r.Database.Open(t)
		ctx := t.Context()
		workspace := r.Owner.WorkspaceSeq
		page := model.Page{Limit: 25}
		defer s.Close()
		later := model.At(r.Clock.Now().Add(time.Hour))
		deliveries := func(f model.DeliveryFilter) func() error {
			return func() error { _, err := s.Deliveries(ctx, workspace, f, page); return err }
		}
		events := func(f model.EventFilter) func() error {
			return func() error { _, err := s.Events(ctx, workspace, f, page); return err }
		}
		auditLog := func(actions ...model.Action) func() error {
			return func() error {
				_, err := s.AuditLog(ctx, workspace, model.AuditFilter{Actions: actions}, page)
				return err
			}
		}
		period := model.Period{Since: 1, Until: later}
		for _, c := range []struct {
			name    string
			run     func() error
			indexes string
			// sorts is for the few deliveries of one event or object.
			sorts bool
		}{
			{
				"all deliveries", deliveries(model.DeliveryFilter{Period: period}),
				"deliveries_by_workspace events_by_type", false,
			},
			{
				"status and type", deliveries(model.DeliveryFilter{Status: model.Failed, Type: e.Type}),
				"deliveries_by_workspace", false,
			},
			{
				"destination", deliveries(model.DeliveryFilter{DestinationID: d.ID, Type: e.Type}),
				"deliveries_by_destination", false,
			},
			{
				"pending", deliveries(model.DeliveryFilter{Status: model.Pending, Type: e.Type}),
				"deliveries_by_destination deliveries_queue", false,
			},
			{
				"deliveries of an event", deliveries(model.DeliveryFilter{
					EventID:  e.ID,
					Type:     e.Type,
					ObjectID: e.ObjectID,
				}), "deliveries_by_event events_by_id", true,
			},
			{
				"deliveries of an object", deliveries(model.DeliveryFilter{
					ObjectID:      e.ObjectID,
					DestinationID: d.ID,
					Status:        model.Pending,
				}), "deliveries_by_event events_by_object", true,
			},
			{"all events", events(model.EventFilter{Period: period}), "events_by_type", false},
			{
				"events of an object", events(model.EventFilter{ObjectID: e.ObjectID, Kind: "order", Type: e.Type}),
				"events_by_object", false,
			},
			{
				"events of a request", events(model.EventFilter{
					RequestID: "req_1",
					ObjectID:  e.ObjectID,
					Type:      e.Type,
				}), "events_by_request", false,
			},
			{"one event", func() error { _, err := s.Event(ctx, workspace, e.ID); return err }, "events_by_id", false},
			{"feed", func() error {
				_, err := deliverytest.ReadFeed(ctx, s, workspace, model.FeedRequest{Limit: 25, Since: 1})
				return err
			}, "events_by_type events_feed", false},
			{"audit log", auditLog(), "audit_entries_by_workspace", false},
			{"audit log by action", auditLog(model.ActionPaused), "audit_entries_by_action", false},
			{
				"activity", func() error { _, err := s.DestinationAuditLog(ctx, d, page); return err },
				"audit_entries_by_destination", false,
			},
			{"publishing", func() error {
				e.ID += "0"
				_, err := s.Publish(ctx, e, store.Deduplication{HasGivenID: true, IdempotencyKey: "key"})
				return err
			}, "events_by_id", false},
			{"sweep", func() error { _, err := s.DueQueues(ctx, later); return err }, "deliveries_queue", false},
			{"skipped backlogs", func() error { _, err := s.UnmarkedBacklogs(ctx, 0); return err }, "deliveries_queue", false},
			{"condition", func() error {
				_, err := s.Outlook(ctx, d, later)
				return err
			}, "deliveries_queue", true},
			{"claim", func() error {
				_, err := s.RecordAndClaim(ctx, store.Round{
					Now:      later,
					Lease:    time.Minute,
					Requests: []model.ClaimRequest{{DestinationSeq: d.Seq, Slots: 8, BackgroundSlots: 6}},
					Budgets:  map[int64]model.Budget{0: {Claims: 8, Bytes: 1 << 20}},
				})
				return err
			}, "deliveries_queue", false},
		} {
			plans, err := s.Plans(func() { r.Must(c.run()) })
			r.Must(err)
			var used []string
			for statement, plan := range plans {
				used = append(used, historyIndex.FindAllString(plan, -1)...)
				// Loading the rows of one page, by their seq, may sort them.
				if fullScan.MatchString(plan) || sorting.MatchString(plan) && !c.sorts &&
					!strings.Contains(statement, "seq IN (") {
					t.Errorf("%s reads more than it needs:\n%s\n%s", c.name, statement, plan)
				}
			}
			if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(used))), " "); got != c.indexes {
				t.Errorf("%s uses %q, want %q:\n%s",
					c.name, got, c.indexes, strings.Join(slices.Collect(maps.Values(plans)), "\n"))
			}
		}
	})
}

// A chain is only ever read through its own indexes, from its start or from one of its deliveries.
func TestOrderAndProbesUseTheirIndexes(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		_, d := r.Receiving(deliverytest.RespondWith(404))
		r.Edit(d, option.Ordered.To(true), option.CatchUp.To(true))
		plans, err := r.Store.Plans(func() {
			first := r.Deliver()
			r.Deliver()
			for range 6 {
				r.Advance(time.Hour)
			}
			_, err := r.Store.Blockers(t.Context(), d, 5)
			r.Must(err)
			_, err = r.Service.Skip(t.Context(), r.Owner, r.History(first, d).ID())
			r.Must(err)
			_, err = r.Service.Recover(t.Context(), r.Owner, d.ID, model.Selection{Missed: true})
			r.Must(err)
			r.CatchUp()
		})
		r.Must(err)
		// SQLite names the alias before the index, and PostgreSQL after it.
		indexOfOther := regexp.MustCompile(`other USING (?:COVERING )?INDEX (\w+)|using (\w+) on deliveries other`)
		var used []string
		for statement, plan := range plans {
			if fullScan.MatchString(strings.ReplaceAll(plan, "SCAN d\n", "")) {
				t.Errorf("this reads a whole table:\n%s\n%s", statement, plan)
			}
			for _, match := range indexOfOther.FindAllStringSubmatch(plan, -1) {
				used = append(used, match[1]+match[2])
			}
		}
		deliverytest.Equal(t, "indexes", slices.Compact(slices.Sorted(slices.Values(used))),
			[]string{"deliveries_arrived_in_order", "deliveries_by_event", "deliveries_in_chains"})
	})
}
