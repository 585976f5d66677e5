package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	ownerEmail    = "owner@bench.example"
	ownerPassword = "only for the benchmark"
)

// server is a running relay or Arauto.
type server struct {
	url       string
	header    http.Header
	transport *http.Transport
	// stop ends the process; it may be called again.
	stop func()
}

// installation is one Arauto's storage, with a workspace and its key.
type installation struct {
	folder  string
	storage []string
	key     string
}

func (b *bench) install(storage ...string) (in installation, err error) {
	if in.folder, err = os.MkdirTemp(b.Dir, "data-"); err != nil {
		return in, err
	}
	in.storage = append([]string{"--data", in.folder}, storage...)
	run := func(args ...string) (string, error) {
		command := exec.CommandContext(b.ctx, b.Binary, slices.Concat(args, []string{"--workspace", "Bench"}, in.storage)...)
		command.Stdin, command.Stderr = strings.NewReader(ownerPassword), os.Stderr
		output, err := command.Output()
		return strings.TrimSpace(string(output)), err
	}
	if _, err := run("owner", "add", "--email", ownerEmail); err != nil {
		return in, err
	}
	in.key, err = run("key", "create")
	return in, err
}

// serve starts Arauto with every feature on, and its log going to a file.
func (b *bench) serve(in installation, flags ...string) (*server, error) {
	// Nothing fails for long enough to be mailed, so the mail server need only be ours.
	smtp := "smtp://" + b.receiver.plain.Listener.Addr().String()
	s, err := b.start(b.Binary, slices.Concat([]string{
		"serve", "--addr", "127.0.0.1:0", "--allow-network", "127.0.0.1/32", "--metrics-addr", "127.0.0.1:0",
		"--platform-token", ownerPassword, "--smtp-url", smtp, "--mail-from", ownerEmail,
	}, in.storage, flags)...)
	if err == nil {
		s.header.Set("Authorization", "Bearer "+in.key)
	}
	return s, err
}

// fresh starts Arauto on a new SQLite database, with one destination for orders at each address.
func (b *bench) fresh(addresses ...string) (*server, installation, error) {
	in, err := b.install()
	if err != nil {
		return nil, in, err
	}
	s, err := b.serve(in)
	if err != nil {
		return nil, in, err
	}
	if _, err = s.subscribe(b.ctx, "order.*", addresses...); err != nil {
		s.stop()
	}
	return s, in, err
}

func (b *bench) startRelay() (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return b.start(self, "--relay-to", b.receiver.plain.URL+fastPath)
}

func (b *bench) start(program string, args ...string) (*server, error) {
	log, err := os.CreateTemp(b.Dir, "log-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.CommandContext(b.ctx, program, args...)
	command.Env, command.Stderr = append(os.Environ(), "SSL_CERT_FILE="+b.rootsPath()), log
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	s := &server{header: http.Header{"Content-Type": {"application/json"}}, transport: newTransport()}
	s.stop = sync.OnceFunc(func() {
		if program == b.Binary {
			peak := peakMiB(command.Process.Pid)
			progress("the server held at most %.0f MiB", peak)
			b.peakMiB = max(b.peakMiB, peak)
		}
		s.transport.CloseIdleConnections()
		// Killing spares the wait for hanging receivers; the data is thrown away.
		_ = errors.Join(command.Process.Kill(), command.Wait())
	})
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, address, listening := strings.Cut(strings.TrimSpace(line), "listening on ")
	if s.url = address; !listening {
		s.stop()
		logged, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s did not start: %s", filepath.Base(program), logged)
	}
	return s, nil
}

// peakMiB is a process's highest resident memory, or 0 where there is no /proc.
func peakMiB(pid int) (mib float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
		_, _ = fmt.Sscan(rest, &mib)
	}
	return mib / 1024
}

func (s *server) call(ctx context.Context, method, path string, body io.Reader) (answer, error) {
	a, err := roundTrip(ctx, s.transport, method, s.url+path, s.header, body)
	if err == nil && a.status >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s answered %d: %.300s", method, path, a.status, a.body)
	}
	return a, err
}

// decode calls the API and reads its answer into target.
func (s *server) decode(ctx context.Context, method, path, body string, target any) error {
	a, err := s.call(ctx, method, path, strings.NewReader(body))
	if err != nil {
		return err
	}
	return json.Unmarshal(a.body, target)
}

func (s *server) subscribe(ctx context.Context, pattern string, addresses ...string) (ids []string, err error) {
	for _, address := range addresses {
		var created struct{ ID string }
		if err := s.decode(ctx, http.MethodPost, "/v1/destinations", fmt.Sprintf(`{"url":%q,"event_types":[%q]}`, address, pattern), &created); err != nil {
			return nil, err
		}
		ids = append(ids, created.ID)
	}
	return ids, nil
}
