package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/api"
)

var tryAgain = reply{http.StatusServiceUnavailable, "1"}

// wantOnly checks that some replies are the first of the allowed ones, and that there are no others.
func wantOnly(t *testing.T, replies map[reply]int, allowed ...reply) {
	t.Helper()
	for got, count := range replies {
		if !slices.Contains(allowed, got) {
			t.Errorf("%d replies were %v, want only %v", count, got, allowed)
		}
	}
	if replies[allowed[0]] == 0 {
		t.Errorf("none of %v is %v", replies, allowed[0])
	}
}

func TestOverloadIsRefusedWithRetryAfterAndPasses(t *testing.T) {
	in := install(t)
	events := newLedger(t)
	server := in.withKey(quiet...)
	var stalled []net.Conn
	for range api.MaxRequests {
		stalled = append(stalled, server.stall(100))
	}
	refusals := flood(100, 8, func(int) reply { return events.publish(server) })
	wantOnly(t, refusals, tryAgain)
	t.Logf("beside %d stalled bodies: %v", len(stalled), refusals)
	deliverytest.Equal(t, "/healthz", server.health(), http.StatusOK)
	deliverytest.Equal(t, "the owner can sign in", server.canSignIn(ownerEmail, ownerPassword), true)

	for _, conn := range stalled {
		must(t, conn.Close())
	}
	eventually(t, "publishing to work again", func() bool {
		return events.publish(server).status == http.StatusCreated
	})
	deliverytest.Equal(t, "events stored", len(server.get("/v1/events").list("data")), 1)
}

// padded fills the %s of a format with letters, so that the whole has the given size.
func padded(format string, size int) string {
	return fmt.Sprintf(format, strings.Repeat("a", size-len(format)+len("%s")))
}

func eventWith(field string) string {
	return `{"type":"price.created","data":{"object":{"id":"prc_1","x":` + field + `}}}`
}

func TestEachStatedLimitIsReachedAndNotPassed(t *testing.T) {
	server := install(t).withKey(quiet...)
	destination := func(fields string) string {
		return `{"url":"https://127.0.0.1/","event_types":["order.created"],` + fields + `}`
	}
	for _, limit := range []struct {
		path, code string
		most       int
		body       func(n int) string
	}{
		{"events", "too_large", jsondoc.MaxBytes, func(n int) string { return padded(eventWith(`"%s"`), n) }},
		{"events", "too_deep", jsondoc.MaxDepth, func(n int) string {
			return eventWith(strings.Repeat("[", n-3) + strings.Repeat("]", n-3))
		}},
		{"events", "too_long", event.MaxIDLength, func(n int) string {
			return strings.Replace(eventWith("1"), "prc_1", strings.Repeat("ç", n), 1)
		}},
		{"destinations", "too_long", endpoint.MaxURLLength, func(n int) string {
			return `{"event_types":["order.created"],"url":"` + padded("https://127.0.0.1/%s", n) + `"}`
		}},
		{"destinations", "too_long", option.MaxDescriptionLength, func(n int) string {
			return destination(`"description":"` + strings.Repeat("ç", n) + `"`)
		}},
		{"destinations", "out_of_range", option.MaxRateLimit, func(n int) string {
			return destination(fmt.Sprint(`"rate_limit":`, n))
		}},
		{"destinations", "too_many_headers", endpoint.MaxHeaderBytes, func(n int) string {
			return destination(`"headers":{"X":"` + strings.Repeat("a", n-1) + `"}`)
		}},
		{"destinations", "too_many_headers", endpoint.MaxHeaders, func(n int) string {
			headers := make([]string, n)
			for i := range headers {
				headers[i] = fmt.Sprintf(`"X-%d":"a"`, i)
			}
			return destination(`"headers":{` + strings.Join(headers, ",") + `}`)
		}},
	} {
		address := server.url + "/v1/" + limit.path
		status, answer := exchange(t, http.MethodPost, address, limit.body(limit.most), server.header())
		if status != http.StatusCreated {
			t.Errorf("%s: %d is refused with %s", limit.code, limit.most, answer)
		}
		// So that an early refusal is read, and not lost to a connection reset.
		header := server.header()
		header.Set("Expect", "100-continue")
		status, answer = exchange(t, http.MethodPost, address, limit.body(limit.most+1), header)
		if status/100 != 4 || !strings.Contains(answer, limit.code) {
			t.Errorf("%s: %d is answered %d %.200s", limit.code, limit.most+1, status, answer)
		}
	}

	room := delivery.MaxDestinations - len(server.get("/v1/destinations").list("data"))
	many := newCrowd(t)
	replies := flood(room+20, 32, func(int) reply {
		return many.post(server.url+"/v1/destinations", server.header(),
			strings.NewReader(destination(`"description":""`)))
	})
	deliverytest.Equal(t, "racing for the last destinations",
		replies, map[reply]int{{status: http.StatusCreated}: room, {status: http.StatusUnprocessableEntity}: 20})

	conn := server.dial(padded("GET /healthz HTTP/1.1\r\nHost: arauto\r\nX-Padding: %s\r\n\r\n", 2*web.MaxHeaderBytes))
	line, err := bufio.NewReader(conn).ReadString('\n')
	must(t, err)
	if !strings.Contains(line, " 431 ") {
		t.Errorf("oversized request headers are answered %q", line)
	}
}

var largeEvent = padded(eventWith(`"%s"`), jsondoc.MaxBytes)

// inNewWorkspace returns a caller of the same server with the key of another workspace.
func (c caller) inNewWorkspace(in *installation) caller {
	in.addMember("Outra Loja", "eva@outra.example", model.RoleOwner)
	key := in.run("", "key", "create", "--workspace", "Outra Loja").succeeds()
	return caller{c.running, strings.TrimSpace(key)}
}

func TestStalledUploadsAndIdleConnectionsShutOutNoOtherWorkspace(t *testing.T) {
	in := install(t)
	server := in.withKey(quiet...)
	neighbour := server.inNewWorkspace(in)
	const largeUploads = 6
	for range largeUploads {
		_, err := io.WriteString(server.stall(len(largeEvent)), largeEvent[:len(largeEvent)/2])
		must(t, err)
	}
	for range api.MaxRequests - largeUploads {
		server.stall(100)
	}
	for range web.MaxConnections - api.MaxRequests {
		idle := server.dial("GET /v1 HTTP/1.1\r\nHost: arauto\r\n\r\n")
		_, err := bufio.NewReader(idle).ReadString('\n')
		must(t, err)
	}
	neighbour.publish(largeEvent)
	// Had the neighbour waited for the uploads to time out, their workspace would have room again.
	wantOnly(t, flood(1, 1, func(int) reply { return newLedger(t).publish(server) }), tryAgain)
}
