package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/web/request"
)

// statusClientClosedRequest is logged and counted when the client disconnects before the response, which is not a
// server error. The number is the one that nginx uses.
const statusClientClosedRequest = 499

// observe is middleware that gives each request an id, writes its error response, counts it and
// logs it. Count may be nil.
func observe(log *slog.Logger, count func(route string, status int)) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			began := time.Now()
			c.Response().Header().Set(delivery.RequestIDHeader, requestID(c.Request(), began))
			err := next(c)
			switch {
			case errors.Is(err, context.Canceled) && !c.Response().Committed:
				c.Response().WriteHeader(statusClientClosedRequest)
			case err != nil:
				c.Error(err)
			}
			if count != nil {
				count(c.Path(), c.Response().Status)
			}
			logRequest(log, c, time.Since(began), err)
			return nil
		}
	}
}

// requestID returns the caller's id for the request if it is valid, and otherwise generates one.
func requestID(r *http.Request, now time.Time) string {
	id := r.Header.Get(delivery.RequestIDHeader)
	if input.RequireText(delivery.RequestIDHeader, id, event.MaxIDLength) != nil {
		return ident.New("req", now)
	}
	return id
}

// logRequest logs a request by its route and not its path, because a path can hold a link's token.
func logRequest(log *slog.Logger, c echo.Context, took time.Duration, err error) {
	r := c.Request()
	level := logLevel(c)
	if !log.Enabled(r.Context(), level) {
		return
	}
	attrs := []slog.Attr{
		slog.String("request_id", request.ID(c)),
		slog.String("method", r.Method),
		slog.String("route", c.Path()),
		slog.Int("status", c.Response().Status),
		slog.Int64("duration_ms", took.Milliseconds()),
		slog.String("client", c.RealIP()),
	}
	if level == slog.LevelError {
		attrs = append(attrs, slog.Any("error", err))
	}
	log.LogAttrs(r.Context(), level, "request", attrs...)
}

func logLevel(c echo.Context) slog.Level {
	status := c.Response().Status
	clientClosed := c.Request().Context().Err() != nil
	switch {
	case status >= http.StatusInternalServerError && !clientClosed:
		return slog.LevelError
	case c.Request().Method == http.MethodGet && (status < http.StatusBadRequest || clientClosed):
		// Health checks, and pages that refresh themselves, would fill the log.
		return slog.LevelDebug
	case status < http.StatusBadRequest && c.Response().Header().Get(signature.EventIDHeader) != "":
		// The request published an event, and its delivery attempts are logged anyway.
		return slog.LevelDebug
	}
	return slog.LevelInfo
}

// dropTrailingSlash is middleware that serves a page whose URL was typed with a slash at the end.
func dropTrailingSlash(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		address := c.Request().URL
		// An object's id may end in a slash of its own, which is then escaped.
		hasSlash := len(address.Path) > 1 && strings.HasSuffix(address.EscapedPath(), "/")
		if hasSlash && !isJSONPath(address.Path) {
			address.Path = strings.TrimSuffix(address.Path, "/")
			address.RawPath = strings.TrimSuffix(address.RawPath, "/")
		}
		return next(c)
	}
}

// recoverAndCheckURL is middleware that turns a panic into an error, and refuses a URL with text
// that a database would reject.
func recoverAndCheckURL(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		c.Response().Header().Set("X-Content-Type-Options", "nosniff")
		// echo lets a route's last parameter swallow further segments of the path.
		hasExtraSegments := strings.Contains(c.Param("id"), "/") || strings.Contains(c.Param("kind"), "/")
		if hasExtraSegments || !request.Storable(c.Request().URL.Path) {
			return problem.NotFound.New()
		}
		if c.Request().URL.RawQuery != "" {
			if err := request.CheckValues(c.QueryParams()); err != nil {
				return err
			}
		}
		return next(c)
	}
}
