package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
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

var retryLater = harness.Reply{Status: http.StatusServiceUnavailable, RetryAfter: "1"}

// expectOnlyReplies checks that some replies are the first of the allowed ones, and that there are no others.
func expectOnlyReplies(t *testing.T, replies map[harness.Reply]int, allowed ...harness.Reply) {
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
	in := harness.Install(t)
	events := harness.NewPublisher(t)
	server := in.ServeWithKey(warningsOnly...)
	var stalled []net.Conn
	for range api.MaxRequests {
		stalled = append(stalled, server.StallUpload(100))
	}
	refusals := harness.Flood(100, 8, func(int) harness.Reply { return events.Publish(server) })
	expectOnlyReplies(t, refusals, retryLater)
	t.Logf("beside %d stalled bodies: %v", len(stalled), refusals)
	deliverytest.Equal(t, "/healthz", server.HealthStatus(), http.StatusOK)
	deliverytest.Equal(t, "the owner can sign in", server.CanSignIn(harness.OwnerEmail, harness.OwnerPassword), true)

	for _, conn := range stalled {
		harness.Must(t, conn.Close())
	}
	harness.Eventually(t, "publishing to work again", func() bool {
		return events.Publish(server).Status == http.StatusCreated
	})
	deliverytest.Equal(t, "events stored", len(server.Get("/v1/events").List("data")), 1)
}

// padded fills the %s of a format with letters, so that the whole has the given size.
func padded(format string, size int) string {
	return fmt.Sprintf(format, strings.Repeat("a", size-len(format)+len("%s")))
}

func eventWith(field string) string {
	return `{"type":"price.created","data":{"object":{"id":"prc_1","x":` + field + `}}}`
}

func TestEachStatedLimitIsReachedAndNotPassed(t *testing.T) {
	server := harness.Install(t).ServeWithKey(warningsOnly...)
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
		address := server.URL + "/v1/" + limit.path
		status, answer := harness.RoundTrip(t, http.MethodPost, address, limit.body(limit.most), server.AuthHeader())
		if status != http.StatusCreated {
			t.Errorf("%s: %d is refused with %s", limit.code, limit.most, answer)
		}
		// So that an early refusal is read, and not lost to a connection reset.
		header := server.AuthHeader()
		header.Set("Expect", "100-continue")
		status, answer = harness.RoundTrip(t, http.MethodPost, address, limit.body(limit.most+1), header)
		if status/100 != 4 || !strings.Contains(answer, limit.code) {
			t.Errorf("%s: %d is answered %d %.200s", limit.code, limit.most+1, status, answer)
		}
	}

	room := delivery.MaxDestinations - len(server.Get("/v1/destinations").List("data"))
	many := harness.NewLoadClient(t)
	replies := harness.Flood(room+20, 32, func(int) harness.Reply {
		return many.Send(server.URL+"/v1/destinations", server.AuthHeader(),
			strings.NewReader(destination(`"description":""`)))
	})
	deliverytest.Equal(t, "racing for the last destinations",
		replies, map[harness.Reply]int{
			{Status: http.StatusCreated}: room, {Status: http.StatusUnprocessableEntity}: 20,
		})

	conn := server.Dial(padded("GET /healthz HTTP/1.1\r\nHost: arauto\r\nX-Padding: %s\r\n\r\n", 2*web.MaxHeaderBytes))
	line, err := bufio.NewReader(conn).ReadString('\n')
	harness.Must(t, err)
	if !strings.Contains(line, " 431 ") {
		t.Errorf("oversized request headers are answered %q", line)
	}
}

var largeEvent = padded(eventWith(`"%s"`), jsondoc.MaxBytes)

// clientOfNewWorkspace returns a caller of the same server with the key of another workspace.
func clientOfNewWorkspace(c harness.APIClient, in *harness.Installation) harness.APIClient {
	in.AddMember("Outra Loja", "eva@outra.example", model.RoleOwner)
	key := in.Run("", "key", "create", "--workspace", "Outra Loja").ExpectSuccess()
	return c.APIClient(strings.TrimSpace(key))
}

func TestStalledUploadsAndIdleConnectionsShutOutNoOtherWorkspace(t *testing.T) {
	in := harness.Install(t)
	server := in.ServeWithKey(warningsOnly...)
	neighbour := clientOfNewWorkspace(server, in)
	const largeUploads = 6
	for range largeUploads {
		_, err := io.WriteString(server.StallUpload(len(largeEvent)), largeEvent[:len(largeEvent)/2])
		harness.Must(t, err)
	}
	for range api.MaxRequests - largeUploads {
		server.StallUpload(100)
	}
	for range web.MaxConnections - api.MaxRequests {
		idle := server.Dial("GET /v1 HTTP/1.1\r\nHost: arauto\r\n\r\n")
		_, err := bufio.NewReader(idle).ReadString('\n')
		harness.Must(t, err)
	}
	neighbour.Publish(largeEvent)
	// Had the neighbour waited for the uploads to time out, their workspace would have room again.
	expectOnlyReplies(t,
		harness.Flood(1, 1, func(int) harness.Reply { return harness.NewPublisher(t).Publish(server) }), retryLater)
}
