package main

import (
	"os"
	"runtime/debug"
)

// tuneCollector trades a little memory for speed: the live heap is a few
// megabytes, and at Go's default pace it would be collected many times a second.
// The limit is soft; nearing it only makes the collector work harder.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(64 << 20)
	}
}
