package e2e

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestAServerIsAliveButNotReadyUntilItsDatabaseComes(t *testing.T) {
	in := harness.Install(t)
	database, postgres := storetest.OwnPostgres(t)
	harness.Must(t, postgres.Crash())
	in.StorageFlags = []string{"--database-url", database.URL(), "--secret-key", fixtureSecretKey}
	s := harness.Server{Process: in.StartServe("--drain", "1h")}
	s.AwaitLog("waiting for the database")
	s.URL = "http://" + regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(s.Stderr.String())
	expectProbes := func(when string, ready int) {
		t.Helper()
		deliverytest.Equal(t, "/livez and /healthz "+when,
			[]int{s.StatusOf("/livez"), s.StatusOf("/healthz")}, []int{http.StatusOK, ready})
	}
	expectProbes("before the database", http.StatusServiceUnavailable)

	harness.Must(t, postgres.Resume())
	s.AwaitListening()
	s.AwaitHealthy()
	deliverytest.Equal(t, "/livez with the database", s.StatusOf("/livez"), http.StatusOK)
	s.Signal(syscall.SIGTERM)
	harness.Eventually(t, "the drain", func() bool { return s.StatusOf("/healthz") != http.StatusOK })
	expectProbes("in the drain", http.StatusServiceUnavailable)
}

func TestAHangUpEndsNothingAndAStopWaitsForARequest(t *testing.T) {
	in := harness.Install(t)
	api := in.ServeWithKey()
	api.Signal(syscall.SIGHUP)
	api.Publish(harness.OrderEvent)

	conn, err := (&net.Dialer{}).DialContext(t.Context(), "tcp", strings.TrimPrefix(api.URL, "http://"))
	harness.Must(t, err)
	defer conn.Close()
	answers := bufio.NewReader(conn)
	expectAnswer := func(status int) {
		t.Helper()
		answer, err := http.ReadResponse(answers, nil)
		harness.Must(t, err)
		harness.Must(t, answer.Body.Close())
		deliverytest.Equal(t, "the status", answer.StatusCode, status)
	}
	fmt.Fprintf(conn, "POST /v1/events HTTP/1.1\r\nHost: arauto\r\nAuthorization: Bearer %s\r\n"+
		"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", api.Key, len(harness.OrderEvent))
	expectAnswer(http.StatusContinue)
	api.Signal(syscall.SIGTERM)
	api.AwaitShutdown()
	// The binary's clock cannot be moved, and only waiting shows that it grants more than a few seconds.
	select {
	case <-api.Exited:
		t.Fatal("the server ended with a request open")
	case <-time.After(8 * time.Second):
	}
	fmt.Fprint(conn, harness.OrderEvent)
	expectAnswer(http.StatusCreated)
	api.ExpectSuccess()
}

func TestADrainingServerFailsOnlyItsHealthCheckUntilASecondSignal(t *testing.T) {
	api := harness.Install(t).ServeWithKey("--drain", "1h")
	api.Subscribe(deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK)).URL, "")
	api.AwaitHealthy()
	api.Signal(syscall.SIGTERM)
	api.AwaitLog("draining")

	api.Call(http.StatusServiceUnavailable, http.MethodGet, "/healthz", "")
	api.AwaitDelivery(api.Publish(harness.OrderEvent), "succeeded")
	deliverytest.Equal(t, "signs in", api.CanSignIn(harness.OwnerEmail, harness.OwnerPassword), true)
	response, err := http.Get(api.URL + "/login")
	harness.Must(t, err)
	defer response.Body.Close()
	deliverytest.Equal(t, "closes the connection", response.Close, true)

	api.Signal(syscall.SIGTERM)
	api.Wait()
}

func TestAServerStopsCleanlyAfterItsDrain(t *testing.T) {
	harness.Install(t).Serve("--drain", "50ms").Stop()
}
