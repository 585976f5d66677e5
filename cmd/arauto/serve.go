package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/arauto-webhooks/arauto/store/model"
)

type serveCommand struct {
	storageFlags
	serverFlags
}

func (cmd serveCommand) Run(c *console) (err error) {
	// This comes first, so that the signal cannot end a server that is still starting.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	s, err := newServer(c, cmd.storageFlags, cmd.serverFlags)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	link, err := s.accounts.SetupLink(c.ctx, model.CommandLine())
	if err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "Arauto is listening on %s\n", s.publicURL)
	if link != nil {
		fmt.Fprintf(c.stdout, "There is no owner yet. Open this one-time link to set up:\n\n  %s%s\n\n",
			s.publicURL, link.Path)
	}
	return s.run(c.ctx, untilStopped(func(ctx context.Context) { s.reloadCatalogOn(ctx, hangUps) }))
}
