package main

import (
	"cmp"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/store/model"
)

type keyCreateCommand struct {
	workspaceFlags
	Scope model.Scope `default:"full" enum:"full,manage,publish,read" help:"read: reads events and objects. publish: also publishes events and changes objects. manage: also manages destinations, their secrets and deliveries. full: also erases, and reads the audit log."`
	Name  string      `help:"A label to recognise the key by."`
}

func (cmd keyCreateCommand) Run(c *console) error {
	return cmd.inWorkspace(c, func(accounts *account.Service, actor model.Actor) error {
		issued, err := accounts.CreateKey(c.ctx, actor, cmd.Name, cmd.Scope)
		if err != nil {
			return err
		}
		fmt.Fprintln(c.stdout, issued.Token)
		return nil
	})
}

type keyListCommand struct{ workspaceFlags }

// Run prints one key per line, with no heading. The name comes last, because only it can contain spaces.
func (cmd keyListCommand) Run(c *console) error {
	return cmd.inWorkspace(c, func(accounts *account.Service, actor model.Actor) error {
		keys, err := accounts.Keys(c.ctx, actor)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
		for _, key := range keys {
			maker := cmp.Or(key.Creator.Name, string(key.Creator.Kind), "unknown")
			fmt.Fprintf(table, "%s\t%s\t…%s\tcreated=%s\tby=%s\tused=%s\t%s\n", key.ID, key.Scope, key.Hint,
				timeOrUnknown(key.CreatedAt), maker, timeOrUnknown(key.LastUsedAt), key.Name)
		}
		return table.Flush()
	})
}

func timeOrUnknown(at model.Millis) string {
	if !at.IsSet() {
		return "unknown"
	}
	return at.Time().Format(time.RFC3339)
}

type keyRevokeCommand struct {
	workspaceFlags
	ID string `arg:"" help:"The key's id, as key list prints it."`
}

func (cmd keyRevokeCommand) Run(c *console) error {
	return cmd.inWorkspace(c, func(accounts *account.Service, actor model.Actor) error {
		err := accounts.RevokeKey(c.ctx, actor, input.Trim(cmd.ID))
		if errors.Is(err, model.ErrNotFound) {
			// Do not echo the argument, because it may be the key itself.
			return errors.New("the workspace has no key with that id; arauto key list prints the ids")
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(c.stdout, "The key is revoked.")
		return nil
	})
}
