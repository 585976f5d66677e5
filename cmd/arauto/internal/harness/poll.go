package harness

import (
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// Eventually polls until holds returns true. It is for state in another process, which cannot signal the test.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	Poll(t, 20*time.Millisecond, what, holds)
}

func Poll(t testing.TB, interval time.Duration, what string, holds func() bool) {
	t.Helper()
	for giveUp, tick := time.After(deliverytest.WaitTimeout), time.Tick(interval); !holds(); {
		select {
		case <-tick:
		case <-giveUp:
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
