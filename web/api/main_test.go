package api_test

import (
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestMain(m *testing.M) { storetest.Main(m) }

// newRig runs a test in parallel, on SQLite. deliverytest.Each repeats one on
// PostgreSQL, which is worth its time only for SQL that no test of store or delivery runs.
func newRig(t *testing.T) *deliverytest.Rig {
	t.Parallel()
	return deliverytest.New(t, storetest.MigratedSQLite(t))
}
