package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/input"
)

// errFeedRefused is wrapped by a failure that a retry would not fix.
var errFeedRefused = errors.New("refused")

// feedReader follows the feed of another Arauto, by its API.
type feedReader struct {
	origin string
	key    string
	types  []string
	cursor string
}

// newFeedReader returns a reader for the server at from, which may be any of its URLs, such as a dashboard page's.
func newFeedReader(from, key string, types []string) (*feedReader, error) {
	address := input.ParseHTTPURL(withScheme(from, "https"))
	if address == nil {
		return nil, errors.New("--from must be an address such as https://webhooks.example")
	}
	key = input.Trim(key)
	if key == "" {
		return nil, errors.New("--from needs --key, an API key of the workspace")
	}
	r := &feedReader{origin: address.Scheme + "://" + address.Host, key: key}
	for _, pattern := range types {
		r.types = append(r.types, input.Trim(pattern))
	}
	return r, nil
}

// start moves the cursor to the feed's end. The server says where that is, because the two clocks may differ.
func (r *feedReader) start(ctx context.Context) error {
	_, err := r.read(ctx, url.Values{"since": {"now"}})
	return err
}

// next long-polls for the events after the cursor, and may return none. A failure leaves the cursor unchanged.
func (r *feedReader) next(ctx context.Context) ([][]byte, error) {
	return r.read(ctx, url.Values{"cursor": {r.cursor}, "wait": {delivery.MaxFeedWait.String()}})
}

type feedResponse struct {
	Data []jsontext.Value `json:"data"`
	Meta struct {
		NextCursor string `json:"next_cursor"`
	} `json:"meta"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

func (r *feedReader) read(ctx context.Context, query url.Values) ([][]byte, error) {
	// A laptop that wakes from sleep may hold a connection whose other end is long gone.
	ctx, cancel := context.WithTimeout(ctx, delivery.MaxFeedWait+15*time.Second)
	defer cancel()
	query["type"] = r.types
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.origin+"/v1/feed?"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+r.key)
	request.Header.Set("User-Agent", endpoint.UserAgent)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	var page feedResponse
	err = json.UnmarshalRead(response.Body, &page)
	switch {
	case page.Error.Message != "" && response.StatusCode < http.StatusInternalServerError:
		return nil, fmt.Errorf("%s %w: %s", r.origin, errFeedRefused, printable(page.Error.Message))
	case err != nil || page.Meta.NextCursor == "":
		return nil, fmt.Errorf("%s answered %d, and not with a feed", r.origin, response.StatusCode)
	}
	r.cursor = page.Meta.NextCursor
	bodies := make([][]byte, len(page.Data))
	for i, body := range page.Data {
		bodies[i] = body
	}
	return bodies, nil
}
