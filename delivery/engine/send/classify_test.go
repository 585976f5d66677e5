package send

import (
	"net"
	"strings"
	"syscall"
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Loopback always has a route, so no receiver of ours can cause these errors.
func TestAMissingRouteIsUnreachableAndNamesNoAddress(t *testing.T) {
	for _, errno := range []syscall.Errno{syscall.EHOSTUNREACH, syscall.ENETUNREACH} {
		err := &net.OpError{Op: "dial", Net: "tcp", Source: &net.TCPAddr{IP: net.IPv4(10, 1, 2, 3)}, Err: errno}
		failure := classify(err, connecting)
		if text := describeFailure(failure, err); failure != model.Unreachable || strings.Contains(text, "10.1.2.3") {
			t.Errorf("%v is %s: %q", errno, failure, text)
		}
	}
}
