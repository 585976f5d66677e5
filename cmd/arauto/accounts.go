package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/delivery/secret"
	"github.com/arauto-webhooks/arauto/store/model"
)

func (f storageFlags) withAccounts(c *console, use func(*account.Service) error) error {
	s, err := f.open(c.ctx)
	if err != nil {
		return err
	}
	// These commands decrypt nothing, and before the first serve there may be no secret key yet.
	err = use(account.New(s, clock.System{}, secret.Box{}))
	return errors.Join(err, s.Close())
}

// workspaceFlags are the flags of the commands that act in an existing workspace.
type workspaceFlags struct {
	storageFlags
	Workspace string `required:"" placeholder:"NAME" help:"The workspace's name, id or external id."`
}

func (f workspaceFlags) inWorkspace(c *console, use func(*account.Service, model.Actor) error) error {
	return f.withAccounts(c, func(accounts *account.Service) error {
		w, err := accounts.FindWorkspace(c.ctx, model.CommandLine(), f.Workspace)
		if err != nil {
			return err
		}
		return use(accounts, model.CommandLine().In(w))
	})
}

type ownerAddCommand struct {
	storageFlags
	Workspace string     `required:"" placeholder:"NAME" help:"The workspace's name, id or external id. A new name creates it, and platform makes an operator."`
	Email     string     `required:"" help:"The address to sign in with."`
	Role      model.Role `placeholder:"ROLE" help:"owner: everything. developer: destinations, secrets, keys, objects, resending and export. support: reads and resends. (default: the role that they have, or owner for a newcomer)"`
}

func (cmd ownerAddCommand) Run(c *console) error {
	return cmd.withAccounts(c, func(accounts *account.Service) error {
		member := account.NewMember{Workspace: cmd.Workspace, Email: cmd.Email, Role: cmd.Role}
		keepsPassword, err := accounts.KeepsPassword(c.ctx, model.CommandLine(), cmd.Email)
		if err == nil && !keepsPassword {
			member.Password, err = readPassword(c)
		}
		if err != nil {
			return err
		}
		admission, err := accounts.AddMember(c.ctx, model.CommandLine(), member)
		if err != nil {
			return err
		}
		printAdmission(c.stdout, admission)
		return nil
	})
}

func printAdmission(out io.Writer, a model.AddMemberResult) {
	if a.IsNewWorkspace {
		fmt.Fprintf(out, "Created the workspace %q (%s).\n", a.Workspace.Name, a.Workspace.ID)
	}
	if a.IsNewWorkspace && a.Role != model.RoleOwner {
		fmt.Fprintln(out, "It has no owner yet.")
	}
	if a.ReplacedAccount {
		fmt.Fprintln(out, "This address had an unverified account. Its password, two-factor and sign-ins are replaced.")
	}
	fmt.Fprintf(out, "%s can now sign in.\n", a.Email)
	if a.EarlierRole != "" && a.EarlierRole != a.Role {
		fmt.Fprintf(out, "Their role in %q has changed from %s to %s.\n", a.Workspace.Name, a.EarlierRole, a.Role)
	} else {
		fmt.Fprintf(out, "Their role in %q is %s.\n", a.Workspace.Name, a.Role)
	}
	if a.Workspace.IsPlatform() {
		fmt.Fprintln(out, "That makes them an operator: they see the console, and can enter any customer's workspace.")
	}
	if a.KeptPassword {
		fmt.Fprintln(out, "They keep the password that they had.")
	}
}

type ownerRemoveCommand struct {
	workspaceFlags
	Email string `required:"" help:"The member's address."`
}

func (cmd ownerRemoveCommand) Run(c *console) error {
	return cmd.inWorkspace(c, func(accounts *account.Service, actor model.Actor) error {
		member, err := accounts.MemberByEmail(c.ctx, actor, cmd.Email)
		if err != nil {
			return err
		}
		keys, err := accounts.Keys(c.ctx, actor)
		if err != nil {
			return err
		}
		if err := accounts.RemoveMember(c.ctx, actor, member.ID, nil); err != nil {
			return err
		}
		fmt.Fprintf(c.stdout, "%s is out of the team. Its page lists any secrets that they saw.\n", member.Email)
		for _, key := range keys {
			if key.Creator.PersonSeq == member.Seq {
				fmt.Fprintf(c.stdout, "They made the key %s, which works until \"arauto key revoke\".\n", key.ID)
			}
		}
		return nil
	})
}

type resetPasswordCommand struct {
	storageFlags
	Workspace string `placeholder:"NAME" help:"If given, the person must belong to it."`
	Email     string `required:"" help:"The person's address."`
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
		fmt.Fprintln(c.stdout, "The password is changed, and they are signed out everywhere.")
		return nil
	})
}

type resetTwoFactorCommand struct {
	storageFlags
	Email string `required:"" help:"The person's address."`
}

func (cmd resetTwoFactorCommand) Run(c *console) error {
	return cmd.withAccounts(c, func(accounts *account.Service) error {
		wasOn, err := accounts.ResetTwoFactor(c.ctx, model.CommandLine(), cmd.Email)
		switch {
		case err != nil:
			return err
		case wasOn:
			fmt.Fprintln(c.stdout, "Two-factor sign-in is off, and they are signed out everywhere.")
		default:
			fmt.Fprintln(c.stdout, "Two-factor sign-in was not on for this account. Nothing has changed.")
		}
		return nil
	})
}
