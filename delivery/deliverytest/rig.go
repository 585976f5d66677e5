// Package deliverytest wires real parts together for tests: a database, the
// services, the dispatcher and TLS receivers on loopback, on a manual clock.
package deliverytest

import (
	"context"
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
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// WaitTimeout is how long a test waits for a signal before it fails.
const WaitTimeout = 60 * time.Second

// AlertAfter is how long a rig's destination must fail for an incident to open.
const AlertAfter = 15 * time.Minute

// Rig is a running Arauto without its HTTP server.
type Rig struct {
	T        testing.TB
	Database storetest.Database
	Key      secret.Key
	Clock    *clock.Manual
	Catalog  *event.LiveCatalog
	Store    *store.Store
	Service  *delivery.Service
	Accounts *account.Service
	// A change to Sending or Schedule takes a Restart.
	Sending  send.Config
	Schedule policy.Schedule
	// The helpers act in Workspace, as its Owner.
	Workspace model.Workspace
	Owner     model.Actor
	// What is written to Log can be read in Logged.
	Log    *slog.Logger
	Logged Buffer

	dispatcher *dispatch.Dispatcher
	cancel     func()
	stop       func()
}

// Each runs test on a new rig for each kind of database.
func Each(t *testing.T, test func(*testing.T, *Rig)) {
	t.Helper()
	storetest.EachMigrated(t, func(t *testing.T, database storetest.Database) { test(t, New(t, database)) })
}

// New starts a rig with one workspace. It stops when the test ends.
func New(t testing.TB, database storetest.Database) *Rig {
	t.Helper()
	r := &Rig{
		T:        t,
		Database: database,
		Key:      secret.NewKey(),
		Catalog:  event.BuiltIn().Live(),
		Clock:    clock.NewManual(time.Date(2030, 3, 5, 12, 0, 0, 0, time.UTC)),
	}
	r.Log = slog.New(slog.NewTextHandler(&r.Logged, &slog.HandlerOptions{Level: slog.LevelDebug}))
	r.Sending = send.Config{
		Box:      secret.NewBox(r.Key),
		Clock:    r.Clock,
		Timeout:  WaitTimeout,
		Renderer: format.Renderer{Catalog: r.Catalog, Compose: compose},
		Guard:    endpoint.Guard{Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}},
		Network:  send.Network{Lookup: lookup, Roots: trusted().Pool()},
	}
	r.Schedule = must(policy.ParseSchedule(policy.PublishedSchedule))
	r.Start()
	t.Cleanup(r.Stop)
	r.Workspace, r.Owner = r.NewWorkspace("Loja Exemplo")
	return r
}

// compose stands in for the wording, which is above this package.
func compose(_ model.Workspace, e model.Event) format.Message {
	return format.Message{Headline: "Evento", Text: e.ID, Link: "https://arauto.example/" + e.ID, LinkLabel: "Ver"}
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
	r.Accounts = account.New(r.Store, r.Clock, r.Sending.Box)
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
		Store: s, Box: r.Sending.Box, Guard: r.Sending.Guard, Catalog: r.Catalog, Clock: r.Clock,
		Renderer: r.Sending.Renderer,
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

// WhileStopped calls act with the database open and no dispatcher running, and then starts anew.
func (r *Rig) WhileStopped(act func()) {
	r.Stop()
	r.Store = r.Database.Open(r.T)
	r.Service = r.NewService(r.Store)
	act()
	r.Must(r.Store.Close())
	r.Start()
}

// Drain waits until everything that is due has been sent and recorded.
func (r *Rig) Drain() {
	r.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), WaitTimeout)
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
	return jobs.Recoveries(r.Store, r.Clock, r.Catalog).Step(ctx)
}
