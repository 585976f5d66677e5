package main

import (
	"os"
	"runtime"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
)

// Go collects when the heap has grown by a percentage of the live heap, and no single percentage suits: a low one
// collects a small heap many times a second, and a high one multiplies a large heap. So the percentage is high, and a
// soft memory limit caps the growth. The limit follows the live heap, because a heap near a fixed limit would be
// collected continuously.
const (
	growthPercent = 800
	// The heap may grow by half of what is live, and at least by leastHeadroom.
	leastHeadroom = 20 << 20
	// limitStep rounds the limit up so that it changes less often. Each change stops the world for a moment.
	limitStep = 2 << 20
)

// tuneGC configures the garbage collector, unless GOGC or GOMEMLIMIT is set.
func tuneGC() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(growthPercent)
	followLiveHeap(0)
}

// followLiveHeap sets the memory limit, and arranges to be called again after the next collection.
func followLiveHeap(lastLimit int64) {
	limit := memoryLimitFor(measureMemory())
	if limit != lastLimit {
		debug.SetMemoryLimit(limit)
	}
	// The object must contain a pointer, or the tiny allocator could batch it with others and delay the cleanup.
	runtime.AddCleanup(new(*byte), followLiveHeap, limit)
}

func memoryLimitFor(live, overhead int64) int64 {
	limit := overhead + live + max(live/2, leastHeadroom)
	return (limit/limitStep + 1) * limitStep
}

// measureMemory returns the live heap, and the other memory that counts towards the limit but no collection frees.
func measureMemory() (live, overhead int64) {
	samples := []runtimemetrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	runtimemetrics.Read(samples)
	overhead = int64(samples[1].Value.Uint64())
	for _, partOfHeap := range samples[2:] {
		overhead -= int64(partOfHeap.Value.Uint64())
	}
	return int64(samples[0].Value.Uint64()), overhead
}
