package main

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// limitFiles makes the process's writes fail past an offset, as on a full disk,
// and returns the limit that it had.
func (p *process) limitFiles(bytes uint64) uint64 {
	p.t.Helper()
	var old unix.Rlimit
	must(p.t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &old))
	must(p.t, unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: old.Max}, nil))
	return old.Cur
}

func TestFullStorageRefusesEventsFloodsNobodyAndRecovers(t *testing.T) {
	in := install(t)
	events := newLedger(t)
	hang, release := deliverytest.Hang()
	receiver := deliverytest.NewReceiver(t, hang)
	api := in.withKey(append(quiet, "--attempt-timeout", deliverytest.Patience.String())...)
	api.subscribe(receiver.URL, "")
	events.publishAll(api, 50)
	receiver.Await(1)

	// The room runs out in the middle of some commit.
	wal, err := os.Stat(filepath.Join(in.data, "arauto.db-wal"))
	must(t, err)
	usual := api.limitFiles(uint64(wal.Size()) + 200_001)
	filling := flood(300, 16, func(int) reply { return events.publish(api) })
	wantOnly(t, filling, reply{status: http.StatusCreated}, tryAgain)
	if filling[tryAgain] == 0 {
		t.Fatal("storage never filled")
	}

	// Now not even the smallest write fits, and the attempts that end cannot be recorded.
	api.limitFiles(0)
	release()
	api.awaitLog("deliveries wait until storage works again")
	// Paced, so that the outage spans several of the dispatcher's tries.
	for i, pace := 0, time.Tick(50*time.Millisecond); i < 30; i++ {
		<-pace
		deliverytest.Equal(t, "the reply", events.publish(api), tryAgain)
	}
	deliverytest.Equal(t, "/healthz", api.health(), http.StatusServiceUnavailable)
	deliverytest.Equal(t, "history that can still be read", len(api.get("/v1/events?limit=1").list("data")), 1)
	t.Logf("while filling: %v; %d requests reached the receiver by the end of the outage", filling,
		len(receiver.Requests()))

	api.limitFiles(usual)
	eventually(t, "/healthz to recover", func() bool { return api.health() == http.StatusOK })
	events.publishAll(api, 50)
	deliverytest.Equal(t, "repeats", events.settle(api, receiver), 0)

	// What a failed commit left in the WAL must not come back at the next start.
	api.kill()
	api.running = in.serve(quiet...)
	deliverytest.Equal(t, "repeats after a restart", events.settle(api, receiver), 0)
}
