package request

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

// ID returns the caller's X-Request-Id, or the id that the server generated.
func ID(c echo.Context) string { return c.Response().Header().Get(delivery.RequestIDHeader) }

// ExtendWriteDeadline allows an hour to a handler whose work grows with the history and may outlast WriteTimeout.
func ExtendWriteDeadline(c echo.Context) {
	// A writer that does not support deadlines is left as it is.
	_ = http.NewResponseController(c.Response().Writer).SetWriteDeadline(time.Now().Add(time.Hour))
}

type shutdownKey struct{}

// BaseContext returns the http.Server's base context. It carries serving, which ends when shutdown begins.
func BaseContext(serving context.Context) context.Context {
	return context.WithValue(context.Background(), shutdownKey{}, serving)
}

// UntilShutdown returns a context that ends when the server begins to shut down. A long poll should then return, while
// other requests are given time to finish.
func UntilShutdown(c echo.Context) context.Context {
	if serving, isServed := c.Request().Context().Value(shutdownKey{}).(context.Context); isServed {
		return serving
	}
	return context.Background()
}

// Storable reports whether text can be given to a database as a string.
func Storable(text string) bool { return utf8.ValidString(text) && !strings.ContainsRune(text, 0) }

// CheckValues refuses a query or form with a value that is not Storable.
func CheckValues(values url.Values) error {
	for name, all := range values {
		if !Storable(strings.Join(all, " ")) {
			return problem.NotPlainText.At(name)
		}
	}
	return nil
}

var statuses = map[problem.Kind]int{
	problem.Malformed:    http.StatusBadRequest,
	problem.Unauthorized: http.StatusUnauthorized,
	problem.Forbidden:    http.StatusForbidden,
	problem.Missing:      http.StatusNotFound,
	problem.WrongMethod:  http.StatusMethodNotAllowed,
	problem.Conflict:     http.StatusConflict,
	problem.Gone:         http.StatusGone,
	problem.Oversized:    http.StatusRequestEntityTooLarge,
	problem.Unsupported:  http.StatusUnsupportedMediaType,
	problem.Invalid:      http.StatusUnprocessableEntity,
	problem.Throttled:    http.StatusTooManyRequests,
	problem.Broken:       http.StatusInternalServerError,
	problem.Unavailable:  http.StatusServiceUnavailable,
}

// MapError is the one place where an error becomes HTTP. It sets the headers that go with err, and returns the status
// and at least one problem to show.
func MapError(c echo.Context, err error) (int, []*problem.Problem) {
	switch {
	case errors.Is(err, echo.ErrNotFound):
		err = problem.NotFound.New()
	case errors.Is(err, echo.ErrMethodNotAllowed):
		err = problem.BadMethod.New(c.Request().Method)
	}
	problems := delivery.Explain(err)
	if len(problems) == 0 {
		problems = problem.All(problem.Internal.New(ID(c)))
	}
	first := problems[0].Rule
	switch first.Kind {
	case problem.Unavailable:
		c.Response().Header().Set("Retry-After", "1")
	case problem.Throttled:
		c.Response().Header().Set("Retry-After", strconv.Itoa(int(problems[0].RetryAfter.Seconds())))
	case problem.Unauthorized:
		c.Response().Header().Set("WWW-Authenticate", "Bearer")
	}
	return statuses[first.Kind], problems
}
