// Command arauto delivers a platform's events as signed webhooks, and serves
// the dashboard in which its customers manage them.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
)

// console is a command's context and standard streams, which tests replace.
type console struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer
}

type commands struct {
	Serve serveCommand `cmd:"" help:"Run the dashboard, the API and the scheduler."`
	Demo  demoCommand  `cmd:"" help:"Take a tour: serve on a temporary folder, with sample receivers and events."`
	Check checkCommand `cmd:"" help:"Check an installation, with the flags of serve, and say what is wrong and how to mend it."`
	Owner struct {
		Add            ownerAddCommand       `cmd:"" help:"Add someone to a team, and the workspace if it is new. A new account's password comes from a prompt or stdin."`
		Remove         ownerRemoveCommand    `cmd:"" help:"Take someone out of a team."`
		ResetPassword  resetPasswordCommand  `cmd:"" help:"Give someone a new password, from a prompt or stdin."`
		ResetTwoFactor resetTwoFactorCommand `cmd:"" help:"Turn off someone's two-factor sign-in, as after a lost phone."`
	} `cmd:"" help:"Manage owners and their teams."`
	Key struct {
		Create keyCreateCommand `cmd:"" help:"Create an API key and print it."`
		List   keyListCommand   `cmd:"" help:"List a workspace's API keys, one a line."`
		Revoke keyRevokeCommand `cmd:"" help:"Revoke an API key."`
	} `cmd:"" help:"Manage API keys."`
	Sending struct {
		Hold    sendingHoldCommand    `cmd:"" help:"Stop all sending to customers' destinations, also while the server is stopped. Events are still accepted."`
		Release sendingReleaseCommand `cmd:"" help:"End the hold, and send what has waited."`
	} `cmd:"" help:"Hold or release all sending."`
	Listen   listenCommand   `cmd:"" help:"Run a local receiver that verifies and prints what arrives or, with --from, bring a workspace's events to this machine."`
	Backup   backupCommand   `cmd:"" help:"Write a consistent copy of the SQLite database, even while serving."`
	Restore  restoreCommand  `cmd:"" help:"Restore a backup into an empty --data."`
	Transfer transferCommand `cmd:"" help:"Copy a stopped SQLite installation into an empty PostgreSQL database."`
	Rekey    rekeyCommand    `cmd:"" help:"Encrypt everything anew under --secret-key, after which the previous key is not needed."`
	Version  versionCommand  `cmd:"" help:"Print the version and commit."`
}

func main() {
	tuneGC()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	c := &console{ctx: ctx, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	if err := run(c, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "arauto:", err)
		os.Exit(1)
	}
}

func run(c *console, args []string) error {
	if err := normalizeEnvironment(); err != nil {
		return err
	}
	parser, err := kong.New(&commands{},
		kong.Name("arauto"),
		kong.Description("Signed webhooks, with a dashboard for their owners."),
		kong.Vars{"published_schedule": policy.PublishedSchedule},
		kong.DefaultEnvars("ARAUTO"),
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(decodeDuration)),
		kong.Writers(c.stdout, c.stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return fmt.Errorf("%w (see arauto --help)", err)
	}
	return command.Run(c)
}
