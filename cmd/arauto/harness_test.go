package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/store"
	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	shopName      = "Loja Exemplo"
	ownerEmail    = "dona@loja.example"
	ownerPassword = "uma senha comprida"
	orderEvent    = `{"type":"order.created","data":{"object":{"id":"ord_1"}}}`
)

// binary is the command, built as it is shipped.
var binary string

func TestMain(m *testing.M) {
	flag.StringVar(&binary, "binary", "", "test the binary at this absolute path, instead of building one")
	flag.Parse()
	if binary != "" {
		m.Run()
		return
	}
	folder, err := os.MkdirTemp("", "arauto-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "arauto")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go build: %v\n%s", err, output))
	}
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually polls for something in another process, which can give no signal.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	poll(t, 20*time.Millisecond, what, holds)
}

func poll(t testing.TB, interval time.Duration, what string, holds func() bool) {
	t.Helper()
	for giveUp, tick := time.After(deliverytest.Patience), time.Tick(interval); !holds(); {
		select {
		case <-tick:
		case <-giveUp:
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// needProgram skips the test on a machine without the program, except in CI.
func needProgram(t testing.TB, howToGet string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	skipOrFailInCI(t, "%s is not on PATH: %s", names[0], howToGet)
	return ""
}

func skipOrFailInCI(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// installation is one test's own storage and surroundings.
type installation struct {
	t *testing.T
	// program is this checkout's binary, unless a test sets a release's.
	program string
	data    string
	// storage is given to every command that touches storage.
	storage []string
	env     []string
	// showsOnlyComplaints keeps a failed test that has run hundreds of commands from printing what all of them wrote.
	showsOnlyComplaints bool
}

func install(t *testing.T) *installation {
	t.Parallel()
	return installAlone(t)
}

// installAlone is install for a test that measures, and so runs beside no other.
func installAlone(t *testing.T) *installation {
	folder := t.TempDir()
	roots := filepath.Join(folder, "roots.pem")
	data := filepath.Join(folder, "data")
	must(t, os.WriteFile(roots, deliverytest.Trusted().PEM(), 0o600))
	// The command runs as it is shipped, and some tests measure its memory.
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "ARAUTO_") || strings.HasPrefix(v, "GOGC=")
	})
	return &installation{
		t:       t,
		program: binary,
		data:    data,
		storage: []string{"--data", data},
		env:     append(inherited, "SSL_CERT_FILE="+roots),
	}
}

// openStore opens the installation's database, to read what only pages show. The caller closes it.
func (in *installation) openStore() *store.Store {
	open := store.OpenSQLite
	place := filepath.Join(in.data, "arauto.db")
	if in.storage[0] == "--database-url" {
		open = store.OpenPostgres
		place = in.storage[1]
	}
	s, err := open(in.t.Context(), place)
	must(in.t, err)
	return s
}

// process is a running command. It is killed when the test ends.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr deliverytest.Buffer
	exited         chan struct{}

	showsOnlyComplaints bool
}

// start runs the binary with exactly these arguments, in an empty folder.
func (in *installation) start(stdin string, args ...string) *process {
	in.t.Helper()
	cmd := exec.Command(in.program, args...)
	cmd.Dir = in.t.TempDir()
	cmd.Env = in.env
	p := startProcess(in.t, cmd, stdin)
	p.showsOnlyComplaints = in.showsOnlyComplaints
	return p
}

func startProcess(t *testing.T, cmd *exec.Cmd, stdin string) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &p.stdout
	cmd.Stderr = &p.stderr
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // wait reports the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.kill()
		if t.Failed() && (p.stderr.String() != "" || !p.showsOnlyComplaints) {
			t.Logf("%s wrote:\n%s%s", cmd, p.stdout.String(), p.stderr.String())
		}
	})
	return p
}

// run starts a command on the installation's storage.
func (in *installation) run(stdin string, args ...string) *process {
	return in.start(stdin, slices.Concat(args, in.storage)...)
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.exited
}

func (p *process) signal(signal os.Signal) { must(p.t, p.cmd.Process.Signal(signal)) }

// stop sends SIGTERM and expects a clean exit.
func (p *process) stop() {
	p.t.Helper()
	p.signal(syscall.SIGTERM)
	p.succeeds()
}

func (p *process) hasExited() bool { return isClosed(p.exited) }

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (p *process) wait() (exitCode int) {
	p.t.Helper()
	eventually(p.t, p.cmd.String()+" to end", p.hasExited)
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) succeeds() (stdout string) {
	p.t.Helper()
	if code := p.wait(); code != 0 {
		p.t.Fatalf("%s exited with %d", p.cmd, code)
	}
	return p.stdout.String()
}

