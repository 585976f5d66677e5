package send_test

import (
	"net"
	"syscall"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

// Linux ignores a new connection while a listener's queue is full.
func TestAConnectionThatIsNeverAcceptedTimesOut(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	r.Sending.Timeout = time.Second
	r.Restart()
	listener := listen(r)
	raw, err := listener.(*net.TCPListener).SyscallConn()
	r.Must(err)
	r.Must(raw.Control(func(fd uintptr) { err = syscall.Listen(int(fd), 0) }))
	r.Must(err)
	occupy(r, listener)
	expectFailures(r, failureCase{"https://" + listener.Addr().String(), model.ConnectTimeout, "timeout"})
}
