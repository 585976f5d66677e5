// Package demo is the sample shop of `arauto demo`: its team, its receivers, four days of history and an outage to fix,
// among a few other customers of one platform. It acts only through the real operations.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/engine/dispatch"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const (
	// historyLength is long enough for a delivery to run out of attempts.
	historyLength = 96 * time.Hour
	historyStep   = 10 * time.Minute
	liveStep      = 4 * time.Second
)

// Config has the parts of the server that the demo uses. History is simulated on a manual clock, so the parts that need
// a clock are given as functions of one.
type Config struct {
	Accounts *account.Service
	Delivery func(clock.Clock) delivery.Config
	Dispatch func(clock.Clock) dispatch.Config
	Alerts   policy.Alerts
	Log      *slog.Logger
}

// Demo is a sample shop with its history in place.
type Demo struct {
	config    Config
	team      team
	shop      *shop
	platform  platform
	receivers *receivers
}

// Start sets the shop up in an empty database. The server's own dispatcher must not be running yet.
func Start(ctx context.Context, config Config) (*Demo, error) {
	past := clock.NewManual(time.Now().Add(-historyLength))
	parts := config.Delivery(past)
	team, err := createTeam(ctx, account.New(parts.Store, past, parts.Box), ident.Token()[:12])
	if err != nil {
		return nil, err
	}
	receivers, err := startReceivers()
	if err != nil {
		return nil, err
	}
	d := &Demo{config: config, team: team, shop: newShop(team.owner.Actor()), receivers: receivers}
	if err := d.simulateHistory(ctx, past); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close stops the receivers.
func (d *Demo) Close() { d.receivers.stop() }

// simulateHistory runs the real engine through the last days on a manual clock, so every delivery, failure and retry in
// the history has really happened.
func (d *Demo) simulateHistory(ctx context.Context, past *clock.Manual) (err error) {
	parts := d.config.Delivery(past)
	service := delivery.New(parts)
	watcher := &alert.Watcher{
		Store: parts.Store, Box: parts.Box, Clock: past, Policy: d.config.Alerts, Log: d.config.Log,
	}
	recoveries := jobs.Recoveries(parts.Store, past, parts.Catalog)
	accounts := account.New(parts.Store, past, parts.Box)
	d.platform, err = createPlatform(ctx, accounts, service, d.receivers, d.team.password)
	if err != nil {
		return err
	}
	if err := d.receivers.subscribe(ctx, service, d.team.developer.Actor()); err != nil {
		return err
	}

	dispatcher := dispatch.New(d.config.Dispatch(past))
	running, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- dispatcher.Run(running) }()
	defer func() {
		stop()
		err = errors.Join(err, <-stopped)
	}()

	for time.Since(past.Now()) > historyStep/2 {
		d.receivers.setTimeAgo(time.Since(past.Now()))
		for range d.shop.changeCountAt(past.Now()) {
			if err := d.shop.makeChange(ctx, service); err != nil {
				return err
			}
		}
		if err := d.platform.simulateStep(ctx, service); err != nil {
			return err
		}
		if err := settle(ctx, dispatcher, watcher, recoveries); err != nil {
			return err
		}
		past.Advance(historyStep)
	}
	return nil
}

// settle runs the engine until it has nothing left to do at the present time, including a catch-up after an outage.
func settle(ctx context.Context, dispatcher *dispatch.Dispatcher, watcher *alert.Watcher, recoveries jobs.Job) error {
	for more := true; more; {
		if err := dispatcher.Drain(ctx); err != nil {
			return err
		}
		_, err := watcher.Watch(ctx)
		if err != nil {
			return err
		}
		more, err = recoveries.Step(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// KeepPublishing makes an event every few seconds until ctx ends.
func (d *Demo) KeepPublishing(ctx context.Context) {
	service := delivery.New(d.config.Delivery(clock.System{}))
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(liveStep):
		}
		if err := d.shop.makeChange(ctx, service); err != nil && ctx.Err() == nil {
			d.config.Log.Warn("the sample shop could not make an event", "error", err)
		}
	}
}

// PrintInstructions prints how to sign in, how to publish, and which outage there is to fix.
func (d *Demo) PrintInstructions(ctx context.Context, out io.Writer, publicURL string) error {
	link, err := d.config.Accounts.MemberLink(ctx, model.CommandLine(), d.team.owner)
	if err != nil {
		return err
	}
	key, err := d.config.Accounts.CreateKey(ctx, d.team.owner.Actor(), "Demo", model.ScopeFull)
	if err != nil {
		return err
	}
	consoleLink, err := d.config.Accounts.MemberLink(ctx, model.CommandLine(), d.platform.operator)
	if err != nil {
		return err
	}
	catalog := d.config.Delivery(clock.System{}).Catalog.Load()
	_, err = fmt.Fprintf(out, `Arauto is listening on %s with a sample shop. Ctrl-C ends it and deletes its data.

Sign in with this link (later, as %s with the password %s):

  %s

Publish an event of your own:

  %s

Mend an outage: "ERP da loja" answers 404 because it has moved. Edit its address to

  %s

and watch Arauto resend what failed, by itself. It did the same for "E-mail marketing" some hours ago.

The team is under Equipe, in the account's menu. To see another role, sign in with the same
password as %s (developer) or %s (support).

The operator's console shows this shop among others. Open it here (later, as %s):
  %s

`,
		publicURL, ownerEmail, d.team.password, publicURL+link.Path,
		views.PublishCommand(publicURL, key.Token, catalog), d.receivers.newERPAddress(), developerEmail, supportEmail,
		operatorEmail, publicURL+consoleLink.Path)
	return err
}
