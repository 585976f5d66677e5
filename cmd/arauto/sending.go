package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/engine/dispatch"
	"github.com/arauto-webhooks/arauto/store/model"
)

type sendingHoldCommand struct{ storageFlags }

func (cmd sendingHoldCommand) Run(c *console) error {
	if err := cmd.setSendingHeld(c, true); err != nil {
		return err
	}
	if cmd.isBeingServed() {
		// A server on SQLite has its next deliveries in memory, and learns of another process's write at its next
		// sweep.
		time.Sleep(dispatch.SweepInterval + time.Second/2)
	}
	fmt.Fprintln(c.stdout, "Sending is held. Events are still accepted, and wait for: arauto sending release")
	return nil
}

type sendingReleaseCommand struct{ storageFlags }

func (cmd sendingReleaseCommand) Run(c *console) error {
	if err := cmd.setSendingHeld(c, false); err != nil {
		return err
	}
	fmt.Fprintln(c.stdout, "Sending is released.")
	return nil
}

func (f storageFlags) setSendingHeld(c *console, held bool) error {
	// Opening would create a database, and a mistyped --data would then seem to have held the real one.
	f.RequireDatabase = true
	s, err := f.open(c.ctx)
	if err != nil {
		return err
	}
	service := delivery.New(delivery.Config{Store: s, Clock: clock.System{}})
	return errors.Join(service.SetSendingHeld(c.ctx, model.CommandLine(), held), s.Close())
}
