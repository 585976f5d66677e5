package share_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/arauto-webhooks/arauto/store/share"
)

func takeAll(ledger *share.Ledger, workspace int64) {
	for ledger.Available(workspace) > 0 {
		ledger.Take(workspace, 1)
	}
}

func TestAWorkspaceThatIsAloneGetsItsAmountAndLeavesSomeForOthers(t *testing.T) {
	for _, alone := range []int{3, 6, 100, 1024} {
		ledger := share.NewLedger(share.SizeFor(alone))
		takeAll(ledger, 1)
		if ledger.Held(1) != alone || ledger.Available(2) == 0 {
			t.Errorf("of %d it got %d, and another has room for %d", alone, ledger.Held(1), ledger.Available(2))
		}
	}
}

func TestGreedyWorkspacesTendToEqualSharesAndLeaveRoomForOneMore(t *testing.T) {
	for _, workspaces := range []int64{2, 5, 20} {
		random := rand.New(rand.NewPCG(uint64(workspaces), 0))
		ledger := share.NewLedger(1000)
		for range 100_000 {
			// Each gives back at a rate that follows what it holds, and takes all it may.
			workspace := random.Int64N(workspaces)
			if random.IntN(750) < ledger.Held(workspace) {
				ledger.Return(workspace, 1)
			}
			takeAll(ledger, workspace)
		}
		var held []int
		for workspace := range workspaces {
			held = append(held, ledger.Held(workspace))
		}
		if slices.Max(held)-slices.Min(held) > 4 || ledger.Available(workspaces) == 0 {
			t.Errorf("they hold %v, and one more has room for %d", held, ledger.Available(workspaces))
		}
	}
}

func TestAPoolLetsANewcomerPassAnothersLongQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := share.NewPool(4)
		busy, stop := context.WithCancel(share.For(t.Context(), 1))
		var granted atomic.Int64
		for range 50 {
			go func() {
				if pool.Take(busy, 1) == nil {
					granted.Add(1)
				}
			}()
		}
		synctest.Wait()
		quiet := share.For(t.Context(), 2)
		if granted.Load() != 3 || !pool.TryTake(quiet, 1) {
			t.Fatalf("the busy workspace got %d, and the quiet one none", granted.Load())
		}
		pool.Return(quiet, 1)
		pool.Return(busy, 1)
		synctest.Wait()
		stop()
		synctest.Wait()
		pool.Return(busy, 3)
		if granted.Load() != 4 || !pool.TryTake(quiet, 4) {
			t.Errorf("%d were granted, or those that gave up still hold something", granted.Load())
		}
	})
}

func TestContentionLastsWhileTwoWorkspacesHaveHadATurnLately(t *testing.T) {
	start := time.Unix(1_000_000, 0)
	var contention share.Contention
	contention.RecordUse(1, start)
	contention.RecordUse(share.Server, start)
	contention.RecordUse(1, start)
	if contention.IsShared(start) {
		t.Error("one workspace and the server count as sharing")
	}
	contention.RecordUse(2, start.Add(time.Second))
	if !contention.IsShared(start.Add(share.SharedFor - time.Millisecond)) {
		t.Error("two workspaces do not count as sharing")
	}
	if contention.IsShared(start.Add(share.SharedFor)) {
		t.Error("it is still shared after the first workspace has gone quiet")
	}
}
