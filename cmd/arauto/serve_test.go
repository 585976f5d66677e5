package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/secret"
)

var signatureForm = regexp.MustCompile(`^t=(\d+),v1=([0-9a-f]{64})$`)

// signedWith checks a signature as a receiver would, without the product's code.
func signedWith(key string, r deliverytest.Request) bool {
	parts := signatureForm.FindStringSubmatch(r.Header.Get("Hubfy-Signature"))
	if parts == nil {
		return false
	}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(parts[1] + "." + string(r.Body)))
	return hex.EncodeToString(mac.Sum(nil)) == parts[2]
}

func TestServeDeliversSignedOverHTTPSAcrossARestart(t *testing.T) {
	in := install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusNoContent))
	s := in.serve()
	in.addOwner()
	api := caller{s, in.createKey()}
	signingSecret := api.subscribe(receiver.URL, "order.*").text("secret")
	first := api.publish(orderEvent)
	api.awaitDelivery(first, "succeeded")
	s.stop()

	api.running = in.serve()
	second := api.publish(orderEvent)
	for i, id := range []string{first, second} {
		if got := receiver.Await(2)[i]; got.EventID() != id || !signedWith(signingSecret, got) {
			t.Errorf("request %d has the headers %v, want %s, signed", i, got.Header, id)
		}
	}
	api.stop()

	kept := map[string]string{"the log": s.stderr.String() + api.stderr.String()}
	files, err := filepath.Glob(filepath.Join(in.data, "*.db*"))
	must(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		must(t, err)
		kept[file] = string(content)
	}
	for place, content := range kept {
		for _, private := range []string{signingSecret, api.key, ownerPassword} {
			if strings.Contains(content, private) {
				t.Errorf("%s holds %q in the clear", place, private)
			}
		}
	}
}

func TestServeRefusesACertificateFromAnotherAuthority(t *testing.T) {
	in := install(t)
	in.addOwner()
	receiver := deliverytest.NewReceiverWith(t, deliverytest.Answer(http.StatusOK),
		deliverytest.NewAuthority().Issue(time.Now().Add(time.Hour)))
	api := caller{in.serve("--retry-schedule", "1ms"), in.createKey()}
	api.subscribe(receiver.URL, "")
	attempts := api.awaitDelivery(api.publish(orderEvent), "failed").list("attempts")
	if len(attempts) != 2 || !strings.Contains(attempts[0].text("error"), "certificate") ||
		len(receiver.Requests()) != 0 {
		t.Errorf("the attempts are %v, and %d arrived", attempts, len(receiver.Requests()))
	}
}

func TestServeKeepsOffLoopbackUnlessAllowed(t *testing.T) {
	in := install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusOK))
	in.addOwner()
	api := caller{in.startServe().listening(), in.createKey()}
	refusal := api.call(http.StatusUnprocessableEntity, http.MethodPost, "/v1/destinations",
		`{"url":"`+receiver.URL+`","event_types":["*"]}`)
	if !strings.Contains(refusal.text("error"), "--allow-network") {
		t.Errorf("the refusal is %v", refusal)
	}
}

func TestSetupLinkIsPrintedUntilThereIsAnOwner(t *testing.T) {
	in := install(t)
	s := in.serve()
	link := s.await(`(http://\S+/setup/\S+)\n`)
	if status, _ := exchange(t, http.MethodGet, link, "", http.Header{}); status != http.StatusOK {
		t.Errorf("%s answered %d", link, status)
	}
	in.addOwner()
	status, _ := exchange(t, http.MethodPost, link, "workspace=Outra&email=outra@loja.example&password=outra+senha",
		http.Header{})
	if status != http.StatusForbidden {
		t.Errorf("with an owner, the link answered %d", status)
	}
	s.stop()
	if token := link[strings.LastIndex(link, "/"):]; strings.Contains(s.stderr.String(), token) {
		t.Error("the log holds the link's token")
	}
	s = in.serve()
	s.stop()
	if strings.Contains(s.stdout.String(), "/setup/") {
		t.Error("a link was printed although there is an owner")
	}
}

func TestFlagsAreReadFromTheEnvironment(t *testing.T) {
	in := install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusForbidden))
	in.addOwner()
	in.env = append(in.env, "ARAUTO_DATA="+in.data, "ARAUTO_ALLOW_NETWORK=127.0.0.1/32",
		"ARAUTO_RETRY_SCHEDULE=1ms,1ms", "ARAUTO_ADDR=overruled")
	api := caller{in.start("", "serve", "--addr", "127.0.0.1:0").listening(), in.createKey()}
	api.subscribe(receiver.URL, "")
	if attempts := api.awaitDelivery(api.publish(orderEvent), "failed").list("attempts"); len(attempts) != 3 {
		t.Errorf("two waits gave the attempts %v", attempts)
	}
}

func TestServeStartsOnlyWithItsOwnSecretKey(t *testing.T) {
	in := install(t)
	in.serve().stop()
	file := filepath.Join(in.data, "secret.key")
	info, err := os.Stat(file)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the key's file has mode %v", info.Mode())
	}
	original, err := os.ReadFile(file)
	must(t, err)

	in.startServe("--secret-key", secret.NewKey().Encode()).failsWith("wrong secret key")
	must(t, os.Remove(file))
	in.startServe().failsWith("the secret key is missing")
	in.serve("--secret-key", strings.TrimSpace(string(original))).stop()
}

func TestOneServerAtATimeUsesAFolder(t *testing.T) {
	in := install(t)
	first := in.serve()
	in.startServe().failsWith("already running")
	caller{running: first}.get("/healthz")
	// A crash must not leave the folder claimed.
	first.kill()
	caller{running: in.serve()}.get("/healthz")
}

func TestBadFlagIsNamed(t *testing.T) {
	in := install(t)
	for _, flag := range []string{
		"--retry-schedule=1m,soon", "--retry-schedule=-1m", "--allow-network=127.0.0.1/99", "--attempt-timeout=0s",
		"--attempt-timeout=10",
		"--public-url=arauto.example", "--public-url=https://arauto.example/path", "--secret-key=short",
		"--addr=127.0.0.1:99999",
		"--log-level=loud", "--no-such-flag=1",
	} {
		name, _, _ := strings.Cut(flag, "=")
		in.startServe(flag).failsWith(name)
	}
	in.start("", "serve", "--addr", "127.0.0.1:0", "--data", binary).failsWith("--data")
}
