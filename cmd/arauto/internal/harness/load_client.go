package harness

import (
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// Reply is the response to a request that is allowed to fail. Status is 0 if there was no response.
type Reply struct {
	Status     int
	RetryAfter string
}

// LoadClient makes requests from many goroutines, over keep-alive connections.
type LoadClient struct{ *http.Client }

func NewLoadClient(t testing.TB) LoadClient {
	c := LoadClient{&http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64, ExpectContinueTimeout: deliverytest.WaitTimeout},
		Timeout:       deliverytest.WaitTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	t.Cleanup(c.CloseIdleConnections)
	return c
}

func (c LoadClient) Send(address string, header http.Header, body io.Reader) Reply {
	request, err := http.NewRequest(http.MethodPost, address, body)
	if err != nil {
		panic(err)
	}
	request.Header = header
	response, err := c.Do(request)
	if err != nil {
		return Reply{}
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // the status line is the acknowledgement
	return Reply{response.StatusCode, response.Header.Get("Retry-After")}
}

// Flood makes total requests, atOnce at a time, and counts their replies.
func Flood(total, atOnce int, request func(i int) Reply) map[Reply]int {
	var (
		group   sync.WaitGroup
		next    atomic.Int64
		mu      sync.Mutex
		replies = map[Reply]int{}
	)
	for range atOnce {
		group.Go(func() {
			for i := int(next.Add(1)); i <= total; i = int(next.Add(1)) {
				got := request(i)
				mu.Lock()
				replies[got]++
				mu.Unlock()
			}
		})
	}
	group.Wait()
	return replies
}
