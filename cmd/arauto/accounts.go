package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store/model"
)

func (f storageFlags) withAccounts(c *console, use func(*account.Service) error) error {
	s, err := f.open(c.ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(account.New(s, clock.System{})), s.Close())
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
		owner, err := accounts.AddOwner(c.ctx, account.NewOwner{Workspace: cmd.Workspace, Email: cmd.Email, Password: password})
		if err == nil {
			fmt.Fprintf(c.stdout, "%s can now sign in.\n", owner.Email)
		}
		return err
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
		err := accounts.SetPassword(c.ctx, cmd.Workspace, cmd.Email, password)
		if err == nil {
			fmt.Fprintln(c.stdout, "The password is changed, and the owner is signed out everywhere.")
		}
		return err
	})
}

func readPassword(c *console) (string, error) {
	if file, ok := c.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return promptPassword(c, int(file.Fd()))
	}
	line, err := bufio.NewReader(io.LimitReader(c.stdin, 4096)).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	return strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n"), nil
}

func promptPassword(c *console, terminal int) (string, error) {
	// In raw mode Ctrl-C ends the prompt, and the echo comes back on.
	state, err := term.MakeRaw(terminal)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(terminal, state) }()
	prompt := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{c.stdin, c.stderr}, "")
	password, err := prompt.ReadPassword("Password: ")
	if err != nil {
		return "", errors.New("no password was given")
	}
	if again, err := prompt.ReadPassword("Again: "); err != nil || again != password {
		return "", errors.New("the two passwords differ")
	}
	return password, nil
}

type keyCreateCommand struct {
	storageFlags
	Workspace string      `required:"" placeholder:"NAME" help:"The workspace's name."`
	Scope     model.Scope `default:"full" enum:"full,publish,read" help:"full, publish or read."`
	Name      string      `help:"A label to recognise the key by."`
}

func (cmd keyCreateCommand) Run(c *console) error {
	return cmd.withAccounts(c, func(accounts *account.Service) error {
		w, err := accounts.WorkspaceByName(c.ctx, cmd.Workspace)
		if err != nil {
			return err
		}
		token, err := accounts.CreateKey(c.ctx, model.Actor{WorkspaceSeq: w.Seq, Kind: model.ByOwner}, cmd.Name, cmd.Scope)
		if err == nil {
			fmt.Fprintln(c.stdout, token)
		}
		return err
	})
}
