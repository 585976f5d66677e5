package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/input"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/web"
)

type listenCommand struct {
	Addr   string `default:"127.0.0.1:9000" help:"Listening address."`
	Secret string `placeholder:"whsec_…" help:"The destination's secret. With it, a wrong signature gets 401. With --from, what forwarded events are signed with."`
	Status int    `default:"200" help:"The HTTP status to answer with."`

	From      string   `placeholder:"URL" help:"Follow the events of the Arauto at this address, instead of receiving requests."`
	Key       string   `placeholder:"sk_live_…" help:"With --from: an API key of the workspace; scope read is enough."`
	ForwardTo string   `placeholder:"URL" help:"With --from: post each event to this address, signed like a delivery."`
	Types     []string `placeholder:"order.*" help:"With --from: only these event types."`
}

func (cmd listenCommand) Run(c *console) error {
	if cmd.From != "" {
		return cmd.follow(c)
	}
	if cmd.ForwardTo != "" || len(cmd.Types) > 0 {
		return errors.New("--forward-to and --types need --from")
	}
	if cmd.Status < 200 || cmd.Status > 599 {
		return errors.New("--status must be from 200 to 599")
	}
	listener, err := net.Listen("tcp", cmd.Addr)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	fmt.Fprintf(c.stdout, "Receiving webhooks on http://%s/\n", listener.Addr())
	return web.Serve(c.ctx, listener, cmd.receiver(c.stdout), slog.New(slog.NewTextHandler(c.stderr, nil)))
}

// receiver returns a handler that responds to each request, and prints it with the result of the signature check.
func (cmd listenCommand) receiver(out io.Writer) http.HandlerFunc {
	var printing sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 4*jsondoc.MaxBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		status, verdict, refusal := cmd.verify(body, r.Header.Get(signature.Header))
		heading := fmt.Sprintf("%s  %s %s  %s",
			time.Now().Format(time.TimeOnly), r.Method, r.URL.RequestURI(), r.Header.Get(signature.EventIDHeader))
		report := fmt.Sprintf("\n%s\n%s; answered %d\n%s\n", heading, verdict, status, jsondoc.Indent(body))

		printing.Lock()
		defer printing.Unlock()
		fmt.Fprint(out, printable(report))
		w.WriteHeader(status)
		if refusal != nil {
			fmt.Fprintln(w, refusalFor(refusal))
		}
	}
}

func (cmd listenCommand) verify(body []byte, header string) (status int, verdict string, refusal error) {
	if cmd.Secret == "" {
		return cmd.Status, "signature not checked (no --secret)", nil
	}
	if err := signature.Verify(input.Trim(cmd.Secret), body, header, time.Now()); err != nil {
		return http.StatusUnauthorized, "INVALID " + err.Error(), err
	}
	return cmd.Status, "signature verified", nil
}

// refusalFor returns the words by which the dashboard diagnoses a wrong secret, or a wrong clock.
func refusalFor(err error) string {
	if errors.Is(err, signature.ErrExpired) {
		return "timestamp outside the tolerance"
	}
	return "invalid signature"
}

// printable replaces control characters, so that a sender cannot control the terminal with escape sequences.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
