package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/arauto-webhooks/arauto/store"
)

const (
	ownWorkspace  = "shop"
	ownersDomain  = "@bench.example"
	ownerEmail    = ownWorkspace + ownersDomain
	ownerPassword = "only for the benchmark"
	platformToken = "only-for-the-benchmark"
)

// server is a running relay or Arauto, with a client for its API.
type server struct {
	client
	pid int
	// stop ends the process. It is safe to call more than once.
	stop func()
}

// installation is one Arauto's storage, with a workspace and its key.
type installation struct {
	folder string
	// storageFlags tell every command where the storage is.
	storageFlags []string
	key          string
}

// install makes a data folder and a database, with an owner and an API key.
func (b *bench) install(database storage) (installation, error) {
	folder, err := os.MkdirTemp(b.scratch, "data-")
	if err != nil {
		return installation{}, err
	}
	storageFlags, err := database.newFlags()
	if err != nil {
		return installation{}, err
	}
	storageFlags = append(storageFlags, "--data", folder)
	key, err := b.addOwnerWithKey(storageFlags, ownWorkspace)
	return installation{folder: folder, storageFlags: storageFlags, key: key}, err
}

// addOwnerWithKey makes a workspace, and returns its API key.
func (b *bench) addOwnerWithKey(storageFlags []string, workspace string) (string, error) {
	if err := b.addOwner(storageFlags, workspace); err != nil {
		return "", err
	}
	return b.runCommand(storageFlags, "key", "create", "--workspace", workspace)
}

func (b *bench) addOwner(storageFlags []string, workspace string) error {
	_, err := b.runCommand(storageFlags, "owner", "add", "--workspace", workspace, "--email", workspace+ownersDomain)
	return err
}

func (b *bench) runCommand(storageFlags []string, args ...string) (output string, err error) {
	command := exec.CommandContext(b.ctx, b.Binary, slices.Concat(args, storageFlags)...)
	command.Stdin = strings.NewReader(ownerPassword)
	command.Stderr = os.Stderr
	printed, err := command.Output()
	return strings.TrimSpace(string(printed)), err
}

// sizeOnDisk returns the size of a stopped installation's SQLite database, after opening and closing it to checkpoint
// the WAL.
func (b *bench) sizeOnDisk(installed installation) (int64, error) {
	path := filepath.Join(installed.folder, "arauto.db")
	database, err := store.OpenSQLite(b.ctx, path)
	if err != nil {
		return 0, err
	}
	if err := database.Close(); err != nil {
		return 0, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return file.Size(), nil
}

// serve starts Arauto with every feature on, and its log going to a file.
func (b *bench) serve(installed installation, flags ...string) (*server, error) {
	command := []string{
		"serve",
		"--addr", "127.0.0.1:0",
		"--allow-network", "127.0.0.1/32",
		"--metrics-addr", "127.0.0.1:0",
		"--platform-token", platformToken,
		// Nothing fails for long enough to send an alert, so any local address will do as the mail server.
		"--smtp-url", "smtp://" + b.receiver.plain.Listener.Addr().String(),
		"--mail-from", ownerEmail,
	}
	s, err := b.start(b.Binary, slices.Concat(command, installed.storageFlags, flags)...)
	if err != nil {
		return nil, err
	}
	s.header.Set("Authorization", "Bearer "+installed.key)
	return s, nil
}

// serveNew starts Arauto on a new SQLite database, with one destination for orders at each address.
func (b *bench) serveNew(addresses ...string) (*server, installation, error) {
	return b.serveOn(sqlite, nil, addresses...)
}

// serveOn starts Arauto on a new database of the given kind, with extra flags and a destination at each address.
func (b *bench) serveOn(database storage, flags []string, addresses ...string) (*server, installation, error) {
	installed, err := b.install(database)
	if err != nil {
		return nil, installation{}, err
	}
	s, err := b.serve(installed, flags...)
	if err != nil {
		return nil, installation{}, err
	}
	if _, err := s.subscribe(b.ctx, "order.*", addresses...); err != nil {
		s.stop()
		return nil, installation{}, err
	}
	return s, installed, nil
}

// startRelay starts a relay that has the receivers of a load.
func (b *bench) startRelay(l load) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	addresses := []string{b.receiver.plain.URL + fastPath}
	if l.shops > 0 {
		addresses = b.receiver.shopAddresses()
	}
	return b.start(self, "--relay-to", strings.Join(addresses, ","))
}

// start runs a program, and waits for the first line of its output, which says where it listens.
func (b *bench) start(program string, args ...string) (*server, error) {
	log, err := os.CreateTemp(b.scratch, "log-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.CommandContext(b.ctx, program, args...)
	command.Env = append(os.Environ(), "SSL_CERT_FILE="+b.rootsPath())
	command.Stderr = log
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}

	transport := newTransport()
	stop := sync.OnceFunc(func() {
		if program == b.Binary {
			peak := peakMiB(command.Process.Pid)
			progress("the server held at most %.0f MiB", peak)
			b.peakMiB = max(b.peakMiB, peak)
		}
		transport.CloseIdleConnections()
		// Killing avoids waiting for hanging receivers, and the data is thrown away anyway.
		_ = errors.Join(command.Process.Kill(), command.Wait())
	})

	firstLine, _ := bufio.NewReader(stdout).ReadString('\n')
	_, url, isListening := strings.Cut(strings.TrimSpace(firstLine), "listening on ")
	if !isListening {
		stop()
		logged, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s did not start: %s", filepath.Base(program), logged)
	}
	header := http.Header{"Content-Type": {"application/json"}}
	api := client{url: url, header: header, transport: transport}
	return &server{client: api, pid: command.Process.Pid, stop: stop}, nil
}

// peakMiB is a process's highest resident memory, or 0 where there is no /proc.
func peakMiB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, figure, _ := strings.Cut(string(status), "VmHWM:")
	var kiB float64
	_, _ = fmt.Sscan(figure, &kiB)
	return kiB / 1024
}
