package main

import (
	"os"
	"runtime"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
)

// Go collects when the heap has grown by a percentage of what is live, and no one percentage suits: a few
// megabytes would be collected many times a second, or a large heap would be multiplied. So the percentage is high,
// and a soft limit on memory holds it back. That limit follows the live heap, since one that came
// near a fixed limit would be collected without pause.
const (
	growthPercent = 800
	// The heap may grow by half of what is live, and at least by leastHeadroom.
	leastHeadroom = 20 << 20
	// limitStep rounds the limit up, as each change of it stops the program for a moment.
	limitStep = 2 << 20
)

// tuneGC leaves the collector alone if the environment has settings for it.
func tuneGC() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(growthPercent)
	followLiveHeap(0)
}

// followLiveHeap sets the memory limit, and has itself called again after the next collection.
func followLiveHeap(lastLimit int64) {
	limit := memoryLimitFor(measureMemory())
	if limit != lastLimit {
		debug.SetMemoryLimit(limit)
	}
	// The object has a pointer in it, or it might share its memory with others and outlast the collection.
	runtime.AddCleanup(new(*byte), followLiveHeap, limit)
}

func memoryLimitFor(live, overhead int64) int64 {
	limit := overhead + live + max(live/2, leastHeadroom)
	return (limit/limitStep + 1) * limitStep
}

// measureMemory returns the live heap, and all else that counts towards the limit and that no collection frees.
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
