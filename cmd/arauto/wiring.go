package main

import (
	"context"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/format"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/engine/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views/chat"
	mailviews "github.com/arauto-webhooks/arauto/views/mail"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

// task is something that a server does until its context ends. If one fails, all stop.
type task func(context.Context) error

// untilStopped adapts a function that cannot fail to a task.
func untilStopped(run func(context.Context)) task {
	return func(ctx context.Context) error {
		run(ctx)
		return nil
	}
}

// run serves until stopping is done and the drain is over, or a task fails. It returns once all tasks have stopped.
func (s *server) run(stopping context.Context, tasks ...task) error {
	dispatching := s.dispatchConfig(clock.System{})
	site := s.webConfig()
	if s.metricsListener != nil {
		metrics := newMetrics(s.store)
		dispatching.Observe = countingProxyFaults(metrics.registry, metrics.observeAttempt)
		site.Observe = metrics.observeRequest
		tasks = append(tasks, s.serving(s.metricsListener, metrics.handler()))
		s.log.Info("serving metrics", "addr", s.metricsListener.Addr().String())
	}
	router, err := web.New(site)
	if err != nil {
		return err
	}
	s.startup.Ready(web.DrainingAfter(stopping, router))
	tasks = append(tasks, s.serveHTTP, dispatch.New(dispatching).Run)
	for _, job := range s.jobs() {
		tasks = append(tasks, untilStopped(func(ctx context.Context) { job.Run(ctx, s.store, s.log) }))
	}

	s.log.Info("serving", "addr", s.listener.Addr().String(), "public_url", s.publicURL.String())
	if sending, err := s.store.Sending(stopping, false, model.At(time.Now())); err == nil && sending.IsHeld() {
		s.log.Warn("all sending is held, until: arauto sending release", "since", sending.HeldSince.Time())
	}
	working, cancel := s.afterDrain(stopping)
	defer cancel()
	group, ctx := errgroup.WithContext(working)
	for _, run := range tasks {
		group.Go(func() error { return run(ctx) })
	}
	return group.Wait()
}

func (s *server) serving(listener net.Listener, handler http.Handler) task {
	return func(ctx context.Context) error { return web.Serve(ctx, listener, handler, s.log) }
}

func (s *server) guard() endpoint.Guard { return endpoint.Guard{Allowed: s.flags.AllowNetwork} }

func (s *server) deliveryConfig(c clock.Clock) delivery.Config {
	return delivery.Config{
		Store: s.store, Box: s.box, Guard: s.guard(), Catalog: s.catalog, Clock: c, Renderer: s.renderer(),
	}
}

func (s *server) renderer() format.Renderer {
	return chat.Site{PublicURL: s.publicURL.String(), PortalURL: s.portal.URL, Catalog: s.catalog}.Renderer()
}

func (s *server) dispatchConfig(c clock.Clock) dispatch.Config {
	sending := send.Config{
		Box: s.box, Guard: s.guard(), Timeout: s.flags.AttemptTimeout, Clock: c, Renderer: s.renderer(),
		Proxy: s.proxy, Log: s.log,
	}
	return dispatch.Config{
		Store:    s.store,
		Sender:   send.New(sending),
		Schedule: s.flags.RetrySchedule,
		Clock:    c,
		Log:      s.log,
	}
}

func (s *server) alertPolicy() policy.Alerts {
	return policy.Alerts{
		After:     s.flags.AlertAfter,
		Retention: s.flags.Retention,
		Schedule:  s.flags.RetrySchedule,
	}
}

func (s *server) webConfig() web.Config {
	return web.Config{
		Config: dashboard.Config{
			Service:   delivery.New(s.deliveryConfig(clock.System{})),
			Accounts:  s.accounts,
			Keys:      s.browserKeys,
			PublicURL: s.publicURL,
			Schedule:  s.flags.RetrySchedule,
			Timeout:   s.flags.AttemptTimeout,
			Alerts:    s.alertPolicy(),
			SendsMail: s.mailer != nil,
			Brand:     s.brand,
			Portal:    s.portal,

			EgressAddresses: s.flags.shownAddresses(),
		},
		PlatformToken:  s.flags.token(),
		TrustedProxies: s.flags.TrustedProxy,
		Log:            s.log,
	}
}

func (s *server) jobs() []jobs.Job {
	system := clock.System{}
	watcher := &alert.Watcher{
		Store: s.store, Box: s.box, Clock: system, Policy: s.alertPolicy(), SendsMail: s.mailer != nil, Log: s.log,
	}
	all := []jobs.Job{
		jobs.SkippedBacklogs(s.store),
		jobs.EndedOrders(s.store, system),
		jobs.ExpiredMessages(s.store, system),
		jobs.FormResponses(s.store, system),
		jobs.Recoveries(s.store, system, s.catalog),
		jobs.Recalls(s.store, system),
		jobs.Erasures(s.store, system),
		jobs.ErasedText(s.store, system, s.log),
		jobs.Pruning(s.store, system, jobs.Retention{Period: s.flags.Retention, KeepPaused: jobs.PausedHistory}),
		{Name: "incidents", Every: time.Second, Step: watcher.Watch},
	}
	if s.mailer == nil {
		return all
	}
	return append(all, s.mailJob(watcher))
}

// mailJob returns the job that sends mail. Account mail goes first, because someone is waiting for a password link.
func (s *server) mailJob(watcher *alert.Watcher) jobs.Job {
	site := mailviews.Site{
		PublicURL: s.publicURL.String(), PortalURL: s.portal.URL, Brand: s.brand, Catalog: s.catalog,
		EgressAddresses: s.flags.shownAddresses(),
	}
	alerts := &alert.Mail{Watcher: watcher, Compose: site.Alert, ComposeOutage: site.Outage}
	accounts := account.Mail{
		Accounts: s.accounts,
		Log:      s.log,
		ComposeLink: func(person model.Person, link account.Link) model.Email {
			return site.PasswordReset(person, link.Path)
		},
		ComposeNotice: site.AccountNotice,
		ComposeInvitation: func(invitation model.Invitation, link account.Link) model.Email {
			return site.Invitation(invitation, link.Path)
		},
	}
	outbox := &mail.Outbox{
		Store:   s.store.People,
		Mailer:  s.mailer,
		Clock:   watcher.Clock,
		Log:     s.log,
		Sources: []mail.Source{accounts.DueAboutAccounts, alerts.DueAboutOutages, alerts.Due, accounts.DueInvitations},
	}
	return jobs.Job{Name: "mail", Every: time.Second, Step: outbox.SendDue}
}
