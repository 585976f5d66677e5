package request

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/net/html/charset"

	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/share"
)

const (
	// A body of up to smallBody does not count against the budget, so clients that upload large bodies slowly cannot
	// block ordinary events.
	smallBody = 16 << 10
	// bodyBudget is how many bytes of larger bodies one workspace may have in memory at once, and budgetWait is how
	// long a request waits for room in the body or response budget.
	bodyBudget = 6 << 20
	budgetWait = 5 * time.Second
	// Parsing takes about a hundred bytes for each field, so a body of nothing but short fields grows to ten times its
	// size. A workspace is limited to one body with more than manyFields fields at a time.
	manyFields = 32_000
)

// Limiter is admission control: it bounds each workspace's concurrent requests and the memory of their bodies. Past
// either bound a request gets 503, and the client tries again.
type Limiter struct {
	maxBody     int64
	requests    *share.Pool
	budget      *share.Pool
	denseBodies *share.Pool
}

// NewLimiter returns a limiter for bodies of up to maxBody bytes. One workspace alone may have maxRequests requests at
// once, and the limiter has a reserve beyond that for other workspaces.
func NewLimiter(maxRequests int, maxBody int64) *Limiter {
	return &Limiter{
		maxBody:     maxBody,
		requests:    share.NewPool(share.SizeFor(maxRequests)),
		budget:      share.NewPool(share.SizeFor(bodyBudget)),
		denseBodies: share.NewPool(share.SizeFor(1)),
	}
}

// Admit reads the request's body and passes it to handle. ctx must carry the workspace (see share.For).
func (l *Limiter) Admit(ctx context.Context, c echo.Context, handle func(body []byte) error) error {
	if !l.requests.TryTake(ctx, 1) {
		return problem.Overloaded.New()
	}
	defer l.requests.Return(ctx, 1)
	r := c.Request()
	if usage, isServed := r.Context().Value(connUsageKey{}).(*ConnUsage); isServed {
		usage.markBusy()
		defer usage.MarkIdle()
	}
	if r.ContentLength == 0 {
		return handle(nil)
	}
	source, size, err := l.open(c)
	if err != nil {
		return err
	}

	announced := max(size, 0)
	var body bytes.Buffer
	if announced <= smallBody {
		// ReadFrom needs MinRead spare bytes, or it would grow the buffer just to detect EOF.
		body.Grow(announced + bytes.MinRead)
		if _, err := body.ReadFrom(io.LimitReader(source, smallBody+1)); err != nil {
			return l.readProblem(r, err)
		}
		if body.Len() <= smallBody {
			return handle(body.Bytes())
		}
	}

	if size < 0 {
		// A body of unknown size is assumed to have the maximum size.
		size = int(l.maxBody)
	}
	if err := acquire(ctx, l.budget, size, budgetWait); err != nil {
		return err
	}
	defer l.budget.Return(ctx, size)
	body.Grow(announced + bytes.MinRead)
	if _, err := body.ReadFrom(source); err != nil {
		return l.readProblem(r, err)
	}
	if bytes.Count(body.Bytes(), []byte(":")) > manyFields {
		if err := acquire(ctx, l.denseBodies, 1, budgetWait); err != nil {
			return err
		}
		defer l.denseBodies.Return(ctx, 1)
	}
	return handle(body.Bytes())
}

// open returns the request's body, decompressed and cut off at maxBody. Its size is -1 if it is gzipped or chunked.
func (l *Limiter) open(c echo.Context) (body io.Reader, size int, err error) {
	r := c.Request()
	w := c.Response().Writer
	encoding := contentEncoding(r)
	if !isGzip(encoding) && !isIdentity(encoding) {
		c.Response().Header().Set(echo.HeaderAcceptEncoding, "gzip")
		return nil, 0, problem.UnknownEncoding.At(echo.HeaderContentEncoding, encoding)
	}
	if !isGzip(encoding) {
		if r.ContentLength > l.maxBody {
			return nil, 0, l.tooLarge()
		}
		return http.MaxBytesReader(w, r.Body, l.maxBody), int(r.ContentLength), nil
	}
	// Gzip can be a little larger than its content. Without a limit, a stream of empty blocks would never end.
	decompressed, err := gzip.NewReader(http.MaxBytesReader(w, r.Body, 2*l.maxBody))
	if err != nil {
		return nil, 0, l.readProblem(r, err)
	}
	return http.MaxBytesReader(w, decompressed, l.maxBody), -1, nil
}

func contentEncoding(r *http.Request) string {
	return strings.ToLower(strings.Join(r.Header.Values(echo.HeaderContentEncoding), ", "))
}

func isGzip(encoding string) bool { return encoding == "gzip" || encoding == "x-gzip" }

// isIdentity reports whether encoding means uncompressed. Some clients send a charset or a media type there.
func isIdentity(encoding string) bool {
	if encoding == "" || encoding == "identity" || strings.Contains(encoding, "/") {
		return true
	}
	_, charsetName := charset.Lookup(encoding)
	return charsetName != ""
}

// acquire takes an amount from a semaphore, or returns problem.Overloaded after the timeout.
func acquire(ctx context.Context, pool *share.Pool, amount int, timeout time.Duration) error {
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := pool.Take(waiting, amount); err != nil {
		return problem.Overloaded.New()
	}
	return nil
}

func (l *Limiter) readProblem(r *http.Request, err error) error {
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return l.tooLarge()
	}
	if isGzip(contentEncoding(r)) {
		return problem.NotGzip.At("body")
	}
	return problem.Unreadable.At("body")
}

func (l *Limiter) tooLarge() error { return problem.TooLarge.At("body", l.maxBody>>10) }
