package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"time"
)

// checkTimeout is how long a check waits for another server.
const checkTimeout = 10 * time.Second

// checkCommand has all the flags of serve, so that it can be run with the same arguments and environment.
type checkCommand struct {
	storageFlags
	serverFlags
	MailTo string `placeholder:"ADDRESS" help:"Send a test e-mail to this address."`
}

func (cmd checkCommand) Run(c *console) error {
	report := &checkReport{out: c.stdout}
	database, isReadable := cmd.checkStorage(c.ctx, report)
	site, err := cmd.expectedURL()
	if err != nil {
		report.fail("public URL", err.Error(), "")
	} else {
		cmd.checkSite(c.ctx, report, site)
		cmd.checkFlags(report, site)
	}
	// This comes after the site's check, which makes even an idle server write.
	if isReadable && cmd.DatabaseURL == "" {
		cmd.checkReplica(c.ctx, report, database)
	}
	cmd.checkProxy(c.ctx, report, site)
	cmd.checkMail(c.ctx, report, site)
	switch report.failures {
	case 0:
		return nil
	case 1:
		return errors.New("1 thing is wrong")
	}
	return fmt.Errorf("%d things are wrong", report.failures)
}

// expectedURL is the public URL that a server with these flags has.
func (cmd checkCommand) expectedURL() (*url.URL, error) {
	listening, err := net.ResolveTCPAddr("tcp", cmd.Addr)
	if err != nil && cmd.PublicURL == "" {
		return nil, fmt.Errorf("--addr must be like 127.0.0.1:8080: %w", err)
	}
	return cmd.publicURL(listening)
}

// checkFlags validates the flags that no other check reads.
func (cmd checkCommand) checkFlags(report *checkReport, site *url.URL) {
	const subject = "flags"
	_, catalogErr := cmd.catalog()
	_, brandErr := cmd.brand()
	_, portalErr := cmd.portal(site)
	for _, err := range []error{cmd.checkDurations(), cmd.checkToken(), catalogErr, brandErr, portalErr} {
		if err != nil {
			report.fail(subject, err.Error(), "")
		}
	}
	if warning := cmd.retentionWarning(); warning != "" {
		report.note(subject, warning, "")
	}
	if site.Scheme == "https" && len(cmd.TrustedProxy) == 0 {
		report.note(subject, "behind a TLS proxy that is not trusted, a stranger can lock an account out",
			"Give the proxy's address in --trusted-proxy.")
	}
}

// checkReport prints each finding at once, because the next check may take a while.
type checkReport struct {
	out      io.Writer
	failures int
}

func (f *checkReport) ok(subject, what string) { f.print("ok", subject, what, "") }

// note reports something worth knowing that is not a failure, such as a check that could not be run.
func (f *checkReport) note(subject, what, advice string) { f.print("note", subject, what, advice) }

// fail reports and counts a failure. advice is empty if the error's own text says what to do.
func (f *checkReport) fail(subject, what, advice string) {
	f.failures++
	f.print("WRONG", subject, what, advice)
}

func (f *checkReport) print(verdict, subject, what, advice string) {
	const columns = "%-6s %-13s %s\n"
	fmt.Fprintf(f.out, columns, verdict, subject, strings.Join(strings.Fields(what), " "))
	if advice != "" {
		fmt.Fprintf(f.out, columns, "", "", advice)
	}
}
