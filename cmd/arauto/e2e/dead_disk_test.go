package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

const deadDiskHeading = "The disk has died"

// drill is an installation with a replica and an outbox, on which the docs' commands are run.
type drill struct {
	in      *harness.Installation
	box     outbox
	replica replica
}

// run runs documented commands, except those that need root. The test starts and stops the programs in systemd's place.
func (d drill) run(serverURL, commands string) string {
	d.in.T.Helper()
	const withoutRoot = "chown() { :; }; systemctl() { :; }\n"
	shell := d.box.shell(serverURL, withoutRoot+d.replica.localize(commands), d.replica.env())
	return harness.StartProcess(d.in.T, shell, "").ExpectSuccess()
}

// withSavedEnv returns the installation with the environment that the recipe has saved, as the unit gives it.
func (d drill) withSavedEnv() *harness.Installation {
	in := *d.in
	in.Env = slices.Concat(in.Env, strings.Fields(string(harness.ReadFile(in.T, d.replica.etc, "arauto.env"))))
	return &in
}

func (d drill) start() (server harness.Server, litestream *harness.Process) {
	litestream = d.replica.start()
	return d.withSavedEnv().Serve("--platform-token", outboxToken), litestream
}

// startLoad keeps changing a few orders of each shop, and relaying the outbox, until its result is called.
func (d drill) startLoad(serverURL string, shops []string) (stop func()) {
	ctx, cancel := context.WithCancel(d.in.T.Context())
	var load errgroup.Group
	for _, shop := range shops {
		load.Go(func() error {
			for n, pace := 0, time.Tick(20*time.Millisecond); ctx.Err() == nil; n++ {
				<-pace
				path := fmt.Sprint("/v1/objects/order/ord_", n%5)
				if err := d.box.exec(`SELECT enqueue($1, 'PUT', $2, $3)`, shop, path, fmt.Sprintf(`{"n":%d}`, n)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	load.Go(func() error {
		for ctx.Err() == nil {
			_ = d.box.shell(serverURL, "python3 relay.py $ARAUTO").Run() // It fails once the server is dead.
		}
		return nil
	})
	return func() {
		cancel()
		harness.Must(d.in.T, load.Wait())
	}
}

func TestAfterTheDiskHasDiedEveryEventArrivesAndEachRepeatHasItsFirstID(t *testing.T) {
	// The relay sends one row at a time, and beside the tests that flood a server it can run out of time.
	in := harness.InstallSerial(t)
	d := drill{in: in, box: newOutbox(in), replica: newReplica(in)}
	deliverytest.RequireProgram(t, "install PostgreSQL's client", "psql")
	linkProgram(t, d.box.folder, "litestream", d.replica.program)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	shops := []string{"shop_1", "shop_2", "shop_3"}
	keys := map[string]string{}
	var secrets []string
	server := in.Serve("--platform-token", outboxToken)
	for _, shop := range shops {
		keys[shop] = addShop(server, shop)
		secrets = append(secrets, server.APIClient(keys[shop]).Subscribe(receiver.URL, "").Text("secret"))
	}
	server.Stop()
	d.run("", codeBlocks(section(t, docsPage(t, "replica.md"), "With systemd"), "sh"))
	server, litestream := d.start()

	stopLoad := d.startLoad(server.URL, shops)
	d.replica.await(`count(*) >= 100 FROM events`)
	// Litestream dies a moment sooner, so that the replica surely lacks events which have arrived.
	litestream.Kill()
	_, cursorAtLastUpload := readWholeFeed(server.APIClient(keys["shop_1"]), "id")
	var lostCursor string
	harness.Eventually(t, "events that the replica lacks", func() bool {
		page := server.APIClient(keys["shop_1"]).Get("/v1/feed?cursor=" + cursorAtLastUpload)
		lostCursor = page.NextCursor()
		return len(page.List("data")) >= 10
	})
	server.Kill()
	harness.Must(t, os.RemoveAll(in.DataDir))
	stopLoad()
	acknowledged := queryTexts(t, d.box.db, `SELECT event_id FROM outbox WHERE done_at IS NOT NULL`)

	d.withSavedEnv().StartServe().ExpectFailure("there is no database")

	steps := eachCodeBlock(section(t, docsPage(t, "on-call.md"), deadDiskHeading), "sh")
	deliverytest.Equal(t, "documented steps", len(steps), 4)
	restoring, starting, replaying, releasing := steps[0], steps[1], steps[2], steps[3]
	lastChange := regexp.MustCompile(`last change is from (\S+Z)`).FindStringSubmatch(d.run("", restoring))[1]
	database := openDatabase(t, "sqlite", d.replica.databasePath())
	restored := queryTexts(t, database, `SELECT id FROM events`)
	harness.Must(t, database.Close())
	d.run("", starting)
	server, _ = d.start()
	d.replica.await(`EXISTS (SELECT 1 FROM holds)`)
	expectCheckOutput(d.withSavedEnv(), server.URL, nil, 0, "ok secret key", "note sending all of it is held", "ok replica")
	lacking := slices.DeleteFunc(acknowledged, func(id string) bool { return slices.Contains(restored, id) })
	if len(lacking) == 0 {
		t.Fatal("the replica lacks nothing, so the replay is not tested")
	}

	arrivedBefore := len(receiver.Requests())
	d.run(server.URL, strings.Replace(replaying, "2030-03-05T17:04:09Z", lastChange, 1))
	deliverytest.Equal(t, "rows that wait", d.box.unsent(), nil)
	deliverytest.Equal(t, "requests while sending is held", len(receiver.Requests()), arrivedBefore)
	d.run(server.URL, releasing)

	var all []string
	for _, shop := range shops {
		api := server.APIClient(keys[shop])
		harness.Eventually(t, "the queue to empty", func() bool {
			return len(api.Get("/v1/deliveries?status=pending&status=held&limit=1").List("data")) == 0
		})
		inFeed, _ := readWholeFeed(api, "id")
		deliverytest.Equal(t, "the feed of "+shop, inFeed, d.box.eventIDs(shop))
		all = append(all, inFeed...)
	}
	repeats := expectEachOnceOrAlike(t, receiver.Requests(), all, secrets)
	t.Logf("%d events, of which the replica lacked %d that were acknowledged; %d repeats", len(all), len(lacking), repeats)
	server.APIClient(keys["shop_1"]).Call(http.StatusGone, http.MethodGet, "/v1/feed?cursor="+lostCursor, "")

	// The replica goes on from the restored database, ready for the next dead disk.
	d.replica.await(fmt.Sprintf(`count(*) = %d FROM events WHERE workspace_seq > 0`, len(all)))
}

// expectEachOnceOrAlike wants exactly the given events, all signed, and the same data whenever an id comes again.
func expectEachOnceOrAlike(t *testing.T, requests []deliverytest.Request, ids, secrets []string) (repeats int) {
	dataByID := map[string]string{}
	for _, request := range requests {
		if !slices.ContainsFunc(secrets, func(secret string) bool { return harness.SignedWith(secret, request) }) {
			t.Errorf("%s is not signed with a destination's secret", request.EventID())
		}
		var e struct{ Data json.RawMessage }
		harness.Must(t, json.Unmarshal(request.Body, &e))
		if first, isRepeat := dataByID[request.EventID()]; isRepeat {
			deliverytest.Equal(t, "the repeat of "+request.EventID(), string(e.Data), first)
			repeats++
		}
		dataByID[request.EventID()] = string(e.Data)
	}
	deliverytest.Equal(t, "the events that arrived", slices.Sorted(maps.Keys(dataByID)), slices.Sorted(slices.Values(ids)))
	return repeats
}
