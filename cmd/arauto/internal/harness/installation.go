package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Installation is one test's own storage and environment.
type Installation struct {
	T *testing.T
	// Binary is this checkout's binary, unless a test sets a release's.
	Binary  string
	DataDir string
	// StorageFlags is given to every command that touches storage.
	StorageFlags []string
	Env          []string
	// LogOnlyWithStderr limits a failed test's log to the commands that wrote to stderr. Some tests run hundreds.
	LogOnlyWithStderr bool
}

// Install gives a test an empty data folder, and makes the test parallel.
func Install(t *testing.T) *Installation {
	t.Parallel()
	return InstallSerial(t)
}

// InstallSerial gives a test an empty data folder without making it parallel, for tests that take measurements.
func InstallSerial(t *testing.T) *Installation {
	folder := t.TempDir()
	roots := filepath.Join(folder, "roots.pem")
	data := filepath.Join(folder, "data")
	Must(t, os.WriteFile(roots, deliverytest.Trusted().PEM(), 0o600))
	// Drop inherited settings: the binary must run with its defaults, and some tests measure its memory.
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "ARAUTO_") || strings.HasPrefix(v, "GOGC=")
	})
	return &Installation{
		T:            t,
		Binary:       Binary(t),
		DataDir:      data,
		StorageFlags: []string{"--data", data},
		Env:          append(inherited, "SSL_CERT_FILE="+roots, raceOptions),
	}
}

// WithEmptyDataDir returns a copy of the installation with an empty data folder and extra storage flags.
func (in *Installation) WithEmptyDataDir(flags ...string) *Installation {
	other := *in
	other.DataDir = filepath.Join(in.T.TempDir(), "data")
	other.StorageFlags = append([]string{"--data", other.DataDir}, flags...)
	return &other
}

// OpenStore opens the installation's database, to read what only pages show. The caller closes it.
func (in *Installation) OpenStore() *store.Store {
	open := store.OpenSQLite
	place := filepath.Join(in.DataDir, "arauto.db")
	if in.StorageFlags[0] == "--database-url" {
		open = store.OpenPostgres
		place = in.StorageFlags[1]
	}
	s, err := open(in.T.Context(), place)
	Must(in.T, err)
	return s
}

// Start runs the binary with exactly these arguments, in an empty folder.
func (in *Installation) Start(stdin string, args ...string) *Process {
	in.T.Helper()
	cmd := exec.Command(in.Binary, args...)
	cmd.Dir = in.T.TempDir()
	cmd.Env = in.Env
	p := StartProcess(in.T, cmd, stdin)
	p.logOnlyWithStderr = in.LogOnlyWithStderr
	return p
}

// Run starts a command on the installation's storage.
func (in *Installation) Run(stdin string, args ...string) *Process {
	return in.Start(stdin, slices.Concat(args, in.StorageFlags)...)
}

// StartServe starts a server on a free port, without waiting for it to listen.
func (in *Installation) StartServe(flags ...string) *Process {
	return in.Run("", append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)
}

// Serve starts a server that may deliver to receivers on loopback.
func (in *Installation) Serve(flags ...string) Server {
	in.T.Helper()
	return in.StartServe(append([]string{"--allow-network", "127.0.0.1/32"}, flags...)...).AwaitListening()
}

// ServeWithKey adds an owner, starts a server, and returns a client with a new API key.
func (in *Installation) ServeWithKey(flags ...string) APIClient {
	in.T.Helper()
	in.AddOwner()
	return APIClient{in.Serve(flags...), in.CreateKey()}
}

func (in *Installation) AddOwner() {
	in.T.Helper()
	in.Run(OwnerPassword+"\n", "owner", "add", "--workspace", ShopName, "--email", OwnerEmail).ExpectSuccess()
}

// AddMember adds a member, with OwnerPassword if the account is new, and returns what the command printed.
func (in *Installation) AddMember(workspace, email string, role model.Role) string {
	in.T.Helper()
	return in.Run(OwnerPassword, "owner", "add", "--workspace", workspace, "--email", email, "--role", string(role)).
		ExpectSuccess()
}

func (in *Installation) CreateKey(flags ...string) string {
	in.T.Helper()
	return strings.TrimSuffix(in.Run("", append([]string{"key", "create", "--workspace", ShopName}, flags...)...).
		ExpectSuccess(), "\n")
}
