package main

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

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/views"
	"github.com/arauto-webhooks/arauto/web"
)

// wantBoundedMemory checks the most that the server has ever held, and that it still works.
func (c caller) wantBoundedMemory() {
	c.t.Helper()
	const mostMiB = 150
	c.publish(orderEvent)
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid))
	must(c.t, err)
	peakKiB, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))
	must(c.t, err)
	c.t.Logf("peak memory: %d MiB", peakKiB>>10)
	if peakKiB >= mostMiB<<10 {
		c.t.Errorf("peak memory is over %d MiB", mostMiB)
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
	api := install(t).withKey(quiet...)
	var slow []net.Conn
	for range web.MaxConnections {
		slow = append(slow, api.dial("GET /login HTTP/1.1\r\nHost: arauto\r\n"+headers))
	}
	for _, conn := range slow {
		// A reset is as good a way to hang up as any.
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("the server never hung up")
		}
	}
	api.wantBoundedMemory()
}

func TestMemoryIsBoundedWithOversizedAndOverNestedBodies(t *testing.T) {
	api := install(t).withKey(quiet...)
	many := newCrowd(t)
	oversized := padded(eventWith(`"%s"`), jsondoc.MaxBytes+1)
	nested := eventWith(strings.Repeat("[", jsondoc.MaxBytes/2-50) + strings.Repeat("]", jsondoc.MaxBytes/2-50))
	replies := flood(300, 100, func(i int) reply {
		// A MultiReader hides the size, so the server learns it only by reading.
		bodies := []io.Reader{
			strings.NewReader(oversized), io.MultiReader(strings.NewReader(oversized)), strings.NewReader(nested),
		}
		header := api.header()
		header.Set("Expect", "100-continue")
		return many.post(api.url+"/v1/events", header, bodies[i%len(bodies)])
	})
	t.Logf("replies: %v", replies)
	wantOnly(t, replies, reply{status: http.StatusUnprocessableEntity},
		reply{status: http.StatusRequestEntityTooLarge}, tryAgain)
	api.wantBoundedMemory()
}

func TestMemoryIsBoundedWithLargeEventsOfManyFields(t *testing.T) {
	api := install(t).withKey(quiet...)
	many := newCrowd(t)
	var fields strings.Builder
	for i := int64(0); fields.Len() < jsondoc.MaxBytes-100; i++ {
		fields.WriteString(`,"_` + strconv.FormatInt(i, 36) + `":0`)
	}
	body := eventWith("0" + fields.String())
	replies := flood(24, 24, func(int) reply {
		return many.post(api.url+"/v1/events", api.header(), strings.NewReader(body))
	})
	t.Logf("replies: %v", replies)
	// A refusal under load may come before the body is sent, and then be lost to a reset.
	wantOnly(t, replies, reply{status: http.StatusCreated}, tryAgain, reply{})
	api.wantBoundedMemory()
}

func TestMemoryIsBoundedWithAFloodOfSignIns(t *testing.T) {
	api := install(t).withKey("--log-level", "error", "--trusted-proxy", "127.0.0.1")
	many := newCrowd(t)
	replies := flood(300, 300, func(i int) reply {
		// Each is another client and account, so no throttle spares the server the hashing.
		header := http.Header{"X-Forwarded-For": {fmt.Sprintf("2001:db8:%x::1", i)}}
		return many.post(api.url+"/login", header,
			strings.NewReader(fmt.Sprintf("email=%d@loja.example&password=errada", i)))
	})
	t.Logf("replies: %v", replies)
	wantOnly(t, replies, reply{status: http.StatusUnprocessableEntity}, tryAgain)
	if !api.canSignIn(ownerEmail, ownerPassword) {
		t.Error("the owner cannot sign in afterwards")
	}
	api.wantBoundedMemory()
}

// dialNarrowly connects as over a real network. On plain loopback the kernel would take megabytes of an answer.
func (s running) dialNarrowly(request string) net.Conn {
	s.t.Helper()
	dialer := net.Dialer{Control: func(_, _ string, raw syscall.RawConn) error {
		return raw.Control(func(socket uintptr) {
			must(s.t, syscall.SetsockoptInt(int(socket), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1400))
			must(s.t, syscall.SetsockoptInt(int(socket), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4096))
		})
	}}
	conn, err := dialer.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(deliverytest.Patience)))
	_, err = io.WriteString(conn, request)
	must(s.t, err)
	return conn
}

func TestMemoryIsBoundedWithClientsThatDoNotReadLargeAnswers(t *testing.T) {
	in := install(t)
	api := in.withKey(quiet...)
	neighbour := api.inNewWorkspace(in)
	neighboursEvent := neighbour.publish(largeEvent)
	event := api.publish(largeEvent)
	api.call(http.StatusCreated, http.MethodPut, "/v1/objects/price/prc_1", padded(`{"x":"%s"}`, jsondoc.MaxBytes-1000))
	site, err := url.Parse(api.url)
	must(t, err)
	cookie := api.signInByForm(ownerEmail).client.Jar.Cookies(site)[0]

	paths := []string{
		"/v1/events", "/v1/events/" + event, "/v1/feed", "/v1/objects/price", "/v1/objects/price/prc_1",
		views.EventPath(event), views.ObjectsPath + "/price/prc_1",
	}
	var unread []net.Conn
	for i := range 300 {
		unread = append(unread, api.dialNarrowly(fmt.Sprintf(
			"GET %s HTTP/1.1\r\nHost: arauto\r\nAuthorization: Bearer %s\r\nCookie: %s\r\n\r\n",
			paths[i%len(paths)], api.key, cookie)))
	}
	replies := map[reply]int{}
	for _, conn := range unread {
		replies[headOfAnswer(t, conn)]++
	}
	t.Logf("replies: %v", replies)
	wantOnly(t, replies, reply{status: http.StatusOK}, tryAgain)
	deliverytest.Equal(t, "the neighbour's events", neighbour.get("/v1/events").list("data")[0].text("id"), neighboursEvent)
	api.get("/v1/destinations")
	api.wantBoundedMemory()
}

// headOfAnswer leaves the body unread.
func headOfAnswer(t *testing.T, conn net.Conn) reply {
	head := textproto.NewReader(bufio.NewReader(conn))
	statusLine, err := head.ReadLine()
	must(t, err)
	status, err := strconv.Atoi(strings.Fields(statusLine)[1])
	must(t, err)
	header, err := head.ReadMIMEHeader()
	must(t, err)
	return reply{status, header.Get("Retry-After")}
}
