// Package web is the HTTP server: its connection limits, its middleware, and one router for the API and the dashboard.
//
// Handlers reach data only through the operations of package delivery, each of which takes an actor and checks its
// permission. Three tests here walk every route, so that a new one cannot be forgotten: with every kind of actor, with
// the ids of another workspace, and in search of marked credentials in every response, mail, event and log line.
package web

import (
	"log/slog"
	"net/http"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/static"
	"github.com/arauto-webhooks/arauto/web/api"
	"github.com/arauto-webhooks/arauto/web/dashboard"
	"github.com/arauto-webhooks/arauto/web/request"
)

// Config holds the router's dependencies and settings.
type Config struct {
	dashboard.Config
	// PlatformToken turns on the platform routes.
	PlatformToken string
	// TrustedProxies may state the client's address in X-Forwarded-For.
	TrustedProxies []netip.Prefix
	Log            *slog.Logger
	// Observe, if set, is called for each response.
	Observe func(route string, status int)
}

// New returns the router.
func New(config Config) (*echo.Echo, error) {
	proxies := request.NewProxies(config.TrustedProxies, config.PublicURL, config.Log)
	pages, err := dashboard.New(config.Config, proxies)
	if err != nil {
		return nil, err
	}
	e := echo.New()
	e.IPExtractor = proxies.ClientAddress
	e.HTTPErrorHandler = func(err error, c echo.Context) {
		writeError := pages.WriteError
		if isJSONPath(c.Request().URL.Path) {
			writeError = api.WriteError
		}
		if !c.Response().Committed {
			_ = writeError(c, err) // This fails only if the client has disconnected.
		}
	}
	e.Pre(dropTrailingSlash)
	e.Use(observe(config.Log, config.Observe), recoverAndCheckURL)

	e.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", func(c echo.Context) error {
		if err := config.Service.CheckHealth(c.Request().Context()); err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, []byte(`{"status":"ok"}`))
	})
	e.Match([]string{http.MethodGet, http.MethodHead}, "/livez", echo.WrapHandler(http.HandlerFunc(serveLiveness)))
	e.GET(static.Prefix+"*", echo.WrapHandler(static.Handler()))
	api.Mount(e, api.Config{
		Service:         config.Service,
		Accounts:        config.Accounts,
		PublicURL:       config.PublicURL,
		PlatformToken:   config.PlatformToken,
		EgressAddresses: config.EgressAddresses,
	})
	pages.Mount(e)
	return e, nil
}

func isJSONPath(path string) bool {
	return path == "/v1" || strings.HasPrefix(path, "/v1/") || path == "/healthz" || path == "/livez"
}
