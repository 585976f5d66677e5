package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// response is a response that has been read whole.
type response struct {
	header http.Header
	body   []byte
}

// client sends requests with fixed headers, and follows no redirect.
type client struct {
	url       string
	header    http.Header
	transport *http.Transport
}

func newTransport() *http.Transport {
	return &http.Transport{MaxIdleConnsPerHost: mostPublishers, DisableCompression: true}
}

// with returns a client that also sends the given header.
func (c client) with(name, value string) client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// call sends a request to a path below the client's URL. A status of 400 or more is an error.
func (c client) call(ctx context.Context, method, path string, body io.Reader) (response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return response{}, err
	}
	request.Header = c.header
	received, err := c.transport.RoundTrip(request)
	if err != nil {
		return response{}, err
	}
	defer received.Body.Close()
	content, err := io.ReadAll(received.Body)
	if err != nil {
		return response{}, err
	}
	if received.StatusCode >= http.StatusBadRequest {
		return response{}, fmt.Errorf("%s %s answered %d: %.300s", method, path, received.StatusCode, content)
	}
	return response{header: received.Header, body: content}, nil
}

// decode calls the API and reads its response into target.
func (c client) decode(ctx context.Context, method, path, body string, target any) error {
	received, err := c.call(ctx, method, path, strings.NewReader(body))
	if err != nil {
		return err
	}
	return json.Unmarshal(received.body, target)
}

// subscribe creates a destination at each address for the event types that match pattern, and returns their ids.
func (c client) subscribe(ctx context.Context, pattern string, addresses ...string) ([]string, error) {
	var ids []string
	for _, address := range addresses {
		body := fmt.Sprintf(`{"url":%q,"event_types":[%q]}`, address, pattern)
		var created struct{ ID string }
		if err := c.decode(ctx, http.MethodPost, "/v1/destinations", body, &created); err != nil {
			return nil, err
		}
		ids = append(ids, created.ID)
	}
	return ids, nil
}
