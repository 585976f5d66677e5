package main

import (
	"errors"
	"fmt"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store/model"
)

func (f storageFlags) withAccounts(c *console, use func(*account.Service) error) error {
	s, err := f.open(c.ctx)
	if err != nil {
		return err
	}
	err = use(account.New(s, clock.System{}))
	return errors.Join(err, s.Close())
}

type ownerAddCommand struct {
	storageFlags
	Workspace string `required:"" placeholder:"NAME" help:"The workspace's name."`
	Email     string `required:"" help:"The address to sign in with."`
}

func (cmd ownerAddCommand) Run(c *console) error {
	password, err := readPassword(c)
	if err != nil {
		return err
	}
	return cmd.withAccounts(c, func(accounts *account.Service) error {
		owner, err := accounts.AddOwner(c.ctx, model.CommandLine(), account.NewOwner{
			Workspace: cmd.Workspace,
			Email:     cmd.Email,
			Password:  password,
		})
		if err != nil {
			return err
		}
		fmt.Fprintf(c.stdout, "%s can now sign in.\n", owner.Email)
		return nil
	})
}

type resetPasswordCommand struct {
	storageFlags
	Workspace string `placeholder:"NAME" help:"If given, the owner must belong to it."`
	Email     string `required:"" help:"The owner's address."`
}

func (cmd resetPasswordCommand) Run(c *console) error {
	password, err := readPassword(c)
	if err != nil {
		return err
	}
	return cmd.withAccounts(c, func(accounts *account.Service) error {
		err := accounts.SetPassword(c.ctx, model.CommandLine(), cmd.Workspace, cmd.Email, password)
		if err != nil {
			return err
		}
		fmt.Fprintln(c.stdout, "The password is changed, and the owner is signed out everywhere.")
		return nil
	})
}

type keyCreateCommand struct {
	storageFlags
	Workspace string      `required:"" placeholder:"NAME" help:"The workspace's name."`
	Scope     model.Scope `default:"full" enum:"full,publish,read" help:"read: reads events and objects. publish: also publishes events and changes objects. full: also manages destinations, their secrets and deliveries."`
	Name      string      `help:"A label to recognise the key by."`
}

func (cmd keyCreateCommand) Run(c *console) error {
	return cmd.withAccounts(c, func(accounts *account.Service) error {
		w, err := accounts.WorkspaceByName(c.ctx, model.CommandLine(), cmd.Workspace)
		if err != nil {
			return err
		}
		token, err := accounts.CreateKey(c.ctx, model.CommandLine().In(w), cmd.Name, cmd.Scope)
		if err != nil {
			return err
		}
		fmt.Fprintln(c.stdout, token)
		return nil
	})
}
