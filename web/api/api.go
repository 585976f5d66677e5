// Package api serves the JSON API under /v1. Its handlers all read alike: parse, call an operation, respond.
package api

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
	"github.com/arauto-webhooks/arauto/web/request"
)

const (
	// MaxRequests is how many API requests of one workspace are handled at once.
	MaxRequests = 1024
	// readSlots is how many of those requests may be building a read's response, which takes up to about 2 MiB.
	readSlots = 4
)

// Config holds the API's dependencies and settings.
type Config struct {
	Service   *delivery.Service
	Accounts  *account.Service
	PublicURL *url.URL
	// PlatformToken is empty while the platform routes are off.
	PlatformToken string
	// EgressAddresses are the source addresses of outgoing webhooks, as configured by the operator.
	EgressAddresses []string
}

type api struct {
	Config
	limiter   *request.Limiter
	responses *request.ResponseLimiter
}

type handler func(*call) error

// route is an endpoint below /v1. Its operation checks the permission too, but listing the permission here refuses a
// caller who lacks it before the body is read.
type route struct {
	method string
	path   string
	needs  access.Permission
	handle handler
}

func (a *api) routes() []route {
	const (
		get, post, put, patch = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch
		destination           = "/destinations/:id"
		workspace             = "/workspaces/:id"
	)
	s := a.Service
	return []route{
		{post, "/events", access.Publish, a.publish},
		{post, "/events/batch", access.Publish, a.publishBatch},
		{get, "/events", access.ReadEvents, a.listEvents},
		{get, "/events/:id", access.ReadEvents, a.getEvent},
		{get, "/feed", access.ReadEvents, a.readFeed},
		{get, "/event-types", access.ReadEvents, a.listEventTypes},
		{get, "/egress-addresses", access.ReadEvents, a.listEgressAddresses},

		{get, "/objects/:kind", access.ReadEvents, a.listObjects},
		{get, "/objects/:kind/:id", access.ReadEvents, a.getObject},
		{put, "/objects/:kind/:id", access.Publish, a.writeObject(delivery.Put, model.FromAPI)},
		{patch, "/objects/:kind/:id", access.Publish, a.writeObject(delivery.Patch, model.FromAPI)},
		{http.MethodDelete, "/objects/:kind/:id", access.Publish, a.writeObject(delivery.Delete, model.FromAPI)},
		{post, "/objects/:kind/:id/erase", access.Erase, a.eraseObject},
		{post, "/callbacks/:kind/:id", access.Publish, a.writeObject(delivery.Patch, model.FromCallback)},

		{post, "/destinations", access.ManageDestinations, a.createDestination},
		{get, "/destinations", access.ReadDeliveries, a.listDestinations},
		{get, destination, access.ReadDeliveries, a.getDestination},
		{get, destination + "/backlog", access.ReadDeliveries, a.getBacklog},
		{patch, destination, access.ManageDestinations, a.editDestination},
		{http.MethodDelete, destination, access.ManageDestinations, a.action(s.DeleteDestination, noSecret)},
		{post, destination + "/pause", access.PauseDestinations, a.action(s.Pause, noSecret)},
		{post, destination + "/resume", access.ManageDestinations, a.resume},
		{post, destination + "/test", access.ManageDestinations, a.sendTest},
		{post, destination + "/preview", access.ReadAddresses, a.preview},
		{post, destination + "/rotate-secret", access.RotateSecrets, a.action(s.RotateSecret, currentSecret)},
		{post, destination + "/prepare-secret", access.RotateSecrets, a.prepareSecret},
		{post, destination + "/activate-secret", access.RotateSecrets, a.action(s.ActivateSecret, noSecret)},
		{post, destination + "/discard-secret", access.RotateSecrets, a.action(s.DiscardSecret, noSecret)},
		{post, destination + "/recover", access.Resend, a.startRecovery},
		{get, destination + "/recoveries", access.ReadDeliveries, a.listRecoveries},
		{get, destination + "/recoveries/:recovery", access.ReadDeliveries, a.getRecovery},
		{post, destination + "/recoveries/:recovery/cancel", access.Resend, a.cancelRecovery},

		{get, "/deliveries", access.ReadDeliveries, a.listDeliveries},
		{get, "/deliveries/:id", access.ReadDeliveries, a.getDelivery},
		{post, "/deliveries/:id/resend", access.Resend, a.resend},
		{post, "/deliveries/:id/skip", access.Resend, a.skip},

		{get, "/audit", access.ReadAuditLog, a.listAudit},

		{post, "/workspaces", access.ManageWorkspaces, a.createWorkspace},
		{get, "/workspaces", access.ManageWorkspaces, a.listWorkspaces},
		{get, workspace, access.ManageWorkspaces, a.getWorkspace},
		{patch, workspace, access.ManageWorkspaces, a.editWorkspace},
		{http.MethodDelete, workspace, access.DeleteWorkspaces, a.deleteWorkspace},
		{post, workspace + "/keys", access.ManageWorkspaces, a.inWorkspace(a.createKey)},
		{get, workspace + "/keys", access.ManageWorkspaces, a.inWorkspace(a.listKeys)},
		{http.MethodDelete, workspace + "/keys/:key", access.ManageWorkspaces, a.inWorkspace(a.revokeKey)},
		{post, workspace + "/portal-links", access.MakePortalLinks, a.createPortalLink},
		{post, workspace + "/end-portal-sign-ins", access.MakePortalLinks, a.endPortalSignIns},
		{get, "/incidents", access.WatchInstallation, a.listIncidents},
		{get, "/usage", access.WatchInstallation, a.listUsage},

		{get, "/sending", access.WatchInstallation, a.getSending},
		{post, "/sending/hold", access.HandleEmergencies, a.setSendingHeld(true)},
		{post, "/sending/release", access.HandleEmergencies, a.setSendingHeld(false)},
		{post, "/recalls", access.HandleEmergencies, a.startRecall},
		{get, "/recalls", access.WatchInstallation, a.listRecalls},
		{get, "/recalls/:id", access.WatchInstallation, a.getRecall},
		{get, "/recalls/:id/deliveries", access.WatchInstallation, a.listRecallArrivals},
		{post, "/recalls/:id/undo", access.HandleEmergencies, a.undoRecall},
		{post, "/recoveries", access.HandleEmergencies, a.startMassRecovery},
		{get, "/recoveries", access.WatchInstallation, a.listMassRecoveries},
		{get, "/recoveries/:id", access.WatchInstallation, a.getMassRecovery},
		{post, "/recoveries/:id/cancel", access.HandleEmergencies, a.cancelMassRecovery},
	}
}

// Mount adds the routes to e.
func Mount(e *echo.Echo, config Config) {
	a := &api{
		Config:    config,
		limiter:   request.NewLimiter(MaxRequests, jsondoc.MaxBytes),
		responses: request.NewResponseLimiter(readSlots),
	}
	e.GET("/openapi.json", a.serveOpenAPI())
	for _, r := range a.routes() {
		e.Add(r.method, "/v1"+r.path, a.serve(r))
	}
}

func (a *api) serve(r route) echo.HandlerFunc {
	return func(c echo.Context) error {
		// This comes before the body is read, so that an anonymous request costs no memory.
		actor, err := a.authorize(c.Request(), r.needs)
		if err != nil {
			return err
		}
		ctx := share.For(c.Request().Context(), actor.WorkspaceSeq)
		return a.limiter.Admit(ctx, c, func(body []byte) error {
			permit, err := a.responses.Acquire(ctx, c)
			if err != nil {
				return err
			}
			defer permit.Release()
			return r.handle(&call{Context: c, ctx: ctx, actor: actor, body: body, permit: permit})
		})
	}
}
