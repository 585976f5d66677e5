// Package deliverytest wires real parts together for tests: a database, the
// services, the dispatcher and TLS receivers on loopback, on a manual clock.
package deliverytest

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/jobs"
	"github.com/arauto-webhooks/arauto/delivery/option"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/send"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// Patience is how long a test waits for a signal before it fails.
const Patience = 60 * time.Second

// Rig is a running Arauto without its HTTP server.
type Rig struct {
	T        testing.TB
	Database storetest.Database
	Key      secret.Key
	Clock    *clock.Manual
	Store    *store.Store
	Service  *delivery.Service
	Accounts *account.Service
	// A change to Sending or Schedule takes a Restart.
	Sending  send.Config
	Schedule dispatch.Schedule
	// Workspace is where the helpers act, as By.
	Workspace model.Workspace
	By        model.Actor
	Log       *slog.Logger
	Logged    Buffer

	dispatcher *dispatch.Dispatcher
	cancel     func()
	stop       func()
}

// Each runs test on a new rig for each kind of database.
func Each(t *testing.T, test func(*testing.T, *Rig)) {
	t.Helper()
	storetest.Each(t, func(t *testing.T, database storetest.Database) { test(t, New(t, database)) })
}

// New starts a rig with one workspace. It stops when the test ends.
func New(t testing.TB, database storetest.Database) *Rig {
	t.Helper()
	r := &Rig{T: t, Database: database, Key: secret.NewKey(), Clock: clock.NewManual(time.Date(2030, 3, 5, 12, 0, 0, 0, time.UTC))}
	r.Log = slog.New(slog.NewTextHandler(&r.Logged, &slog.HandlerOptions{Level: slog.LevelDebug}))
	r.Sending = send.Config{
		Box:     secret.NewBox(r.Key),
		Clock:   r.Clock,
		Timeout: Patience,
		Guard:   endpoint.Guard{Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}},
		Network: send.Network{Lookup: lookup, Roots: trusted().Pool()},
	}
	r.Schedule = must(dispatch.ParseSchedule(dispatch.PublishedSchedule))
	r.Start()
	t.Cleanup(r.Stop)
	r.Workspace, r.By = r.NewWorkspace("Loja Exemplo")
	return r
}

// lookup keeps tests off the network: every name is loopback, but those under
// missing.example do not exist.
func lookup(_ context.Context, host string) ([]netip.Addr, error) {
	if strings.HasSuffix(host, "missing.example") {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
}

// Must fails the test on an error.
func (r *Rig) Must(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Start opens the database and starts the dispatcher.
func (r *Rig) Start() {
	r.Store = r.Database.Open(r.T)
	r.Service = r.NewService(r.Store)
	r.Accounts = account.New(r.Store, r.Clock)
	r.dispatcher = dispatch.New(dispatch.Config{
		Store: r.Store, Sender: send.New(r.Sending), Schedule: r.Schedule, Clock: r.Clock, Log: r.Log,
	})
	ctx, cancel := context.WithCancel(context.Background())
	r.cancel = cancel
	stopped := make(chan error)
	go func() { stopped <- r.dispatcher.Run(ctx) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		r.Must(<-stopped)
		r.Must(r.Store.Close())
	})
}

// NewService returns the operations on a store, which need not be the rig's own.
func (r *Rig) NewService(s *store.Store) *delivery.Service {
	return delivery.New(delivery.Config{
		Store: s, Box: r.Sending.Box, Guard: r.Sending.Guard, Catalog: event.BuiltIn(), Clock: r.Clock,
	})
}

// BeginStop is the moment of SIGTERM: attempts in flight go on until Stop.
func (r *Rig) BeginStop() { r.cancel() }

// Stop shuts down as SIGTERM does.
func (r *Rig) Stop() { r.stop() }

// Restart is Stop and Start.
func (r *Rig) Restart() {
	r.Stop()
	r.Start()
}

// Drain waits until everything that is due has been sent and recorded.
func (r *Rig) Drain() {
	r.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	r.Must(r.dispatcher.Drain(ctx))
}

// Advance drains, moves the clock, and drains again.
func (r *Rig) Advance(by time.Duration) {
	r.T.Helper()
	r.Drain()
	r.Clock.Advance(by)
	r.Drain()
}

// Finish repeats a background job's step until it has no more to do, and lets
// the dispatcher catch up in between.
func (r *Rig) Finish(step func(context.Context) (more bool, err error)) {
	r.T.Helper()
	for more := true; more; {
		var err error
		more, err = step(context.Background())
		r.Must(err)
		r.Drain()
	}
}

// AdvanceRecoveries is one step of the job that hands recoveries to the dispatcher.
func (r *Rig) AdvanceRecoveries(ctx context.Context) (more bool, err error) {
	return jobs.Recoveries(r.Store, r.Clock).Step(ctx)
}

// NewWorkspace adds a workspace, and returns it with someone who acts in it.
func (r *Rig) NewWorkspace(name string) (model.Workspace, model.Actor) {
	r.T.Helper()
	w, err := r.Accounts.CreateWorkspace(context.Background(), model.Platform(), name, account.Preferences{})
	r.Must(err)
	return w, model.Actor{WorkspaceSeq: w.Seq, Kind: model.ByOwner, Name: "dona@loja.example"}
}

// Destination adds a destination for the given types, or for all.
func (r *Rig) Destination(url string, types ...string) model.Destination {
	r.T.Helper()
	if types == nil {
		types = []string{"*"}
	}
	d, err := r.Service.CreateDestination(context.Background(), r.By,
		option.URL.To(url), option.EventTypes.To(types))
	r.Must(err)
	return d
}

// Act runs an operation such as Service.Pause on a destination.
func (r *Rig) Act(operation delivery.DestinationAction, d model.Destination) model.Destination {
	r.T.Helper()
	d, err := operation(context.Background(), r.By, d.ID)
	r.Must(err)
	return d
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
	e, _, err := r.Service.Publish(context.Background(), r.By, r.Origin(), eventBody(eventType))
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
				if _, _, err := r.Service.Publish(context.Background(), r.By, r.Origin(), eventBody(eventType)); err != nil {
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
	for page, more := (model.Page{Limit: 100}), true; more; {
		list, err := r.Store.Deliveries(context.Background(), r.By.WorkspaceSeq, filter, page)
		r.Must(err)
		all = append(all, list.Rows...)
		page.After, more = model.ParseCursor(list.Next)
	}
	return all
}

// History returns the delivery of an event to a destination, with its attempts.
func (r *Rig) History(e model.Event, d model.Destination) model.History {
	r.T.Helper()
	found := r.Deliveries(model.DeliveryFilter{EventID: e.ID, DestinationID: d.ID})
	if len(found) != 1 {
		r.T.Fatalf("%s has %d deliveries to %s, want 1", e.ID, len(found), d.ID)
	}
	history, err := r.Store.History(context.Background(), r.By.WorkspaceSeq, found[0].ID())
	r.Must(err)
	return history
}

// Buffer is a bytes.Buffer that goroutines can share.
type Buffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
