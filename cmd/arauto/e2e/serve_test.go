package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
)

func TestServeDeliversSignedOverHTTPSAcrossARestart(t *testing.T) {
	in := harness.Install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusNoContent))
	s := in.Serve()
	in.AddOwner()
	api := s.APIClient(in.CreateKey())
	signingSecret := api.Subscribe(receiver.URL, "order.*").Text("secret")
	first := api.Publish(harness.OrderEvent)
	api.AwaitDelivery(first, "succeeded")
	s.Stop()

	api.Server = in.Serve()
	second := api.Publish(harness.OrderEvent)
	for i, id := range []string{first, second} {
		if got := receiver.Await(2)[i]; got.EventID() != id || !harness.SignedWith(signingSecret, got) {
			t.Errorf("request %d has the headers %v, want %s, signed", i, got.Header, id)
		}
	}
	api.Stop()

	kept := map[string]string{"the log": s.Stderr.String() + api.Stderr.String()}
	files, err := filepath.Glob(filepath.Join(in.DataDir, "*.db*"))
	harness.Must(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		harness.Must(t, err)
		kept[file] = string(content)
	}
	for place, content := range kept {
		for _, private := range []string{signingSecret, api.Key, harness.OwnerPassword} {
			if strings.Contains(content, private) {
				t.Errorf("%s holds %q in the clear", place, private)
			}
		}
	}
}

func TestServeRefusesACertificateFromAnotherAuthority(t *testing.T) {
	in := harness.Install(t)
	in.AddOwner()
	receiver := deliverytest.NewReceiverWith(t, deliverytest.RespondWith(http.StatusOK),
		deliverytest.NewAuthority().Issue(time.Now().Add(time.Hour)))
	api := in.Serve("--retry-schedule", "1ms").APIClient(in.CreateKey())
	api.Subscribe(receiver.URL, "")
	attempts := api.AwaitDelivery(api.Publish(harness.OrderEvent), "failed").List("attempts")
	if len(attempts) != 2 || !strings.Contains(attempts[0].Text("error"), "certificate") ||
		len(receiver.Requests()) != 0 {
		t.Errorf("the attempts are %v, and %d arrived", attempts, len(receiver.Requests()))
	}
}

func TestServeKeepsOffLoopbackUnlessAllowed(t *testing.T) {
	in := harness.Install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusOK))
	in.AddOwner()
	api := in.StartServe().AwaitListening().APIClient(in.CreateKey())
	refusal := api.Call(http.StatusUnprocessableEntity, http.MethodPost, "/v1/destinations",
		`{"url":"`+receiver.URL+`","event_types":["*"]}`)
	if !strings.Contains(refusal.Text("error"), "cannot be reached from the internet") {
		t.Errorf("the refusal is %v", refusal)
	}
}

func TestSetupLinkIsPrintedUntilThereIsAnOwner(t *testing.T) {
	in := harness.Install(t)
	s := in.Serve()
	link := s.AwaitStdout(`(http://\S+/setup/\S+)\n`)
	if status, _ := harness.RoundTrip(t, http.MethodGet, link, "", http.Header{}); status != http.StatusOK {
		t.Errorf("%s answered %d", link, status)
	}
	in.AddOwner()
	status, _ := harness.RoundTrip(t, http.MethodPost, link,
		"workspace=Outra&email=outra@loja.example&password=outra+senha",
		http.Header{})
	if status != http.StatusForbidden {
		t.Errorf("with an owner, the link answered %d", status)
	}
	s.Stop()
	if token := link[strings.LastIndex(link, "/"):]; strings.Contains(s.Stderr.String(), token) {
		t.Error("the log holds the link's token")
	}
	s = in.Serve()
	s.Stop()
	if strings.Contains(s.Stdout.String(), "/setup/") {
		t.Error("a link was printed although there is an owner")
	}
}

func TestFlagsAreReadFromTheEnvironment(t *testing.T) {
	in := harness.Install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusForbidden))
	in.AddOwner()
	in.Env = append(in.Env, "ARAUTO_DATA="+in.DataDir, "ARAUTO_ALLOW_NETWORK=127.0.0.1/32",
		"ARAUTO_RETRY_SCHEDULE=1ms,1ms", "ARAUTO_ADDR=overruled")
	api := in.Start("", "serve", "--addr", "127.0.0.1:0").AwaitListening().APIClient(in.CreateKey())
	api.Subscribe(receiver.URL, "")
	if attempts := api.AwaitDelivery(api.Publish(harness.OrderEvent), "failed").List("attempts"); len(attempts) != 3 {
		t.Errorf("two waits gave the attempts %v", attempts)
	}
}

func TestServeStartsOnlyWithItsOwnSecretKey(t *testing.T) {
	in := harness.Install(t)
	in.Serve().Stop()
	file := filepath.Join(in.DataDir, "secret.key")
	info, err := os.Stat(file)
	harness.Must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the key's file has mode %v", info.Mode())
	}
	original, err := os.ReadFile(file)
	harness.Must(t, err)

	in.StartServe("--secret-key", secret.NewKey().Encode()).ExpectFailure("wrong secret key")
	harness.Must(t, os.Remove(file))
	in.StartServe().ExpectFailure("the secret key is missing")
	in.Serve("--secret-key", strings.TrimSpace(string(original))).Stop()
}

func TestOneServerAtATimeUsesAFolder(t *testing.T) {
	in := harness.Install(t)
	first := in.Serve()
	in.StartServe().ExpectFailure("already running")
	first.AwaitHealthy()
	// A crash must not leave the folder claimed.
	first.Kill()
	in.Serve().AwaitHealthy()
}

func TestBadFlagIsNamed(t *testing.T) {
	in := harness.Install(t)
	for _, flag := range []string{
		"--retry-schedule=1m,soon", "--retry-schedule=-1m", "--allow-network=127.0.0.1/99", "--attempt-timeout=0s",
		"--attempt-timeout=10",
		"--public-url=arauto.example", "--public-url=https://arauto.example/path", "--secret-key=short",
		"--addr=127.0.0.1:99999",
		"--log-level=loud", "--no-such-flag=1",
	} {
		name, _, _ := strings.Cut(flag, "=")
		in.StartServe(flag).ExpectFailure(name)
	}
	in.Start("", "serve", "--addr", "127.0.0.1:0", "--data", harness.Binary(t)).ExpectFailure("--data")
}
