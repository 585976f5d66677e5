package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/web/request"
)

const (
	wholeRequest = "GET / HTTP/1.1\r\nHost: arauto\r\n\r\n"
	// stalledUpload gets 100 once a limiter reads its body.
	stalledUpload = "POST %s HTTP/1.1\r\nHost: arauto\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n"
)

// serveTwoConnections admits every request through a limiter, apart from those for /refused.
func serveTwoConnections(t *testing.T) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	limiter := request.NewLimiter(10, 1<<10)
	router := echo.New()
	router.Any("/", func(c echo.Context) error {
		return limiter.Admit(c.Request().Context(), c, func([]byte) error { return c.NoContent(http.StatusOK) })
	})
	router.POST("/refused", func(c echo.Context) error { return c.NoContent(http.StatusUnauthorized) })
	server := &http.Server{Handler: router, ConnContext: connectionContext, ConnState: trackConnState}
	go func() { _ = server.Serve(limitConnections(listener, 2, 0)) }()
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

type rawClient struct {
	t *testing.T
	net.Conn
	answers *bufio.Reader
}

func dialRaw(t *testing.T, address string) rawClient {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return rawClient{t, conn, bufio.NewReader(conn)}
}

func (c rawClient) exchange(sent string, wantStatus int) {
	c.t.Helper()
	_, _ = io.WriteString(c, sent) // A failure shows in the response.
	if wantStatus == 0 {
		return
	}
	response, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != wantStatus {
		c.t.Fatalf("the response is %d, want %d", response.StatusCode, wantStatus)
	}
}

func TestAnIdleConnectionIsEvictedAndAnAdmittedRequestKeepsItsPlace(t *testing.T) {
	for _, idle := range []struct {
		name, sent string
		status     int
	}{
		{"silent", "", 0},
		{"half a header", "GET / HTTP/1.1\r\nHo", 0},
		{"idle", wholeRequest, http.StatusOK},
		{"refused with its body to come", fmt.Sprintf(stalledUpload, "/refused"), http.StatusUnauthorized},
	} {
		t.Run(idle.name, func(t *testing.T) {
			address := serveTwoConnections(t)
			admitted := dialRaw(t, address)
			admitted.exchange(fmt.Sprintf(stalledUpload, "/"), http.StatusContinue)
			dialRaw(t, address).exchange(idle.sent, idle.status)

			dialRaw(t, address).exchange(wholeRequest, http.StatusOK)
			admitted.exchange("{}", http.StatusOK)
		})
	}
}
