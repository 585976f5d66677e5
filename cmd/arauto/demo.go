package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"os"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const (
	// The demo's past is long enough for a delivery to run out of attempts.
	demoPast     = 96 * time.Hour
	demoPastStep = 10 * time.Minute
	demoLiveStep = 4 * time.Second
)

type demoCommand struct{ serverFlags }

func (cmd demoCommand) Run(c *console) (err error) {
	folder, err := os.MkdirTemp("", "arauto-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	cmd.AllowNetwork = append(cmd.AllowNetwork, netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"))
	if cmd.LogLevel == slog.LevelInfo {
		cmd.LogLevel = slog.LevelWarn // a line for each attempt would scroll the links away
	}
	s, err := newServer(c, storageFlags{Data: folder}, cmd.serverFlags)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	password := ident.Token()[:12]
	owner, err := s.accounts.AddOwner(c.ctx, account.NewOwner{Workspace: "Loja Exemplo", Email: "dona@loja.example", Password: password})
	if err != nil {
		return err
	}
	shop := newDemoShop(model.Actor{WorkspaceSeq: owner.WorkspaceSeq, Kind: model.ByOwner, Name: owner.Email})
	receivers, err := startDemoReceivers()
	if err != nil {
		return err
	}
	defer receivers.stop()
	if err := livePast(c.ctx, s, shop, receivers); err != nil {
		return err
	}
	if err := printTour(c.ctx, c.stdout, s, owner, password, receivers); err != nil {
		return err
	}
	return s.run(c.ctx, func(ctx context.Context) error {
		for {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(demoLiveStep):
				if err := shop.trade(ctx, s.service); err != nil && ctx.Err() == nil {
					s.log.Warn("the sample shop could not make an event", "error", err)
				}
			}
		}
	})
}

// livePast runs the shop through its last days on a clock of its own, so the
// history on show was really delivered, refused and retried.
func livePast(ctx context.Context, s *server, shop *demoShop, receivers *demoReceivers) (err error) {
	past := clock.NewManual(time.Now().Add(-demoPast))
	service, sending := *s.service, s.dispatchConfig(past)
	service.Clock = past
	if err := receivers.subscribe(ctx, &service, shop.by); err != nil {
		return err
	}
	dispatcher := dispatch.New(sending)
	running, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- dispatcher.Run(running) }()
	defer func() {
		stop()
		err = errors.Join(err, <-stopped)
	}()
	for ; time.Since(past.Now()) > demoPastStep/2; past.Advance(demoPastStep) {
		receivers.setAge(time.Since(past.Now()))
		for range shop.changesAt(past.Now()) {
			if err := shop.trade(ctx, &service); err != nil {
				return err
			}
		}
		if err := dispatcher.Drain(ctx); err != nil {
			return err
		}
	}
	return nil
}

func printTour(ctx context.Context, out io.Writer, s *server, owner model.Owner, password string, receivers *demoReceivers) error {
	link, err := s.accounts.OwnerLink(ctx, owner)
	if err != nil {
		return err
	}
	key, err := s.accounts.CreateKey(ctx, model.Actor{WorkspaceSeq: owner.WorkspaceSeq, Kind: model.ByOwner}, "Demo", model.ScopeFull)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `Arauto is listening on %[1]s with a sample shop. Ctrl-C ends it and deletes its data.

Sign in with this link (later, as %[2]s with the password %[3]s):

  %[1]s%[4]s

Publish an event of your own:

  %[5]s

Mend an outage: "ERP da loja" answers 404 because it has moved. Edit its address to

  %[6]s

and resend what failed.
`, s.publicURL, owner.Email, password, link.Path, views.PublishCommand(s.publicURL.String(), key), receivers.movedERP())
	return err
}
