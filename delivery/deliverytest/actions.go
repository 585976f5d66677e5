package deliverytest

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// NewWorkspace adds a workspace, and returns it with an actor who has an owner's rights and no account.
func (r *Rig) NewWorkspace(name string) (model.Workspace, model.Actor) {
	r.T.Helper()
	fields := account.WorkspaceFields{Name: &name}
	w, _, err := r.Accounts.CreateWorkspace(context.Background(), model.Platform(), fields)
	r.Must(err)
	return w, model.Actor{WorkspaceSeq: w.Seq, Kind: model.ByMember, Role: model.RoleOwner, Name: "dona@loja.example"}
}

// Destination adds a destination for the given types, or for all.
func (r *Rig) Destination(url string, types ...string) model.Destination {
	r.T.Helper()
	if types == nil {
		types = []string{"*"}
	}
	d, err := r.Service.CreateDestination(context.Background(), r.Owner,
		option.URL.To(url), option.EventTypes.To(types))
	r.Must(err)
	return d
}

// Act runs an operation such as Service.Pause on a destination.
func (r *Rig) Act(operation delivery.DestinationAction, d model.Destination) model.Destination {
	r.T.Helper()
	d, err := operation(context.Background(), r.Owner, d.ID)
	r.Must(err)
	return d
}

// PrepareSecret is a delivery.DestinationAction that prepares a random secret.
func (r *Rig) PrepareSecret(ctx context.Context, actor model.Actor, id string) (model.Destination, error) {
	return r.Service.PrepareSecret(ctx, actor, id, "")
}

// Secret returns a destination's current secret.
func (r *Rig) Secret(d model.Destination) string {
	r.T.Helper()
	return r.Credentials(r.Reload(d)).Secret
}

// Credentials decrypts all that a destination keeps secret, which no operation does.
func (r *Rig) Credentials(d model.Destination) endpoint.Credentials {
	r.T.Helper()
	credentials, err := endpoint.OpenCredentials(r.Sending.Box, d)
	r.Must(err)
	return credentials
}

// Reload reads a destination again.
func (r *Rig) Reload(d model.Destination) model.Destination {
	r.T.Helper()
	d, err := r.Store.Destination(context.Background(), d.WorkspaceSeq, d.ID)
	r.Must(err)
	return d
}

// Origin is a request to the API.
func (r *Rig) Origin() delivery.Origin {
	return delivery.Origin{Source: model.FromAPI}
}

func eventBody(eventType string) []byte {
	return fmt.Appendf(nil, `{"type":%q,"data":{"object":{"id":"obj_1"}}}`, eventType)
}

// Publish publishes a small event of the given type.
func (r *Rig) Publish(eventType string) model.Event {
	r.T.Helper()
	e, _, err := r.Service.Publish(context.Background(), r.Owner, r.Origin(), eventBody(eventType))
	r.Must(err)
	return e
}

// PublishLarge publishes an asset.created with a text of the given size.
func (r *Rig) PublishLarge(as model.Actor, bytes int) model.Event {
	r.T.Helper()
	body := `{"type":"asset.created","data":{"object":{"id":"ast_1","text":"` + strings.Repeat("x", bytes) + `"}}}`
	e, _, err := r.Service.Publish(r.T.Context(), as, r.Origin(), []byte(body))
	r.Must(err)
	return e
}

