package main

import (
	"testing"
)

func TestNoLiveHeapComesNearItsMemoryLimit(t *testing.T) {
	const overhead = 10 << 20
	for _, live := range []int64{0, 4 << 20, 64 << 20, 4 << 30} {
		if room := memoryLimitFor(live, overhead) - overhead - live; room < leastHeadroom || room < live/2 {
			t.Errorf("a live heap of %d bytes may grow by %d", live, room)
		}
	}
}
