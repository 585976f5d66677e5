package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/scratchpg"
)

var (
	upgradeDeliveries = flag.Int("upgrade", 0, "run TestUpgradeOfALargeHistory with this many deliveries, 5000 or more")
	upgradeRelease    = flag.String("upgrade-from", "e26448f", "the commit of the release that writes the history")
	upgradeFolder     = flag.String("upgrade-data", "",
		"an absolute path at which the release's data is kept for later runs")
)

// TestUpgradeOfALargeHistory has a release write a history on each database. This checkout's
// binary then upgrades one copy undisturbed, and another with a kill half way. Run it with -v for the measures.
func TestUpgradeOfALargeHistory(t *testing.T) {
	if *upgradeDeliveries == 0 {
		t.Skip("give -upgrade 1000000 to run it")
	}
	folder := *upgradeFolder
	if folder == "" {
		folder = t.TempDir()
	}
	harness.Must(t, os.MkdirAll(folder, 0o700))
	program := releaseProgram(t)
	for _, engine := range []string{"sqlite", "postgres"} {
		t.Run(engine, func(t *testing.T) {
			files, record := releaseData(t, folder, engine, program)
			t.Logf("the release wrote %s", strings.Join(record.Rows, ", "))
			var wholeTook time.Duration
			t.Run("whole", func(t *testing.T) { wholeTook = newUpgrade(t, files, record).finish() })
			t.Run("killed", func(t *testing.T) {
				u := newUpgrade(t, files, record)
				u.killAfter(wholeTook / 2)
				u.finish()
			})
		})
	}
}

// largeUpgrade is an installation on a copy of the release's data.
type largeUpgrade struct {
	*harness.Installation
	record releaseRecord
	db     *sql.DB
	// folder holds all of the database's files.
	folder     string
	sizeBefore int64
	diskBefore int64
	peakDisk   int64
}

func newUpgrade(t *testing.T, files string, record releaseRecord) *largeUpgrade {
	u := &largeUpgrade{Installation: harness.InstallSerial(t), record: record}
	if record.DatabaseName == "" {
		harness.Must(t, os.CopyFS(u.DataDir, os.DirFS(files)))
		u.folder = u.DataDir
		u.db = openDatabase(t, "sqlite", filepath.Join(u.DataDir, "arauto.db"))
	} else {
		server, err := scratchpg.StartCopy(files)
		harness.Must(t, err)
		t.Cleanup(func() { harness.Must(t, server.Close()) })
		u.folder = server.Folder()
		u.StorageFlags = []string{"--database-url", server.URL(record.DatabaseName)}
		u.db = openDatabase(t, "pgx", u.StorageFlags[1])
	}
	// Otherwise the upgrade's first commit would wait for the copy to reach the disk.
	syscall.Sync()
	u.sizeBefore = u.size()
	u.diskBefore = sizeOfFolder(u.folder)
	return u
}

// startNode allows no network, so nothing can be sent to where the release's receiver once listened.
func (u *largeUpgrade) startNode() *harness.Process {
	return u.StartServe(append(warningsOnly, "--secret-key", fixtureSecretKey, "--retention", longDuration)...)
}

func hasStarted(p *harness.Process) bool { return strings.Contains(p.Stdout.String(), "listening") }

// watchDisk notes the most room that the database takes, until isOver.
func (u *largeUpgrade) watchDisk(p *harness.Process, isOver func() bool) {
	for tick := time.Tick(50 * time.Millisecond); !isOver() && !p.HasExited(); <-tick {
		u.peakDisk = max(u.peakDisk, sizeOfFolder(u.folder)+sizeOfUnlinkedFiles(p))
	}
}

func (u *largeUpgrade) killAfter(wait time.Duration) {
	node := u.startNode()
	killAt := time.Now().Add(wait)
	u.watchDisk(node, func() bool { return time.Now().After(killAt) })
	if node.HasExited() || hasStarted(node) {
		u.T.Fatal("the upgrade ended before the kill")
	}
	node.Kill()
	u.T.Logf("killed after %.1f s", wait.Seconds())
}

// finish lets the upgrade run to its end, checks the data, and returns how long the start took.
func (u *largeUpgrade) finish() time.Duration {
	t := u.T
	began := time.Now()
	node := u.startNode()
	u.watchDisk(node, func() bool { return hasStarted(node) })
	took := time.Since(began)

	api := node.AwaitListening().APIClient(u.record.APIKey)
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", node.Cmd.Process.Pid))
	harness.Must(t, err)
	_, peakMemory, _ := strings.Cut(string(status), "VmHWM:")
	peakKiB, err := strconv.Atoi(strings.Fields(peakMemory)[0])
	harness.Must(t, err)
	for path, released := range u.record.Answers {
		expectJSONSuperset(t, path, map[string]any(api.Get(path)), map[string]any(released))
	}
	// These have a key: an object's write, and an event.
	for _, order := range []int{0, 2} {
		status, err := publishOrder(api, &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, order)
		harness.Must(t, err)
		deliverytest.Equal(t, "the answer to a repeat", status, http.StatusOK)
	}
	node.Stop()
	const mebibyte = 1 << 20
	t.Logf("listening after %.1f s; %d MiB before, %d MiB after, at most %d MiB more on disk; %d MiB of memory",
		took.Seconds(), u.sizeBefore/mebibyte, u.size()/mebibyte, (u.peakDisk-u.diskBefore)/mebibyte, peakKiB>>10)

	deliverytest.Equal(t, "the rows", countRows(t, u.db), u.record.Rows)
	expectFigures(u.Installation, u.record.Figures)
	t.Logf("compared the rows, the figures and %d answers with the release's", len(u.record.Answers))
	return took
}

// expectJSONSuperset compares two JSON values, of which got may have fields that the release did not know.
func expectJSONSuperset(t *testing.T, place string, got, want any) {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			expectJSONSuperset(t, place+" "+name, fields[name], value)
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			t.Fatalf("%s has %d items, and had %d", place, len(items), len(want))
		}
		for i, item := range want {
			expectJSONSuperset(t, fmt.Sprint(place, " ", i), items[i], item)
		}
	default:
		if got != want {
			t.Fatalf("%s is %v, and was %v", place, got, want)
		}
	}
}

// size leaves out PostgreSQL's WAL, which is the server's and is used again.
func (u *largeUpgrade) size() (bytes int64) {
	if u.record.DatabaseName == "" {
		return sizeOfFolder(u.folder)
	}
	harness.Must(u.T, u.db.QueryRow(`SELECT pg_database_size(current_database())`).Scan(&bytes))
	return bytes
}

// sizeOfFolder passes over the files that go while it counts.
func sizeOfFolder(folder string) (bytes int64) {
	_ = filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}

// sizeOfUnlinkedFiles finds SQLite's temporary files, which are in no folder.
func sizeOfUnlinkedFiles(p *harness.Process) (bytes int64) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Cmd.Process.Pid)) // The pattern is well formed.
	for _, descriptor := range descriptors {
		info, err := os.Stat(descriptor)
		if err == nil && info.Mode().IsRegular() && info.Sys().(*syscall.Stat_t).Nlink == 0 {
			bytes += info.Size()
		}
	}
	return bytes
}
