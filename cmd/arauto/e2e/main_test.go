// Package e2e tests the real binary from outside: its commands, its API, crashes, clusters and upgrades.
package e2e

import (
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
