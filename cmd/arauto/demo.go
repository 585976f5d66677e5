package main

import (
	"errors"
	"log/slog"
	"net/netip"
	"os"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/demo"
)

type demoCommand struct{ serverFlags }

func (cmd demoCommand) Run(c *console) (err error) {
	folder, err := os.MkdirTemp("", "arauto-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	// The sample receivers are on loopback, and the visitor may add a local receiver too.
	cmd.AllowNetwork = append(cmd.AllowNetwork, netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"))
	if cmd.LogLevel == slog.LevelInfo {
		cmd.LogLevel = slog.LevelWarn // A line for each attempt would scroll the links away.
	}
	s, err := newServer(c, storageFlags{Data: folder}, cmd.serverFlags)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()

	if _, hasOrders := s.catalog.Load().Kind("order"); !hasOrders {
		return errors.New(`--catalog: the sample shop needs the built-in types; use "built_in": false with serve`)
	}
	tour, err := demo.Start(c.ctx, demo.Config{
		Accounts: s.accounts,
		Delivery: s.deliveryConfig,
		Dispatch: s.dispatchConfig,
		Alerts:   s.alertPolicy(),
		Log:      s.log,
	})
	if err != nil {
		return err
	}
	defer tour.Close()
	if err := tour.PrintInstructions(c.ctx, c.stdout, s.publicURL.String()); err != nil {
		return err
	}
	return s.run(c.ctx, untilStopped(tour.KeepPublishing))
}
