// Package web is the HTTP server: its limits, its middleware, and one router for the API and the dashboard.
package web

import (
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/static"
	"github.com/arauto-webhooks/arauto/web/api"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

// Config is what the handler is made from.
type Config struct {
	dashboard.Config
	// PlatformToken turns on the platform routes.
	PlatformToken string
	// TrustedProxies may state the client's address in X-Forwarded-For.
	TrustedProxies []netip.Prefix
	Log            *slog.Logger
	// Observe, if set, is told of each answer.
	Observe func(route string, status int)
}

// New returns the router.
func New(config Config) (*echo.Echo, error) {
	pages, err := dashboard.New(config.Config)
	if err != nil {
		return nil, err
	}
	e := echo.New()
	e.IPExtractor = clientAddress(config.TrustedProxies)
	e.HTTPErrorHandler = func(err error, c echo.Context) {
		refuse := pages.Refuse
		if speaksJSON(c.Request().URL.Path) {
			refuse = api.Refuse
		}
		if !c.Response().Committed {
			_ = refuse(c, err) // This fails only when the caller has gone.
		}
	}
	e.Pre(dropTrailingSlash)
	e.Use(observe(config.Log, config.Observe), guardRequest)

	e.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", func(c echo.Context) error {
		if err := config.Service.CheckHealth(c.Request().Context()); err != nil {
			return err
		}
		return c.JSONBlob(http.StatusOK, []byte(`{"status":"ok"}`))
	})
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

func speaksJSON(path string) bool {
	return path == "/v1" || strings.HasPrefix(path, "/v1/") || path == "/healthz"
}

func clientAddress(proxies []netip.Prefix) echo.IPExtractor {
	if len(proxies) == 0 {
		return echo.ExtractIPDirect()
	}
	// echo trusts these three unless it is told not to.
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		network := net.IPNet{IP: proxy.Addr().AsSlice(), Mask: net.CIDRMask(proxy.Bits(), proxy.Addr().BitLen())}
		trust = append(trust, echo.TrustIPRange(&network))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}
