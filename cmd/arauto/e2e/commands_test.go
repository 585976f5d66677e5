package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/store/model"
)

func TestOwnersAreManagedWhileServing(t *testing.T) {
	in := harness.Install(t)
	s := in.Serve()
	in.Run(harness.OwnerPassword+"\r\nnot the password\n", "owner", "add", "--workspace", harness.ShopName, "--email",
		harness.OwnerEmail).
		ExpectSuccess()
	if !s.CanSignIn(harness.OwnerEmail, harness.OwnerPassword) {
		t.Error("the new owner cannot sign in")
	}
	in.Run(harness.OwnerPassword, "owner", "add", "--workspace", harness.ShopName, "--email",
		strings.ToUpper(harness.OwnerEmail)).
		ExpectFailure("in the team already")
	in.AddMember(harness.ShopName, harness.DeveloperEmail, model.RoleSupport)
	in.Run("", "owner", "add", "--workspace", harness.ShopName, "--email",
		harness.DeveloperEmail).ExpectFailure("in the team already")
	in.Run("curta", "owner", "add", "--workspace", "Outra", "--email", "outra@loja.example").ExpectFailure("password")
	in.Run("", "key", "create", "--workspace", "Outra").ExpectFailure("no workspace")

	const next = "outra senha comprida"
	in.Run(next, "owner", "reset-password", "--email", "ninguem@loja.example").ExpectFailure("no account")
	in.Run(next, "owner", "reset-password", "--workspace", strings.ToLower(harness.ShopName), "--email",
		harness.OwnerEmail).ExpectSuccess()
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
