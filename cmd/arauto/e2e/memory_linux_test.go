package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/web"
)

// expectBoundedMemory checks the most that the server has ever held, and that it still works.
func expectBoundedMemory(c harness.APIClient) {
	c.T.Helper()
	harness.SkipUnderRace(c.T)
	const mostMiB = 150
	c.Publish(harness.OrderEvent)
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.Cmd.Process.Pid))
	harness.Must(c.T, err)
	peakKiB, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))
	harness.Must(c.T, err)
	c.T.Logf("peak memory: %d MiB", peakKiB>>10)
	if peakKiB >= mostMiB<<10 {
		c.T.Errorf("peak memory is over %d MiB", mostMiB)
	}
}

func TestMemoryIsBoundedWithSlowHeaders(t *testing.T) {
	holdEveryConnection(t, padded("X-Padding: %s", web.MaxHeaderBytes))
}

// Each header costs the server a map entry, which is many times a short one's size.
func TestMemoryIsBoundedWithSlowHeadersOfManyLines(t *testing.T) {
	var lines strings.Builder
	for i := int64(0); lines.Len() < web.MaxHeaderBytes; i++ {
		lines.WriteString(strconv.FormatInt(i, 36) + ":a\r\n")
	}
	holdEveryConnection(t, lines.String())
}

// holdEveryConnection sends headers that never end.
func holdEveryConnection(t *testing.T, headers string) {
	api := harness.Install(t).ServeWithKey(warningsOnly...)
	var slow []net.Conn
	for range web.MaxConnections {
		slow = append(slow, api.Dial("GET /login HTTP/1.1\r\nHost: arauto\r\n"+headers))
	}
	for _, conn := range slow {
		// A reset is as good a way to hang up as any.
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("the server never hung up")
		}
	}
	expectBoundedMemory(api)
}

func TestMemoryIsBoundedWithOversizedAndOverNestedBodies(t *testing.T) {
	api := harness.Install(t).ServeWithKey(warningsOnly...)
	many := harness.NewLoadClient(t)
	oversized := padded(eventWith(`"%s"`), jsondoc.MaxBytes+1)
	nested := eventWith(strings.Repeat("[", jsondoc.MaxBytes/2-50) + strings.Repeat("]", jsondoc.MaxBytes/2-50))
	replies := harness.Flood(300, 100, func(i int) harness.Reply {
		// A MultiReader hides the size, so the server learns it only by reading.
		bodies := []io.Reader{
			strings.NewReader(oversized), io.MultiReader(strings.NewReader(oversized)), strings.NewReader(nested),
		}
		header := api.AuthHeader()
		header.Set("Expect", "100-continue")
		return many.Send(api.URL+"/v1/events", header, bodies[i%len(bodies)])
	})
	t.Logf("replies: %v", replies)
	expectOnlyReplies(t, replies, harness.Reply{Status: http.StatusUnprocessableEntity},
		harness.Reply{Status: http.StatusRequestEntityTooLarge}, retryLater)
	expectBoundedMemory(api)
}

func TestMemoryIsBoundedWithLargeEventsOfManyFields(t *testing.T) {
	api := harness.Install(t).ServeWithKey(warningsOnly...)
	many := harness.NewLoadClient(t)
	var fields strings.Builder
	for i := int64(0); fields.Len() < jsondoc.MaxBytes-100; i++ {
		fields.WriteString(`,"_` + strconv.FormatInt(i, 36) + `":0`)
	}
	body := eventWith("0" + fields.String())
	replies := harness.Flood(24, 24, func(int) harness.Reply {
		return many.Send(api.URL+"/v1/events", api.AuthHeader(), strings.NewReader(body))
	})
	t.Logf("replies: %v", replies)
	// A refusal under load may come before the body is sent, and then be lost to a reset.
	expectOnlyReplies(t, replies, harness.Reply{Status: http.StatusCreated}, retryLater, harness.Reply{})
	expectBoundedMemory(api)
}

