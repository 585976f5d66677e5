package api_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

func TestABurstOfLargeReadsAllSucceed(t *testing.T) {
	const size = 1000 << 10
	r := newRig(t)
	c := newClient(t, r)
	c.put(assetPath, fmt.Sprintf(`{"text":%q}`, strings.Repeat("x", size))).expect(201)
	server := httptest.NewServer(c.handler)
	defer server.Close()

	read := func(path string) error {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+path, nil)
		if err != nil {
			return err
		}
		request.Header = c.header
		response, err := server.Client().Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		got, err := io.Copy(io.Discard, response.Body)
		if response.StatusCode != http.StatusOK || got < size {
			return fmt.Errorf("status %d with %d bytes", response.StatusCode, got)
		}
		return err
	}
	var reads sync.WaitGroup
	for range 25 {
		for _, path := range []string{assetPath, "/v1/events", "/v1/feed", "/v1/feed?wait=20"} {
			reads.Go(func() {
				if err := read(path); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			})
		}
	}
	reads.Wait()
}
