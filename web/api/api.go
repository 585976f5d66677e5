// Package api serves the JSON API under /v1.
package api

import (
	_ "embed"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

// MaxRequests is how many API requests are handled at once.
const MaxRequests = 1024

// Config is what the API is made from.
type Config struct {
	Service       *delivery.Service
	Accounts      *account.Service
	PublicURL     *url.URL
	PlatformToken string
}

type api struct {
	Config
	gate *request.Gate
}

//go:embed openapi.json
var openAPI []byte

// Mount adds the routes to e.
func Mount(e *echo.Echo, config Config) {
	a := &api{Config: config, gate: request.NewGate(MaxRequests, jsondoc.MaxBytes)}
	e.GET("/openapi.json", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, openAPI) })
	for _, route := range []struct {
		method, path string
		needs        access
		handle       func(*call) error
	}{
		{http.MethodPost, "/events", publishing, a.publish},
		{http.MethodGet, "/events", reading, a.listEvents},
		{http.MethodGet, "/events/:id", reading, a.getEvent},
		{http.MethodGet, "/event-types", reading, a.listEventTypes},

		{http.MethodGet, "/objects/:kind", reading, a.listObjects},
		{http.MethodGet, "/objects/:kind/:id", reading, a.getObject},
		{http.MethodPut, "/objects/:kind/:id", publishing, a.writeObject(delivery.Put, model.FromAPI)},
		{http.MethodPatch, "/objects/:kind/:id", publishing, a.writeObject(delivery.Patch, model.FromAPI)},
		{http.MethodDelete, "/objects/:kind/:id", publishing, a.writeObject(delivery.Delete, model.FromAPI)},
		{http.MethodPost, "/callbacks/:kind/:id", publishing, a.writeObject(delivery.Patch, model.FromCallback)},

		{http.MethodPost, "/destinations", managing, a.createDestination},
		{http.MethodGet, "/destinations", managing, a.listDestinations},
		{http.MethodGet, "/destinations/:id", managing, a.getDestination},
		{http.MethodPatch, "/destinations/:id", managing, a.editDestination},
		{http.MethodDelete, "/destinations/:id", managing, a.act(noSecret, a.Service.DeleteDestination)},
		{http.MethodPost, "/destinations/:id/pause", managing, a.act(noSecret, a.Service.Pause)},
		{http.MethodPost, "/destinations/:id/resume", managing, a.resume},
		{http.MethodPost, "/destinations/:id/rotate-secret", managing, a.act(currentSecret, a.Service.RotateSecret)},
		{http.MethodPost, "/destinations/:id/prepare-secret", managing, a.act(nextSecret, a.Service.PrepareSecret)},
		{http.MethodPost, "/destinations/:id/activate-secret", managing, a.act(noSecret, a.Service.ActivateSecret)},
		{http.MethodPost, "/destinations/:id/discard-secret", managing, a.act(noSecret, a.Service.DiscardSecret)},
		{http.MethodPost, "/destinations/:id/test", managing, a.sendTest},
		{http.MethodPost, "/destinations/:id/recover", managing, a.startRecovery},
		{http.MethodGet, "/destinations/:id/recoveries/:recovery", managing, a.getRecovery},
		{http.MethodPost, "/destinations/:id/recoveries/:recovery/cancel", managing, a.cancelRecovery},

		{http.MethodGet, "/deliveries", managing, a.listDeliveries},
		{http.MethodGet, "/deliveries/:id", managing, a.getDelivery},
		{http.MethodPost, "/deliveries/:id/resend", managing, a.resend},

		{http.MethodPost, "/workspaces", platform, a.createWorkspace},
		{http.MethodGet, "/workspaces", platform, a.listWorkspaces},
		{http.MethodPost, "/workspaces/:id/portal-links", platform, a.createPortalLink},
	} {
		e.Add(route.method, "/v1"+route.path, func(c echo.Context) error {
			// Before the body is read, so that a stranger costs no memory.
			by, err := a.authorize(c, route.needs)
			if err != nil {
				return err
			}
			return a.gate.Admit(c, func(body []byte) error {
				return route.handle(&call{Context: c, ctx: c.Request().Context(), by: by, body: body})
			})
		})
	}
}

type errorJSON struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Details struct {
		Field string `json:"field,omitempty"`
	} `json:"details"`
}

// Refuse answers with err as JSON. Of several problems the first gives the code
// and the field, and the message has them all.
func Refuse(c echo.Context, err error) error {
	status, problems := request.Refuse(c, err)
	body := errorJSON{Code: problems[0].Rule.Code, Message: problems[0].Error()}
	body.Details.Field = problems[0].Field
	for _, other := range problems[1:] {
		body.Message += "; " + other.Error()
	}
	return answer(c, status, map[string]errorJSON{"error": body})
}
