// Package browser tests the dashboard of the real binary in Chromium.
package browser

import (
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
