package harness

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
)

// APIClient uses a server's API with a key.
type APIClient struct {
	Server
	Key string
}

// APIClient returns a client that sends key, which is an API key or the platform token.
func (s Server) APIClient(key string) APIClient { return APIClient{Server: s, Key: key} }

func (c APIClient) AuthHeader() http.Header { return http.Header{"Authorization": {"Bearer " + c.Key}} }

func (c APIClient) Call(wantStatus int, method, path, body string) (answer Object) {
	c.T.Helper()
	status, text := RoundTrip(c.T, method, c.URL+path, body, http.Header{"Authorization": {"Bearer " + c.Key}})
	if status != wantStatus {
		c.T.Fatalf("%s %s answered %d, want %d: %s", method, path, status, wantStatus, text)
	}
	Must(c.T, json.Unmarshal([]byte(text), &answer))
	return answer
}

func (c APIClient) Get(path string) Object {
	c.T.Helper()
	return c.Call(http.StatusOK, http.MethodGet, path, "")
}

func (c APIClient) Publish(event string) (id string) {
	c.T.Helper()
	return c.Call(http.StatusCreated, http.MethodPost, "/v1/events", event).Text("id")
}

// Subscribe adds a destination for one pattern of types, or for all if it is empty.
func (c APIClient) Subscribe(address, pattern string) Object {
	c.T.Helper()
	return c.Call(http.StatusCreated, http.MethodPost, "/v1/destinations",
		fmt.Sprintf(`{"url":%q,"event_types":[%q]}`, address, cmp.Or(pattern, "*")))
}

// AwaitDelivery returns an event's delivery, with its attempts, once it has the status.
func (c APIClient) AwaitDelivery(eventID, status string) Object {
	c.T.Helper()
	var rows []Object
	Eventually(c.T, "a "+status+" delivery of "+eventID, func() bool {
		rows = c.Get("/v1/deliveries?event_id=" + eventID + "&status=" + status).List("data")
		return len(rows) > 0
	})
	return c.Get("/v1/deliveries/" + rows[0].Text("id"))
}

// StallUpload begins to publish, and returns once the server is waiting for the body.
func (c APIClient) StallUpload(size int) net.Conn {
	c.T.Helper()
	conn := c.Dial(fmt.Sprintf("POST /v1/events HTTP/1.1\r\nHost: arauto\r\nAuthorization: Bearer %s\r\n"+
		"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n", c.Key, size))
	line, err := bufio.NewReader(conn).ReadString('\n')
	Must(c.T, err)
	if !strings.Contains(line, "100 Continue") {
		c.T.Fatalf("the server answered %q", line)
	}
	return conn
}
