package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
)

// replica is Litestream as docs/replica.md sets it up, with a folder in place of the bucket.
type replica struct {
	in      *harness.Installation
	program string
	// etc stands for /etc, and is on another disk than the data.
	etc string
}

func newReplica(in *harness.Installation) replica {
	t := in.T
	cache, _ := os.UserCacheDir()
	r := replica{in: in, etc: t.TempDir()}
	r.program = deliverytest.RequireProgram(t, "run .ci/run, which installs it",
		"litestream", filepath.Join(cache, "arauto", "litestream", "litestream"))
	config := r.localize(codeBlocks(docsPage(t, "replica.md"), "yaml"))
	config = strings.Replace(config, "s3://example-backups/arauto", "file://"+t.TempDir(), 1)
	harness.Must(t, os.WriteFile(r.configPath(), []byte(config), 0o600))
	return r
}

// localize puts the test's folders in place of those that the docs name.
func (r replica) localize(text string) string {
	return strings.NewReplacer("/var/lib/arauto", r.in.DataDir, "/etc/", r.etc+"/").Replace(text)
}

func (r replica) configPath() string { return filepath.Join(r.etc, "litestream.yml") }

func (r replica) env() string { return "LITESTREAM_CONFIG=" + r.configPath() }

func (r replica) databasePath() string { return filepath.Join(r.in.DataDir, "arauto.db") }

func (r replica) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.in.T.Context(), r.program, args...)
	cmd.Env = []string{r.env()}
	return cmd
}

// start runs the command of the documented unit.
func (r replica) start() *harness.Process {
	args := regexp.MustCompile(`ExecStart=litestream (.*)`).FindStringSubmatch(docsPage(r.in.T, "replica.md"))[1]
	return harness.StartProcess(r.in.T, r.command(strings.Fields(args)...), "")
}

// await restores the replica again and again until a condition in SQL holds in it, and returns that sound copy.
func (r replica) await(condition string) (copyPath string) {
	t := r.in.T
	t.Helper()
	harness.Poll(t, 250*time.Millisecond, condition+" in the replica", func() bool {
		copyPath = filepath.Join(t.TempDir(), "copy.db")
		// This fails until there is a first upload.
		if r.command("restore", "-o", copyPath, r.databasePath()).Run() != nil {
			return false
		}
		return queryTexts(t, openDatabase(t, "sqlite", copyPath), `SELECT `+condition)[0] == "1"
	})
	harness.Must(t, store.CheckSQLite(t.Context(), copyPath))
	return copyPath
}

func hasEvent(id string) string { return `EXISTS (SELECT 1 FROM events WHERE id = '` + id + `')` }

// publishPages publishes an event that takes about so many of the database's pages.
func publishPages(api harness.APIClient, pages int) (id string) {
	return api.Publish(fmt.Sprintf(`{"type":"order.created","data":{"object":{"id":"ord_1","note":%q}}}`,
		strings.Repeat("x", pages*4096)))
}

func TestTheReplicaMissesNothingOfWhatHappenedWhileLitestreamWasStopped(t *testing.T) {
	in := harness.Install(t)
	copied := newReplica(in)
	api := in.ServeWithKey()
	litestream := copied.start()
	publishPages(api, 200)
	copied.await(hasEvent(publishPages(api, 200)))
	litestream.AwaitStdout("snapshot complete") // Otherwise the next start would make one, which hides a gap.
	litestream.Stop()

	// This is just enough for Arauto to restart the WAL if it were alone, and too little to overwrite Litestream's
	// place.
	api.Subscribe("https://127.0.0.1:1/", "asset.*")
	publishPages(api, 100)
	var last string
	for range 20 {
		last = publishPages(api, 0)
	}
	copied.start()
	restored := openDatabase(t, "sqlite", copied.await(hasEvent(last)))
	deliverytest.Equal(t, "destinations", queryTexts(t, restored, `SELECT count(*) FROM destinations`), []string{"1"})
	deliverytest.Equal(t, "events",
		queryTexts(t, restored, `SELECT count(*) FROM events WHERE type = 'order.created'`), []string{"23"})
}

func TestBesideLitestreamTheWALIsReusedAndErasedTextLeavesTheFiles(t *testing.T) {
	in := harness.Install(t)
	copied := newReplica(in)
	api := in.ServeWithKey()
	copied.start()
	copied.await(hasEvent(publishPages(api, 0)))
	const buyer = "maria@compradora.example"
	isInFiles := func() bool {
		files := append(harness.ReadFile(t, copied.databasePath()), harness.ReadFile(t, copied.databasePath()+"-wal")...)
		return bytes.Contains(files, []byte(buyer))
	}
	// The buyer lies far into the WAL, where the small writes after a restart do not reach.
	for range 20 {
		publishPages(api, 200)
	}
	api.Call(http.StatusCreated, http.MethodPut, "/v1/objects/product/pro_1", `{"buyer":"`+buyer+`"}`)
	deliverytest.Equal(t, "the buyer is in the files", isInFiles(), true)
	api.Call(http.StatusOK, http.MethodPost, "/v1/objects/product/pro_1/erase", "")
	api.AwaitLog("erased text remains")

	// Litestream makes a checkpoint once the WAL has 1,000 pages.
	var last string
	harness.Poll(t, time.Second, "the all-clear", func() bool {
		last = publishPages(api, 250)
		return strings.Contains(api.Stderr.String(), "is now gone")
	})
	deliverytest.Equal(t, "the buyer is still in the files", isInFiles(), false)
	latest := harness.ReadFile(t, copied.await(hasEvent(last)))
	deliverytest.Equal(t, "the buyer is in the replica's latest state", bytes.Contains(latest, []byte(buyer)), false)
}

func TestCheckSaysWhetherLitestreamIsReadingAndWhereTheKeyIs(t *testing.T) {
	in := harness.Install(t)
	copied := newReplica(in)
	api := in.ServeWithKey()
	expectCheckOutput(in, api.URL, nil, 0, "note replica there is no sign of Litestream")

	litestream := copied.start()
	copied.await(hasEvent(publishPages(api, 0)))
	expectCheckOutput(in, api.URL, nil, 0, "ok replica", "secret.key, which Litestream does not copy")

	litestream.Kill()
	publishPages(api, 0)
	key := []string{"--secret-key", string(harness.ReadFile(t, in.DataDir, "secret.key"))}
	said := expectCheckOutput(in, api.URL, key, 1, "WRONG replica the database has changed, and Litestream has read nothing")
	deliverytest.Equal(t, "it warns of a key that is given", strings.Contains(said, "does not copy"), false)
}