func (p *process) failsWith(message string) {
	p.t.Helper()
	if code := p.wait(); code != 1 || !strings.Contains(p.stderr.String(), message) || p.stdout.String() != "" {
		p.t.Errorf("%s exited with %d and %q, want 1, %q and nothing on stdout",
			p.cmd, code, p.stderr.String(), message)
	}
}

// await waits for stdout to match, and returns the pattern's last group.
func (p *process) await(pattern string) string {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	eventually(p.t, pattern+" on stdout", func() bool { return p.hasExited() || wanted.MatchString(p.stdout.String()) })
	match := wanted.FindStringSubmatch(p.stdout.String())
	if match == nil {
		p.t.Fatalf("%s ended without printing %s", p.cmd, pattern)
	}
	return match[len(match)-1]
}

// running is a process that serves the dashboard and the API.
type running struct {
	*process
	url string
}

func (p *process) listening() running {
	p.t.Helper()
	return running{p, p.await(`listening on (http://\S+)\s`)}
}

// startServe does not wait for the server to listen.
func (in *installation) startServe(flags ...string) *process {
	return in.run("", append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)
}

// serve starts a server that may deliver to receivers on loopback.
func (in *installation) serve(flags ...string) running {
	in.t.Helper()
	return in.startServe(append([]string{"--allow-network", "127.0.0.1/32"}, flags...)...).listening()
}

func (in *installation) addOwner() {
	in.t.Helper()
	in.run(ownerPassword+"\n", "owner", "add", "--workspace", shopName, "--email", ownerEmail).succeeds()
}

// addMember gives a new account the password that the owner has, and returns what the command printed.
func (in *installation) addMember(workspace, email string, role model.Role) string {
	in.t.Helper()
	return in.run(ownerPassword, "owner", "add", "--workspace", workspace, "--email", email, "--role", string(role)).
		succeeds()
}

func (in *installation) createKey(flags ...string) string {
	in.t.Helper()
	return strings.TrimSuffix(in.run("", append([]string{"key", "create", "--workspace", shopName}, flags...)...).
		succeeds(), "\n")
}

// exchange makes one request. It follows no redirect and leaves no connection to delay a shutdown.
func exchange(t testing.TB, method, address, body string, header http.Header) (status int, answer string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), deliverytest.Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	must(t, err)
	request.Header = header
	response, err := (&http.Transport{
		DisableKeepAlives:     true,
		ExpectContinueTimeout: deliverytest.Patience,
	}).RoundTrip(request)
	must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(content)
}

func (s running) canSignIn(email, password string) bool {
	form := url.Values{"email": {email}, "password": {password}}
	status, _ := exchange(s.t, http.MethodPost, s.url+"/login", form.Encode(),
		http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	return status == http.StatusSeeOther
}

// object is a JSON object.
type object map[string]any

func (o object) text(name string) string { return fmt.Sprint(o[name]) }

func (o object) list(name string) (all []object) {
	items, _ := o[name].([]any)
	for _, item := range items {
		all = append(all, item.(map[string]any))
	}
	return all
}

// caller uses a server's API with a key.
type caller struct {
	running
	key string
}

func (c caller) call(wantStatus int, method, path, body string) (answer object) {
	c.t.Helper()
	status, text := exchange(c.t, method, c.url+path, body, http.Header{"Authorization": {"Bearer " + c.key}})
	if status != wantStatus {
		c.t.Fatalf("%s %s answered %d, want %d: %s", method, path, status, wantStatus, text)
	}
	must(c.t, json.Unmarshal([]byte(text), &answer))
	return answer
}

func (c caller) get(path string) object {
	c.t.Helper()
	return c.call(http.StatusOK, http.MethodGet, path, "")
}

func (c caller) publish(event string) (id string) {
	c.t.Helper()
	return c.call(http.StatusCreated, http.MethodPost, "/v1/events", event).text("id")
}

// subscribe adds a destination for one pattern of types, or for all if it is empty.
func (c caller) subscribe(address, pattern string) object {
	c.t.Helper()
	return c.call(http.StatusCreated, http.MethodPost, "/v1/destinations",
		fmt.Sprintf(`{"url":%q,"event_types":[%q]}`, address, cmp.Or(pattern, "*")))
}

// awaitDelivery returns an event's delivery, with its attempts, once it has the status.
func (c caller) awaitDelivery(eventID, status string) object {
	c.t.Helper()
	var rows []object
	eventually(c.t, "a "+status+" delivery of "+eventID, func() bool {
		rows = c.get("/v1/deliveries?event_id=" + eventID + "&status=" + status).list("data")
		return len(rows) > 0
	})
	return c.get("/v1/deliveries/" + rows[0].text("id"))
}
