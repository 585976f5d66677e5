package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/send"
	"github.com/arauto-webhooks/arauto/delivery/engine/upgrade"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/views/brand"
	"github.com/arauto-webhooks/arauto/web"
	"github.com/arauto-webhooks/arauto/web/dashboard"
)

// server holds what a running Arauto has opened. How its parts are put together is in wiring.go.
type server struct {
	flags       serverFlags
	log         *slog.Logger
	catalog     *event.LiveCatalog
	brand       brand.Brand
	portal      dashboard.Portal
	store       *store.Store
	box         secret.Box
	browserKeys secret.BrowserKeys
	accounts    *account.Service
	// proxy is nil without --egress-proxy.
	proxy *send.Proxy
	// mailer is nil without --smtp-url.
	mailer *mail.Mailer

	listener net.Listener
	// startup handles requests even before storage is open. serveHTTP is the task that waits on that HTTP server.
	startup   *web.Startup
	serveHTTP task
	publicURL *url.URL
	// metricsListener is nil without --metrics-addr.
	metricsListener net.Listener

	// closers run last to first.
	closers []func() error
}

// newServer opens everything that can fail, so that a mistake in a flag is reported before anything is served.
func newServer(c *console, storage storageFlags, flags serverFlags) (*server, error) {
	s := &server{flags: flags, log: flags.logger(c.stderr)}
	if err := s.open(c.ctx, storage); err != nil {
		return nil, errors.Join(err, s.close())
	}
	if warning := flags.retentionWarning(); warning != "" {
		// Log it as an error, so that it appears at every --log-level.
		s.log.Error("WARNING: " + warning)
	}
	return s, nil
}

func (s *server) open(ctx context.Context, storage storageFlags) (err error) {
	if err := s.readFlags(); err != nil {
		return err
	}
	release, err := storage.lockFolder()
	if err != nil {
		return err
	}
	s.closers = append(s.closers, release)
	if err := s.openListeners(); err != nil {
		return err
	}
	if s.mailer != nil {
		s.mailer.OwnName = s.publicURL.Hostname()
	}
	s.portal, err = s.flags.portal(s.publicURL)
	if err != nil {
		return err
	}
	s.startHTTP()
	if err := s.openStorage(ctx, storage); err != nil {
		return err
	}
	return s.keepOptInTypes(ctx, s.catalog.Load())
}

// startHTTP starts serving early, so that a supervisor sees a live process however long storage takes to open.
func (s *server) startHTTP() {
	s.startup = web.NewStartup()
	listening, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- web.Serve(listening, s.listener, s.startup, s.log) }()
	s.serveHTTP = func(ctx context.Context) error {
		context.AfterFunc(ctx, stop)
		return <-ended
	}
	s.closers = append(s.closers, func() error {
		stop()
		return nil
	})
}

// databaseRetry is the pause between attempts to connect to a database that is unreachable at startup.
const databaseRetry = time.Second

// awaitStorage opens storage, retrying while the database is unreachable. Any other error ends the startup.
func (s *server) awaitStorage(ctx context.Context, storage storageFlags) (*store.Store, error) {
	const triesPerComplaint = 30
	for try := 0; ; try++ {
		opened, err := storage.open(ctx)
		if !errors.Is(err, store.ErrUnreachable) {
			return opened, err
		}
		if try%triesPerComplaint == 0 {
			s.log.Error("waiting for the database; check --database-url if this lasts",
				"listening_on", s.listener.Addr().String(), "error", err)
		}
		select {
		case <-time.After(databaseRetry):
		case <-ctx.Done():
			return nil, err
		}
	}
}

func (s *server) readFlags() (err error) {
	if err := errors.Join(s.flags.checkDurations(), s.flags.checkToken()); err != nil {
		return err
	}
	catalog, err := s.flags.catalog()
	if err != nil {
		return err
	}
	s.catalog = catalog.Live()
	s.brand, err = s.flags.brand()
	if err != nil {
		return err
	}
	s.proxy, err = s.flags.proxy()
	if err != nil {
		return err
	}
	if s.flags.SMTPURL != "" {
		s.mailer, err = mail.NewMailer(s.flags.SMTPURL, s.flags.MailFrom)
	}
	return err
}

func (s *server) openStorage(ctx context.Context, storage storageFlags) (err error) {
	s.store, err = s.awaitStorage(ctx, storage)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, s.store.Close)
	ring, err := storage.ensureKeys(ctx, s.store)
	if err != nil {
		return err
	}
	s.box = ring.Box()
	if err := upgrade.Finish(ctx, s.store, s.box); err != nil {
		return err
	}
	s.accounts = account.New(s.store, clock.System{}, s.box)
	s.browserKeys, err = ring.BrowserKeys(ctx, s.store)
	return err
}

func (s *server) openListeners() (err error) {
	s.listener, err = s.listen("--addr", s.flags.Addr)
	if err != nil {
		return err
	}
	if s.flags.MetricsAddr != "" {
		s.metricsListener, err = s.listen("--metrics-addr", s.flags.MetricsAddr)
		if err != nil {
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
		_ = listener.Close() // A server that ran on it has closed it already.
		return nil
	})
	return listener, nil
}

func (s *server) close() error {
	var errs []error
	for _, closer := range slices.Backward(s.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}
