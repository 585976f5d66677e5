package web

import (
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
	"github.com/arauto-webhooks/arauto/web/request"
)

// observe names each request, answers its error, and logs one line. The line
// has the route and not the path, in which a link's token may stand.
func observe(log *slog.Logger, count func(route string, status int)) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			began, r := time.Now(), c.Request()
			id := r.Header.Get(delivery.RequestIDHeader)
			if input.RequireText("", id, event.MaxIDLength) != nil {
				id = ident.New("req", began)
			}
			c.Response().Header().Set(delivery.RequestIDHeader, id)
			err := next(c)
			if err != nil {
				c.Error(err)
			}
			status := c.Response().Status
			if count != nil {
				count(c.Path(), status)
			}
			level, attrs := slog.LevelInfo, []slog.Attr{
				slog.String("request_id", id), slog.String("method", r.Method), slog.String("route", c.Path()),
				slog.Int("status", status), slog.Int64("duration_ms", time.Since(began).Milliseconds()), slog.String("client", c.RealIP()),
			}
			switch {
			case status >= http.StatusInternalServerError && r.Context().Err() == nil:
				level, attrs = slog.LevelError, append(attrs, slog.Any("error", err))
			case r.Method == http.MethodGet && (status < http.StatusBadRequest || r.Context().Err() != nil):
				level = slog.LevelDebug // health checks and pages that refresh themselves
			}
			log.LogAttrs(r.Context(), level, "request", attrs...)
			return nil
		}
	}
}

// guardRequest refuses an address that no query could take, and turns a panic
// into an error.
func guardRequest(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		c.Response().Header().Set("X-Content-Type-Options", "nosniff")
		// echo lets a route's last parameter swallow further segments.
		if !request.Storable(c.Request().URL.Path) || strings.Contains(c.Param("id")+c.Param("kind"), "/") {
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
