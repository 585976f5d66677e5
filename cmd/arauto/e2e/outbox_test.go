package e2e

import (
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

const outboxToken = "only for the tests of the outbox"

var outboxExample = regexp.MustCompile(`SELECT enqueue\(.*`)

// outbox is a platform's database with the guide's table, and a folder with the guide's scripts.
type outbox struct {
	in     *harness.Installation
	db     *sql.DB
	url    string
	folder string
}

func newOutbox(in *harness.Installation) outbox {
	t := in.T
	guide := docsPage(t, "platform.md")
	box := outbox{in: in, url: storetest.Postgres(t).URL(), folder: t.TempDir()}
	box.db = openDatabase(t, "pgx", box.url)
	harness.Must(t, box.exec(outboxExample.ReplaceAllString(codeBlocks(guide, "sql"), "")))
	for _, script := range regexp.MustCompile("(?s)```python\n# (\\S+)\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		harness.Must(t, os.WriteFile(filepath.Join(box.folder, script[1]), []byte(script[2]), 0o600))
	}
	linkProgram(t, box.folder, "python3", findPythonForRelay(t))
	return box
}

// findPythonForRelay also tries the system's Python, which is the one that gets Debian's packages.
func findPythonForRelay(t *testing.T) string {
	for _, name := range []string{"python3", "/usr/bin/python3"} {
		const script = "import psycopg, requests, sys; print(sys.executable, end='')"
		if path, err := exec.CommandContext(t.Context(), name, "-c", script).Output(); err == nil {
			return string(path)
		}
	}
	deliverytest.SkipOrFailInCI(t, "no python3 has psycopg and requests: install them")
	return ""
}

func (o outbox) env() string { return "PLATFORM_DATABASE_URL=" + o.url }

func (o outbox) exec(statement string, args ...any) error {
	_, err := o.db.ExecContext(o.in.T.Context(), statement, args...)
	return err
}

func (o outbox) enqueue(shop, method, path, body string) {
	o.in.T.Helper()
	harness.Must(o.in.T, o.exec(`SELECT enqueue($1, $2, $3, $4)`, shop, method, path, body))
}

// shell runs commands as an operator would, who has the variables that the docs set.
func (o outbox) shell(serverURL, commands string, env ...string) *exec.Cmd {
	env = append(env, o.env(), "ARAUTO="+serverURL, "ARAUTO_PLATFORM_TOKEN="+outboxToken,
		"auth=Authorization: Bearer "+outboxToken)
	return strictShell(o.in, o.folder, commands, env...)
}

func (o outbox) startRelay(serverURL string) *harness.Process {
	return harness.StartProcess(o.in.T, o.shell(serverURL, "exec python3 relay.py $ARAUTO"), "")
}

func (o outbox) unsent() []string {
	return queryTexts(o.in.T, o.db, `SELECT shop || ' ' || path FROM outbox WHERE done_at IS NULL ORDER BY id`)
}

func (o outbox) eventIDs(shop string) []string {
	return queryTexts(o.in.T, o.db, `SELECT event_id FROM outbox WHERE shop = '`+shop+`' ORDER BY id`)
}

// addShop creates a workspace, and returns a key of it.
func addShop(server harness.Server, externalID string) (key string) {
	platform := server.APIClient(outboxToken)
	platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces", fmt.Sprintf(`{"name":%q,"external_id":%[1]q}`, externalID))
	return platform.Call(http.StatusCreated, http.MethodPost, "/v1/workspaces/"+externalID+"/keys", "").Text("key")
}

// readWholeFeed returns one field of each event in a feed, and the cursor after them.
func readWholeFeed(shop harness.APIClient, field string) (values []string, cursor string) {
	for hasMore := true; hasMore; {
		query := "limit=100"
		if cursor != "" {
			query += "&cursor=" + cursor
		}
		page := shop.Get("/v1/feed?" + query)
		for _, e := range page.List("data") {
			values = append(values, e.Text(field))
		}
		hasMore = page["meta"].(map[string]any)["has_more"].(bool)
		cursor = page.NextCursor()
	}
	return values, cursor
}

func TestTheOutboxWaitsInOrderForWhatWillPassAndSetsAsideWhatWillNot(t *testing.T) {
	in := harness.Install(t)
	box := newOutbox(in)
	catalog := harness.WriteTempFile(t, []byte(`{}`))
	server := in.Serve("--platform-token", outboxToken, "--catalog", catalog)
	shops := map[string]harness.APIClient{}
	for _, name := range []string{"kind", "type", "capped", "ação"} {
		shops[name] = server.APIClient(addShop(server, name))
	}
	setCap := func(limit string) {
		server.APIClient(outboxToken).Call(http.StatusOK, http.MethodPatch, "/v1/workspaces/capped", `{"event_rate_limit":`+limit+`}`)
	}
	setCap("0.01")
	shops["capped"].Publish(harness.OrderEvent)

	const order = "/v1/objects/order/ord_1"
	box.enqueue("kind", "PUT", "/v1/objects/subscription/sub_1", `{}`)
	box.enqueue("type", "POST", "/v1/events", `{"type":"order.refunded","data":{"object":{"id":"ord_1"}}}`)
	box.enqueue(" not a header", "PUT", order, `{}`)
	box.enqueue("ação", "PUT", order, `not JSON`)
	box.enqueue("ação", "DELETE", order, "")
	for _, shop := range []string{"kind", "type", "capped", "ação", "new"} {
		box.enqueue(shop, "PUT", order, `{"buyer":"João"}`)
	}
	box.startRelay(server.URL).ExpectSuccess()
	deliverytest.Equal(t, "rows that wait", box.unsent(), []string{
		"kind /v1/objects/subscription/sub_1", "type /v1/events", " not a header " + order,
		"kind " + order, "type " + order, "capped " + order, "new " + order,
	})
	deliverytest.Equal(t, "refusals",
		queryTexts(t, box.db, `SELECT refusal::json #>> '{error,code}' FROM outbox WHERE refusal IS NOT NULL ORDER BY id`),
		[]string{"invalid_json", "object_not_found"})
	deliverytest.Equal(t, "what followed them", shops["ação"].Get(order).Text("buyer"), "João")

	rolledOut := `{"kinds":[{"name":"subscription"}],"types":[{"name":"order.refunded"}]}`
	harness.Must(t, os.WriteFile(catalog, []byte(rolledOut), 0o600))
	server.Signal(syscall.SIGHUP)
	server.AwaitLog("reloaded the catalog")
	setCap("null")
	shops["new"] = server.APIClient(addShop(server, "new"))
	box.startRelay(server.URL).ExpectSuccess()
	deliverytest.Equal(t, "rows that still wait", box.unsent(), []string{" not a header " + order})
	for _, name := range []string{"kind", "type", "new"} {
		ids, _ := readWholeFeed(shops[name], "id")
		deliverytest.Equal(t, "the events of "+name, ids, box.eventIDs(name))
	}
}

func TestTheOutboxLosesNothingToAWrongAddressOrAnotherServersAnswer(t *testing.T) {
	in := harness.Install(t)
	box := newOutbox(in)
	box.enqueue("shop", "POST", "/v1/events", harness.OrderEvent)
	stopped := in.Serve()
	stopped.Stop()
	for _, site := range []string{
		stopped.URL,
		in.Serve("--platform-token", outboxToken).URL + "/v1",
		stubSite(t, http.StatusNotFound, "no such site"),
		stubSite(t, http.StatusBadGateway, ""),
		stubSite(t, http.StatusMovedPermanently, "", "Location", healthySite(t)),
	} {
		box.startRelay(site).ExpectSuccess()
		deliverytest.Equal(t, "rows that wait", box.unsent(), []string{"shop /v1/events"})
	}
}

func TestReplayingTheOutboxChangesNothingThatArautoHas(t *testing.T) {
	in := harness.Install(t)
	box := newOutbox(in)
	server := in.Serve("--platform-token", outboxToken)
	shop := server.APIClient(addShop(server, "shop"))
	const order = "/v1/objects/order/ord_1"
	// The second write makes no event, and so must not undo the third when it comes again.
	for _, status := range []string{"pending", "pending", "paid"} {
		box.enqueue("shop", "PUT", order, `{"status":"`+status+`"}`)
	}
	box.enqueue("shop", "POST", "/v1/events", `{"type":"price.created","data":{"object":{"id":"pri_1"}}}`)
	box.enqueue("shop", "PUT", "/v1/objects/asset/a%2F1", `{}`)
	box.enqueue("shop", "DELETE", "/v1/objects/asset/a%2F1", "")
	for range 2 {
		harness.Must(t, box.exec(`UPDATE outbox SET done_at = NULL`))
		box.startRelay(server.URL).ExpectSuccess()
		types, _ := readWholeFeed(shop, "type")
		deliverytest.Equal(t, "events", types,
			[]string{"order.created", "order.updated", "price.created", "asset.created", "asset.deleted"})
		deliverytest.Equal(t, "the order", shop.Get(order).Text("status"), "paid")
		deliverytest.Equal(t, "rows that are kept as sent",
			queryTexts(t, box.db, `SELECT count(*) FROM outbox WHERE done_at IS NOT NULL AND refusal IS NULL`), []string{"6"})
	}

	harness.Must(t, box.exec(`UPDATE outbox SET done_at = now() - interval '8 days' WHERE id <= 4`))
	box.startRelay(server.URL).ExpectSuccess()
	deliverytest.Equal(t, "rows after a week", len(box.eventIDs("shop")), 2)
}

func TestAShopsOutboxRowCannotCommitBeforeAnEarlierOne(t *testing.T) {
	box := newOutbox(harness.Install(t))
	open, err := box.db.BeginTx(t.Context(), nil)
	harness.Must(t, err)
	_, err = open.Exec(`SELECT enqueue('shop', 'PUT', '/first')`)
	harness.Must(t, err)

	box.enqueue("another", "PUT", "/unhindered", "")
	err = box.exec(`SET LOCAL lock_timeout = 1; SELECT enqueue('shop', 'PUT', '/second')`)
	if err == nil || !strings.Contains(err.Error(), "lock timeout") {
		t.Errorf("the second row did not wait: %v", err)
	}
	harness.Must(t, open.Commit())
	deliverytest.Equal(t, "rows", box.unsent(), []string{"shop /first", "another /unhindered"})
}
