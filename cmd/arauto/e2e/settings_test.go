package e2e

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func TestABlankVariableIsUnsetAndAQuotedOneRefusedUnseen(t *testing.T) {
	in := harness.Install(t)
	in.Env = append(in.Env, "ARAUTO_RETRY_SCHEDULE=", "ARAUTO_DATABASE_URL= ", "ARAUTO_RETENTION=30d\r")
	api := in.ServeWithKey()
	api.Subscribe(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusInternalServerError)).URL, "")
	id := api.Publish(harness.OrderEvent)
	harness.Eventually(t, "a failed attempt with a retry to come", func() bool {
		return len(api.AwaitDelivery(id, "pending").List("attempts")) == 1
	})

	in.Env = append(in.Env, `ARAUTO_DATABASE_URL="postgres://u:hush@127.0.0.1:1/x?sslmode=disable"`)
	refused := in.WithEmptyDataDir().StartServe()
	refused.ExpectFailure("ARAUTO_DATABASE_URL is in quotes")
	deliverytest.Equal(t, "the password is shown", strings.Contains(refused.Stderr.String(), "hush"), false)
}

func TestADatabaseURLThatWouldBeMisreadIsRefusedUnseen(t *testing.T) {
	in := harness.Install(t)
	for _, url := range []string{
		`'postgres://u:hush@127.0.0.1:1/x'`, "DATABASE_URL=postgres://u:hush@127.0.0.1:1/x?sslmode=disable",
		"jdbc:postgresql://127.0.0.1:1/x?password=hush", "postgres://127.0.0.1:1/hush@127.0.0.1:1/x",
		"postgres://u:x@hush@127.0.0.1:1/x", "user=u;port=1;password=hush", "postgres://127.0.0.1:1/x&password=hush",
	} {
		refused := in.StartServe("--database-url", url, "--secret-key", fixtureSecretKey)
		refused.ExpectFailure("the database URL")
		deliverytest.Equal(t, "the password is shown", strings.Contains(refused.Stderr.String(), "hush"), false)
	}
}

func TestAShortTokenIsRefusedAndAShortRetentionCalledOut(t *testing.T) {
	in := harness.Install(t)
	in.StartServe("--platform-token", "a").ExpectFailure("openssl rand -hex 32")
	in.Serve("--retention", "3m", "--log-level", "error").AwaitLog("only 3 minutes")
}

func TestACatalogIsReadAsNotepadSavesIt(t *testing.T) {
	in := harness.Install(t)
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
		String(`{"types":[{"name":"order.refunded"}]}` + "\r\n")
	harness.Must(t, err)
	in.StartServe("--catalog", harness.WriteTempFile(t, []byte(saved[2:]))).ExpectFailure("save it as UTF-8")
	in.ServeWithKey("--catalog",
		harness.WriteTempFile(t, []byte(saved))).Publish(strings.Replace(harness.OrderEvent, "created", "refunded", 1))
}

func TestCatalogFileAddsTypesOrStopsTheStart(t *testing.T) {
	in := harness.Install(t)
	for content, entry := range map[string]string{
		`{"types":[{"name":"order.refunded"},{"name":"Order Paid"}]}`:             `types[1] "Order Paid"`,
		`{"kinds":[{"name":"order"}]}`:                                            `kinds[0] "order"`,
		`{"triggers":[{"name":"sold","event_types":["order.*"],"filters":[{}]}]}`: `triggers "sold": filters`,
		"{\n\"types\":[,]}": "line 2",
	} {
		in.StartServe("--catalog", harness.WriteTempFile(t, []byte(content))).ExpectFailure(entry)
	}
	guide := docsPage(t, "platform.md")
	_, examples, _ := strings.Cut(guide, "## The catalog")
	for example := range strings.SplitSeq(examples, "### Recipes") {
		in.Serve("--catalog", harness.WriteTempFile(t, []byte(codeBlocks(example, "json")))).Stop()
	}
	in.StartServe("--catalog", "missing.json").ExpectFailure("--catalog missing.json")

	api := in.ServeWithKey("--catalog", harness.WriteTempFile(t,
		[]byte(`{"kinds":[{"name":"course","sample":{"id":"crs_1"}}],"types":[{"name":"order.refunded"}]}`)))
	api.Subscribe(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL, "order.*")
	api.AwaitDelivery(api.Publish(strings.Replace(harness.OrderEvent, "created", "refunded", 1)), "succeeded")
	api.Call(http.StatusCreated, http.MethodPut, "/v1/objects/course/crs_1", "{}")
	deliverytest.Equal(t, "the newest event", api.Get("/v1/events").List("data")[0].Text("type"), "course.created")
}

func TestRetentionFlagPrunesARunningServer(t *testing.T) {
	api := harness.Install(t).ServeWithKey("--retention", "100ms")
	api.Publish(harness.OrderEvent)
	harness.Eventually(t, "the event to be pruned", func() bool { return len(api.Get("/v1/events").List("data")) == 0 })
}