func TestMemoryIsBoundedWithAFloodOfSignIns(t *testing.T) {
	api := harness.Install(t).ServeWithKey("--log-level", "error", "--trusted-proxy", "127.0.0.1")
	many := harness.NewLoadClient(t)
	replies := harness.Flood(300, 300, func(i int) harness.Reply {
		// Each is another client and account, so no throttle spares the server the hashing.
		header := http.Header{"X-Forwarded-For": {fmt.Sprintf("2001:db8:%x::1", i)}}
		return many.Send(api.URL+"/login", header,
			strings.NewReader(fmt.Sprintf("email=%d@loja.example&password=errada", i)))
	})
	t.Logf("replies: %v", replies)
	expectOnlyReplies(t, replies, harness.Reply{Status: http.StatusUnprocessableEntity}, retryLater)
	if !api.CanSignIn(harness.OwnerEmail, harness.OwnerPassword) {
		t.Error("the owner cannot sign in afterwards")
	}
	expectBoundedMemory(api)
}

// dialWithSmallWindow connects as over a real network. On plain loopback the kernel would take megabytes of an answer.
func dialWithSmallWindow(s harness.Server, request string) net.Conn {
	s.T.Helper()
	dialer := net.Dialer{Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(socket uintptr) {
			harness.Must(s.T, syscall.SetsockoptInt(int(socket), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1400))
			harness.Must(s.T, syscall.SetsockoptInt(int(socket), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4096))
		})
	}}
	conn, err := dialer.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	harness.Must(s.T, err)
	s.T.Cleanup(func() { _ = conn.Close() })
	harness.Must(s.T, conn.SetDeadline(time.Now().Add(deliverytest.WaitTimeout)))
	_, err = io.WriteString(conn, request)
	harness.Must(s.T, err)
	return conn
}

func TestMemoryIsBoundedWithClientsThatDoNotReadLargeAnswers(t *testing.T) {
	in := harness.Install(t)
	api := in.ServeWithKey(warningsOnly...)
	neighbour := clientOfNewWorkspace(api, in)
	neighboursEvent := neighbour.Publish(largeEvent)
	event := api.Publish(largeEvent)
	api.Call(http.StatusCreated, http.MethodPut, "/v1/objects/price/prc_1", padded(`{"x":"%s"}`, jsondoc.MaxBytes-1000))
	site, err := url.Parse(api.URL)
	harness.Must(t, err)
	cookie := api.SignInByForm(harness.OwnerEmail).HTTP.Jar.Cookies(site)[0]

	paths := []string{
		"/v1/events", "/v1/events/" + event, "/v1/feed", "/v1/objects/price", "/v1/objects/price/prc_1",
		views.EventPath(event), views.ObjectsPath + "/price/prc_1",
	}
	var unread []net.Conn
	for i := range 300 {
		unread = append(unread, dialWithSmallWindow(api.Server, fmt.Sprintf(
			"GET %s HTTP/1.1\r\nHost: arauto\r\nAuthorization: Bearer %s\r\nCookie: %s\r\n\r\n",
			paths[i%len(paths)], api.Key, cookie)))
	}
	replies := map[harness.Reply]int{}
	for _, conn := range unread {
		replies[readResponseHead(t, conn)]++
	}
	t.Logf("replies: %v", replies)
	expectOnlyReplies(t, replies, harness.Reply{Status: http.StatusOK}, retryLater)
	deliverytest.Equal(t, "the neighbour's events", neighbour.Get("/v1/events").List("data")[0].Text("id"),
		neighboursEvent)
	api.Get("/v1/destinations")
	expectBoundedMemory(api)
}

// readResponseHead leaves the body unread.
func readResponseHead(t *testing.T, conn net.Conn) harness.Reply {
	head := textproto.NewReader(bufio.NewReader(conn))
	statusLine, err := head.ReadLine()
	harness.Must(t, err)
	status, err := strconv.Atoi(strings.Fields(statusLine)[1])
	harness.Must(t, err)
	header, err := head.ReadMIMEHeader()
	harness.Must(t, err)
	return harness.Reply{Status: status, RetryAfter: header.Get("Retry-After")}
}
