package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestOwnersAreManagedWhileServing(t *testing.T) {
	in := harness.Install(t)
	s := in.Serve()
	in.Run(harness.OwnerPassword+"\r\nnot the password\n", "owner", "add", "--workspace", harness.ShopName, "--email", harness.OwnerEmail).
		ExpectSuccess()
	if !s.CanSignIn(harness.OwnerEmail, harness.OwnerPassword) {
		t.Error("the new owner cannot sign in")
	}
	in.Run(harness.OwnerPassword, "owner", "add", "--workspace", harness.ShopName, "--email", strings.ToUpper(harness.OwnerEmail)).
		ExpectFailure("in the team already")
	in.AddMember(harness.ShopName, harness.DeveloperEmail, model.RoleSupport)
	in.Run("", "owner", "add", "--workspace", harness.ShopName, "--email", harness.DeveloperEmail).ExpectFailure("in the team already")
	in.Run("curta", "owner", "add", "--workspace", "Outra", "--email", "outra@loja.example").ExpectFailure("password")
	in.Run("", "key", "create", "--workspace", "Outra").ExpectFailure("no workspace")

	const next = "outra senha comprida"
	in.Run(next, "owner", "reset-password", "--email", "ninguem@loja.example").ExpectFailure("no account")
	in.Run(next, "owner", "reset-password", "--workspace", strings.ToLower(harness.ShopName), "--email", harness.OwnerEmail).ExpectSuccess()
	if s.CanSignIn(harness.OwnerEmail, harness.OwnerPassword) || !s.CanSignIn(harness.OwnerEmail, next) {
		t.Error("the new password has not taken the place of the old")
	}
}

func TestKeyCreatePrintsOnlyAKeyOfTheGivenScope(t *testing.T) {
	in := harness.Install(t)
	s := in.Serve()
	in.AddOwner()
	for scope, want := range map[string]struct{ publish, manage int }{
		"full":    {http.StatusCreated, http.StatusOK},
		"publish": {http.StatusCreated, http.StatusForbidden},
		"read":    {http.StatusForbidden, http.StatusForbidden},
	} {
		api := s.APIClient(in.CreateKey("--scope", scope))
		if !regexp.MustCompile(`^sk_live_\S+$`).MatchString(api.Key) {
			t.Fatalf("stdout is %q", api.Key)
		}
		api.Get("/v1/events")
		api.Call(want.publish, http.MethodPost, "/v1/events", harness.OrderEvent)
		api.Call(want.manage, http.MethodGet, "/v1/destinations", "")
	}
	in.Run("", "key", "create", "--workspace", harness.ShopName, "--scope", "root").ExpectFailure("--scope")
}

func TestListenVerifiesAndPrintsWhatArrives(t *testing.T) {
	const signingSecret, body = "whsec_right", `{"id":"evt_1","price":19.90}`
	in := harness.Install(t)
	listener := in.Start("", "listen", "--addr", "127.0.0.1:0", "--secret", signingSecret, "--status", "202")
	address := listener.AwaitStdout(`(http://\S+)\n`)
	for _, c := range []struct {
		secret, body, printed string
		status                int
	}{
		{signingSecret, body, `signature verified(?s:.*)\n +"price": 19\.90`, http.StatusAccepted},
		{"whsec_wrong", body, "INVALID", http.StatusUnauthorized},
		{signingSecret, "\x1b[2Jnot JSON", "\uFFFD\\[2Jnot JSON", http.StatusAccepted},
	} {
		header := http.Header{signature.Header: {signature.Sign(c.secret, []byte(c.body), time.Now())}}
		if status, _ := harness.RoundTrip(t, http.MethodPost, address, c.body, header); status != c.status {
			t.Errorf("%+v was answered %d", c, status)
		}
		listener.AwaitStdout(c.printed)
	}
	listener.Stop()
	in.Start("", "listen", "--addr", "127.0.0.1:0", "--status", "99").ExpectFailure("--status")
}

func TestVersionAndHelp(t *testing.T) {
	in := harness.Install(t)
	out := in.Start("", "version").ExpectSuccess()
	if !regexp.MustCompile(`^arauto \S+, (commit [0-9a-f]+, )?go.+\n$`).MatchString(out) {
		t.Errorf("version printed %q", out)
	}
	if out := in.Start("").ExpectSuccess(); !strings.Contains(out, "serve") || !strings.Contains(out, "demo") {
		t.Errorf("with no arguments it printed %q", out)
	}
}

// pasteInShell runs a curl line that the product has shown, and returns what it prints.
func pasteInShell(t *testing.T, line string) string {
	t.Helper()
	harness.RequireProgram(t, "apt-get install curl", "curl")
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Env = append(os.Environ(), "no_proxy=*")
	out, err := shell.Output()
	harness.Must(t, err)
	return string(out)
}

func TestDemoGivesATourAndCleansUp(t *testing.T) {
	in := harness.Install(t)
	temporary := t.TempDir()
	in.Env = append(in.Env, "TMPDIR="+temporary)
	demo := in.Start("", "demo", "--addr", "127.0.0.1:0").AwaitListening()
	api := demo.APIClient(demo.AwaitStdout(`Bearer (sk_live_[^']+)'`))
	for _, status := range []string{"succeeded", "failed", "pending"} {
		if len(api.Get("/v1/deliveries?status="+status).List("data")) == 0 {
			t.Errorf("the demo has no %s delivery to show", status)
		}
	}
	caughtUp := map[string]bool{}
	for _, d := range api.Get("/v1/destinations").List("data") {
		caughtUp[d.Text("description")] = len(api.Get("/v1/destinations/"+d.Text("id")+"/recoveries").List("data")) > 0
	}
	deliverytest.Equal(t, "destinations that have caught up", caughtUp,
		map[string]bool{"Área de membros": false, "E-mail marketing": true, "ERP da loja": false})
	console := demo.FormClient().Post(demo.AwaitStdout(`(?s)console.*(/enter/\S+)\n`), nil)
	for _, want := range []string{"Loja Exemplo", "Ateliê da Aquarela", "401"} {
		if !strings.Contains(console.HTML, want) {
			t.Errorf("the demo's console, at %s, does not show %s", console.Path, want)
		}
	}
	status, _ := harness.RoundTrip(t, http.MethodPost, demo.AwaitStdout(`(http://\S+/enter/\S+)\n`), "", http.Header{})
	if status != http.StatusSeeOther {
		t.Errorf("the sign-in link answered %d", status)
	}
	if !demo.CanSignIn(harness.OwnerEmail, demo.AwaitStdout(`the password (\S+)\)`)) {
		t.Error("the printed password does not work")
	}
	if !demo.CanSignIn(demo.AwaitStdout(`as (\S+) \(developer\)`), demo.AwaitStdout(`the password (\S+)\)`)) {
		t.Error("the developer cannot sign in")
	}
	deliverytest.Equal(t, "people who joined", len(api.Get("/v1/audit?action=member.joined").List("data")), 2)

	line := demo.AwaitStdout(`(curl .*)\n`)
	eventID := regexp.MustCompile(`evt_[0-9a-f]+`)
	first := eventID.FindString(pasteInShell(t, line))
	second := eventID.FindString(pasteInShell(t, line))
	if first == "" || second == "" || first == second {
		t.Fatalf("the curl line made the events %q and %q", first, second)
	}
	api.AwaitDelivery(second, "succeeded")

	demo.Signal(os.Interrupt)
	demo.ExpectSuccess()
	if left, err := os.ReadDir(temporary); err != nil || len(left) != 0 {
		t.Errorf("the demo left %v (%v)", left, err)
	}
}
