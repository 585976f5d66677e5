package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/mail"
	"github.com/arauto-webhooks/arauto/store/model"
	wording "github.com/arauto-webhooks/arauto/views/mail"

	"golang.org/x/sync/errgroup"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/alert"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/jobs"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/delivery/send"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

// server is the parts of a running Arauto, wired together.
type server struct {
	flags    serverFlags
	log      *slog.Logger
	key      secret.Key
	service  *delivery.Service
	accounts *account.Service
	watcher  *alert.Watcher
	// mailer is nil without --smtp-url.
	mailer   *mail.Mailer
	listener net.Listener
	// metricsListener is nil without --metrics-addr.
	metricsListener net.Listener
	publicURL       *url.URL
	closers         []func() error
}

func newServer(c *console, storage storageFlags, flags serverFlags) (*server, error) {
	logs := newLogBuffer(c.stderr)
	s := &server{flags: flags, log: flags.logger(logs)}
	s.closers = append(s.closers, func() error {
		logs.flush()
		return nil
	})
	if err := s.open(c.ctx, storage); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *server) open(ctx context.Context, storage storageFlags) error {
	if err := s.flags.check(); err != nil {
		return err
	}
	catalog, err := s.flags.catalog()
	if err != nil {
		return err
	}
	if s.flags.SMTPURL != "" {
		if s.mailer, err = mail.NewMailer(s.flags.SMTPURL, s.flags.MailFrom); err != nil {
			return err
		}
	}
	release, err := storage.claimFolder()
	if err != nil {
		return err
	}
	s.closers = append(s.closers, release)
	database, err := storage.open(ctx)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, database.Close)
	if s.key, err = storage.key(ctx, database); err != nil {
		return err
	}
	s.accounts = account.New(database, clock.System{})
	s.service = &delivery.Service{
		Store: database, Box: secret.NewBox(s.key), Catalog: catalog, Clock: clock.System{},
		Guard: endpoint.Guard{Allowed: s.flags.AllowNetwork},
	}
	s.watcher = &alert.Watcher{
		Store: database, Clock: clock.System{}, SendsMail: s.mailer != nil,
		Policy: alert.Policy{After: s.flags.AlertAfter, Retention: s.flags.Retention, Attempts: s.flags.RetrySchedule.Attempts()},
	}
	if s.listener, err = s.listen("--addr", s.flags.Addr); err != nil {
		return err
	}
	if s.flags.MetricsAddr != "" {
		if s.metricsListener, err = s.listen("--metrics-addr", s.flags.MetricsAddr); err != nil {
			return err
		}
	}
	s.publicURL, err = s.flags.publicURL(s.listener.Addr())
	return err
}

func (s *server) listen(flag, address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	s.closers = append(s.closers, func() error {
		_ = listener.Close() // a server that ran on it has closed it already
		return nil
	})
	return listener, nil
}

func (s *server) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

func (s *server) dispatchConfig(c clock.Clock) dispatch.Config {
	sender := send.New(send.Config{Box: s.service.Box, Clock: c, Guard: s.service.Guard, Timeout: s.flags.AttemptTimeout})
	return dispatch.Config{Store: s.service.Store, Sender: sender, Schedule: s.flags.RetrySchedule, Clock: c, Log: s.log}
}

// run serves until ctx ends or a part fails, and returns once all have stopped.
func (s *server) run(ctx context.Context, tasks ...task) error {
	sending := s.dispatchConfig(clock.System{})
	site := web.Config{
		Config: dashboard.Config{
			Service: s.service, Accounts: s.accounts, Key: s.key, PublicURL: s.publicURL,
			Schedule: sending.Schedule, Timeout: s.flags.AttemptTimeout, Alerts: s.watcher.Policy,
		},
		PlatformToken: strings.TrimSpace(s.flags.PlatformToken), TrustedProxies: s.flags.TrustedProxy, Log: s.log,
	}
	if s.mailer != nil {
		site.Mail = mail.NewQueue(s.mailer, s.log)
	}
	if s.metricsListener != nil {
		m := newMetrics(s.service.Store)
		sending.Observe, site.Observe = m.observeAttempt, m.observeRequest
		tasks = append(tasks, serveHTTP(s.metricsListener, m.handler(), s.log))
		s.log.Info("serving metrics", "addr", s.metricsListener.Addr().String())
	}
	s.log.Info("serving", "addr", s.listener.Addr().String(), "public_url", s.publicURL.String())
	handler, err := web.New(site)
	if err != nil {
		return err
	}
	tasks = append(tasks, serveHTTP(s.listener, handler, s.log), dispatch.New(sending).Run)
	group, ctx := errgroup.WithContext(ctx)
	for _, run := range tasks {
		group.Go(func() error { return run(ctx) })
	}
	for _, job := range s.jobs() {
		group.Go(func() error {
			job.Run(ctx, s.service.Store, s.log)
			return nil
		})
	}
	if site.Mail != nil {
		group.Go(func() error {
			site.Mail.Run(ctx)
			return nil
		})
	}
	return group.Wait()
}

func (s *server) jobs() []jobs.Job {
	all := []jobs.Job{
		jobs.SkippedBacklogs(s.service.Store),
		jobs.Recoveries(s.service.Store, s.service.Clock),
		{Name: "incidents", Every: time.Second, Step: s.watcher.Watch},
		jobs.Pruning(s.service.Store, s.service.Clock, jobs.Retention{Period: s.flags.Retention, KeepPaused: jobs.PausedHistory}),
	}
	if s.mailer != nil {
		outbox := &mail.Outbox{Store: s.service.Store, Mailer: s.mailer, Clock: s.service.Clock, Log: s.log, Compose: s.composeAlert}
		all = append(all, jobs.Job{Name: "mail", Every: time.Second, Step: outbox.SendDue})
	}
	return all
}

func (s *server) composeAlert(ctx context.Context, alert model.Alert) (model.Email, error) {
	report, err := s.watcher.Report(ctx, alert)
	if err != nil {
		return model.Email{}, err
	}
	return wording.Alert(report, s.publicURL.String()), nil
}
