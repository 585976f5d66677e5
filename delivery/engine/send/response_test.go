package send_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store/storetest"
)

func TestAny2xxSucceedsAtOnce(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	for _, status := range []int{200, 201, 202, 204, 299} {
		_, d := r.Receiving(deliverytest.RespondWith(status))
		e := r.Deliver()
		r.Advance(time.Hour)
		r.Expect(e, d, fmt.Sprint("succeeded 1.1=", status))
	}
}

func TestARedirectFailsAndIsNotFollowed(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	target := deliverytest.NewReceiver(t, deliverytest.RespondWith(200))
	for _, status := range []int{301, 307} {
		_, d := r.Receiving(http.RedirectHandler(target.URL, status).ServeHTTP)
		headers := r.Expect(r.Deliver(), d, fmt.Sprint("pending 1.1=", status)).Attempts[0].ResponseHeaders
		deliverytest.Equal(t, "first header", strings.Split(headers, "\n")[0], "Location: "+target.URL)
	}
	deliverytest.Equal(t, "connections to the target", target.Connections.Load(), 0)
}

func TestAHugeBodyIsCutAndNotReadToItsEnd(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	// No socket buffer holds the larger, so only a sender that reads on could finish it.
	for _, size := range []int{20 << 20, 1 << 30} {
		finished := make(chan bool, 1)
		_, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
			var err error
			for chunk, sent := bytes.Repeat([]byte("x"), 32<<10), 0; sent < size && err == nil; sent += len(chunk) {
				_, err = w.Write(chunk)
			}
			finished <- err == nil
		})
		attempt := r.Expect(r.Deliver(), d, "succeeded 1.1=200").Attempts[0]
		deliverytest.Equal(t, "excerpt's length", len(attempt.ResponseBody), 4096)
		deliverytest.Equal(t, "marked as cut", attempt.Truncated, true)
		if <-finished && size > 20<<20 {
			t.Error("the whole body was read")
		}
		r.Act(r.Service.Pause, d)
	}
}

func TestAnyBodyIsStoredAsValidText(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		long := strings.Repeat("x", 4094)
		for _, c := range []struct {
			body, encoding, want string
			cut                  bool
		}{
			{body: "\x00\xff\xe7", want: "\uFFFD\uFFFD"},
			{body: "<p>A\xe7\xe3o</p>", want: "<p>A\uFFFDo</p>"},
			{body: long + "🎓", want: long, cut: true},
			{body: long + "ab", want: long + "ab"},
			{body: "not gzip", encoding: "gzip", want: "not gzip"},
		} {
			for status, outline := range map[int]string{200: "succeeded 1.1=200", 500: "pending 1.1=500"} {
				_, d := r.Receiving(func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Encoding", c.encoding)
					w.WriteHeader(status)
					fmt.Fprint(w, c.body)
				})
				attempt := r.Expect(r.Deliver(), d, outline).Attempts[0]
				deliverytest.Equal(t, "excerpt", attempt.ResponseBody, c.want)
				deliverytest.Equal(t, "marked as cut", attempt.Truncated, c.cut)
				r.Act(r.Service.Pause, d)
			}
		}
	})
}

func TestAConnectionClosedAtItsReuseCostsNoAttempt(t *testing.T) {
	t.Parallel()
	r := deliverytest.New(t, storetest.MigratedSQLite(t))
	receiver, d := r.Receiving(deliverytest.RespondWith(200))
	r.Deliver()
	receiver.Handle(func(http.ResponseWriter, *http.Request) {
		receiver.Handle(deliverytest.RespondWith(200))
		panic(http.ErrAbortHandler)
	})
	r.Expect(r.Deliver(), d, "succeeded 1.1=200")
	deliverytest.Equal(t, "connections", receiver.Connections.Load(), 2)
}
