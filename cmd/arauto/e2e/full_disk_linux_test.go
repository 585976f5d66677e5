package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// limitFileSize makes the process's writes fail past an offset, as on a full disk,
// and returns the limit that it had.
func limitFileSize(p *harness.Process, bytes uint64) uint64 {
	p.T.Helper()
	var old unix.Rlimit
	harness.Must(p.T, unix.Prlimit(p.Cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &old))
	harness.Must(p.T, unix.Prlimit(p.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: old.Max}, nil))
	return old.Cur
}

func TestFullStorageRefusesEventsFloodsNobodyAndRecovers(t *testing.T) {
	in := harness.Install(t)
	events := harness.NewPublisher(t)
	hang, release := deliverytest.Hang()
	receiver := deliverytest.NewReceiver(t, hang)
	api := in.ServeWithKey(append(warningsOnly, "--attempt-timeout", deliverytest.WaitTimeout.String())...)
	api.Subscribe(receiver.URL, "")
	events.PublishAll(api, 50)
	receiver.Await(1)

	// The room runs out in the middle of some commit.
	wal, err := os.Stat(filepath.Join(in.DataDir, "arauto.db-wal"))
	harness.Must(t, err)
	usual := limitFileSize(api.Process, uint64(wal.Size())+200_001)
	filling := harness.Flood(300, 16, func(int) harness.Reply { return events.Publish(api) })
	expectOnlyReplies(t, filling, harness.Reply{Status: http.StatusCreated}, retryLater)
	if filling[retryLater] == 0 {
		t.Fatal("storage never filled")
	}

	// Now not even the smallest write fits, and the attempts that end cannot be recorded.
	limitFileSize(api.Process, 0)
	release()
	api.AwaitLog("deliveries wait until storage works again")
	// Paced, so that the outage spans several of the dispatcher's tries.
	for i, pace := 0, time.Tick(50*time.Millisecond); i < 30; i++ {
		<-pace
		deliverytest.Equal(t, "the reply", events.Publish(api), retryLater)
	}
	deliverytest.Equal(t, "/healthz", api.HealthStatus(), http.StatusServiceUnavailable)
	deliverytest.Equal(t, "history that can still be read", len(api.Get("/v1/events?limit=1").List("data")), 1)
	t.Logf("while filling: %v; %d requests reached the receiver by the end of the outage", filling,
		len(receiver.Requests()))

	limitFileSize(api.Process, usual)
	api.AwaitHealthy()
	events.PublishAll(api, 50)
	deliverytest.Equal(t, "repeats", events.AwaitDelivered(api, receiver), 0)

	// What a failed commit left in the WAL must not come back at the next start.
	api.Kill()
	api.Server = in.Serve(warningsOnly...)
	deliverytest.Equal(t, "repeats after a restart", events.AwaitDelivered(api, receiver), 0)
}