// PublishMany publishes n events from many goroutines, so that they commit in groups.
func (r *Rig) PublishMany(eventType string, n int) {
	const publishers = 100
	var group sync.WaitGroup
	for first := range publishers {
		group.Go(func() {
			for i := first; i < n; i += publishers {
				_, _, err := r.Service.Publish(context.Background(), r.Owner, r.Origin(), eventBody(eventType))
				if err != nil {
					r.T.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
}

// Deliveries returns every delivery that matches, newest first.
func (r *Rig) Deliveries(filter model.DeliveryFilter) (all []model.Delivery) {
	r.T.Helper()
	page := model.Page{Limit: 100}
	for {
		list, err := r.Store.Deliveries(context.Background(), r.Owner.WorkspaceSeq, filter, page)
		r.Must(err)
		all = append(all, list.Rows...)
		next, hasNext := model.ParseCursor(list.Next)
		if !hasNext {
			return all
		}
		page.After = next
	}
}

// History returns the delivery of an event to a destination, with its attempts.
func (r *Rig) History(e model.Event, d model.Destination) model.History {
	r.T.Helper()
	found := r.Deliveries(model.DeliveryFilter{EventID: e.ID, DestinationID: d.ID})
	if len(found) != 1 {
		r.T.Fatalf("%s has %d deliveries to %s, want 1", e.ID, len(found), d.ID)
	}
	history, err := r.Store.History(context.Background(), r.Owner.WorkspaceSeq, found[0].ID())
	r.Must(err)
	return history
}

// Receiving starts a receiver, and adds a destination at it for the given types, or for all.
func (r *Rig) Receiving(handler http.HandlerFunc, types ...string) (*Receiver, model.Destination) {
	r.T.Helper()
	receiver := NewReceiver(r.T, handler)
	return receiver, r.Destination(receiver.URL, types...)
}

// Edit changes a destination.
func (r *Rig) Edit(d model.Destination, edits ...option.Edit) model.Destination {
	r.T.Helper()
	d, err := r.Service.SaveDestination(context.Background(), r.Owner, d.ID, delivery.EditPreconditions{}, edits...)
	r.Must(err)
	return d
}

// Resume ends a destination's pause.
func (r *Rig) Resume(d model.Destination, backlog delivery.Backlog) {
	r.T.Helper()
	_, err := r.Service.Resume(context.Background(), r.Owner, d.ID, backlog)
	r.Must(err)
}

// Resend resends an event to a destination, and reports whether a cycle began.
func (r *Rig) Resend(e model.Event, d model.Destination, seenCycle int) bool {
	r.T.Helper()
	_, started, err := r.Service.Resend(context.Background(), r.Owner, r.History(e, d).ID(),
		model.ResendPreconditions{Cycle: seenCycle})
	r.Must(err)
	return started
}

// Deliver publishes a small event, and waits until its first attempts are recorded.
func (r *Rig) Deliver() model.Event {
	r.T.Helper()
	e := r.Publish("order.created")
	r.Drain()
	return e
}

// WatchIncidents is one step of the job that opens and closes incidents, on an installation without mail.
func (r *Rig) WatchIncidents() {
	r.T.Helper()
	alerts := policy.Alerts{After: AlertAfter, Retention: 30 * 24 * time.Hour, Schedule: r.Schedule}
	watcher := alert.Watcher{Store: r.Store, Box: r.Sending.Box, Clock: r.Clock, Policy: alerts, Log: r.Log}
	r.Finish(watcher.Watch)
}

// FinishErasures runs the jobs that erase rows and wipe their text.
func (r *Rig) FinishErasures() {
	r.T.Helper()
	r.Finish(jobs.Erasures(r.Store, r.Clock).Step)
	r.Finish(jobs.ErasedText(r.Store, r.Clock, r.Log).Step)
}

// Outbox returns an outbox for some sources of mail.
func (r *Rig) Outbox(mailer *mail.Mailer, sources ...mail.Source) *mail.Outbox {
	return &mail.Outbox{Store: r.Store.People, Mailer: mailer, Clock: r.Clock, Log: r.Log, Sources: sources}
}

// ReadFeed settles a workspace's feed, and reads one page of it.
func ReadFeed(ctx context.Context, s *store.Store, workspace int64, asked model.FeedRequest) (model.FeedPage, error) {
	end, err := s.SettleFeed(ctx, workspace)
	if err != nil {
		return model.FeedPage{}, err
	}
	return s.Feed(ctx, workspace, asked, end)
}
