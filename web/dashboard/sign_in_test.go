package dashboard_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

func TestOnlyTheSetupLinkClaimsTheInstallationAndOnlyOnce(t *testing.T) {
	r := newRig(t)
	link, err := r.Accounts.SetupLink(t.Context(), model.CommandLine())
	r.Must(err)
	earlier, err := r.Accounts.SetupLink(t.Context(), model.CommandLine())
	r.Must(err)
	c := newClient(r)
	anonymous := newClient(r)
	claim := url.Values{"workspace": {"Outra"}, "email": {"outra@loja.example"}, "password": {ownerPassword}}
	anonymous.get("/setup/guess").wantStatus(http.StatusForbidden)
	anonymous.post("/setup/guess", claim).wantStatus(http.StatusForbidden)

	refused := c.get(link.Path).
		submit("Criar conta", url.Values{"workspace": {"Ateliê"}, "email": {"dona"}, "password": {"curta"}})
	refused.wantStatus(http.StatusUnprocessableEntity).wantErrorAt("email", "não é válido").
		wantErrorAt("password", "pelo menos 8").wantAbsent("curta")
	// The workspace's name is not typed again: the form has kept it.
	refused.submit("Criar conta", url.Values{"email": {ownerEmail}, "password": {ownerPassword}}).
		wantPath(views.HomePath).wantText("Ateliê", ownerEmail)

	for _, path := range []string{link.Path, earlier.Path} {
		anonymous.post(path, claim).wantStatus(http.StatusForbidden).wantText("expirou ou já foi usado")
	}
	anonymous.get(views.HomePath).wantPath(views.SignInPath)
}

func TestSignInLinkSurvivesAPreviewAndWorksOnce(t *testing.T) {
	r := newRig(t)
	link := addOwner(r)
	newClient(r).get(link.Path).wantStatus(http.StatusOK)
	newClient(r).get(link.Path).submit("Abrir o painel", nil).wantPath(views.HomePath)
	newClient(r).post(link.Path, nil).wantStatus(http.StatusForbidden)
}

func TestSignInLeadsBackToThePageAskedFor(t *testing.T) {
	r := newRig(t)
	addOwner(r)
	c := newClient(r)
	wanted := views.DeliveriesPath + "?status=failed"
	c.get(wanted).wantPath(views.SignInPath)
	for _, email := range []string{ownerEmail, "ninguem@loja.example"} {
		refused := c.signIn(email, "senha errada").wantStatus(http.StatusUnprocessableEntity).
			wantText("E-mail ou senha incorretos").wantAbsent("senha errada")
		if kept := refused.byID("email").attr("value"); kept != email {
			t.Errorf("the form kept %q, want %q", kept, email)
		}
	}
	c.signIn(" Dona@Loja.Example ", ownerPassword).wantPath(wanted)
	c.get(views.SignInPath).wantPath(views.HomePath)
}

func TestSignInIsThrottled(t *testing.T) {
	r := newRig(t)
	addOwner(r)
	c := newClient(r)
	for range 8 {
		c.signIn(ownerEmail, "senha errada").wantStatus(http.StatusUnprocessableEntity)
	}
	c.signIn(ownerEmail, ownerPassword).wantStatus(http.StatusTooManyRequests).wantText("espere 15 min")
	c.with("X-Forwarded-For", "192.0.2.77").signIn(ownerEmail, ownerPassword).wantStatus(http.StatusTooManyRequests)
	r.Advance(16 * time.Minute)
	c.signIn(ownerEmail, ownerPassword).wantPath(views.HomePath)
}

func TestSignOutRevokesACopiedCookie(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	copied := c.with()
	copied.get(views.HomePath).wantPath(views.HomePath)
	c.get(views.HomePath).submit("Sair", nil).wantPath(views.SignInPath).wantText("Você saiu.")
	copied.get(views.HomePath).wantPath(views.SignInPath)
}

func TestPasswordChangeRevokesACopiedCookie(t *testing.T) {
	r := newRig(t)
	const next = "outra senha comprida"
	c := signedIn(r)
	copied := c.with()
	form := c.get(views.AccountPath)
	form.submit("Alterar senha", url.Values{"current_password": {"errada"}, "password": {next}}).
		wantErrorAt("current_password", "não é a sua senha")
	copied.get(views.HomePath).wantPath(views.HomePath)

	form.submit("Alterar senha", url.Values{"current_password": {ownerPassword}, "password": {next}}).
		wantPath(views.AccountPath).wantText("Senha alterada")
	copied.get(views.HomePath).wantPath(views.SignInPath)
	copied.signIn(ownerEmail, ownerPassword).wantStatus(http.StatusUnprocessableEntity)
	copied.signIn(ownerEmail, next).wantPath(views.HomePath)
}

func TestCookieFlags(t *testing.T) {
	r := newRig(t)
	addOwner(r)
	for base, secure := range map[string]bool{siteURL: false, "https://arauto.example": true} {
		c := newClientAt(r, base)
		c.signIn(ownerEmail, ownerPassword).wantPath(views.HomePath)
		cookie := c.cookies["arauto"]
		if cookie.Secure != secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode ||
			cookie.Path != "/" {
			t.Errorf("at %s the cookie is %s", base, cookie)
		}
	}
}

func TestUndecodableCookieMeansSignedOut(t *testing.T) {
	c := signedIn(newRig(t))
	good := c.cookies["arauto"].Value
	for _, value := range []string{"", "nonsense", good[:len(good)/2]} {
		c.cookies["arauto"] = &http.Cookie{Name: "arauto", Value: value}
		c.get(views.HomePath).wantPath(views.SignInPath).wantStatus(http.StatusOK)
	}
	c.signIn(ownerEmail, ownerPassword).wantPath(views.HomePath)
}

func TestExpiredSignInSendsHTMXToTheLoginPage(t *testing.T) {
	r := newRig(t)
	c := signedIn(r).with("HX-Request", "true")
	c.get(views.DeliveriesPath).wantStatus(http.StatusOK)
	r.Advance(account.SignInTTL + time.Second)
	to := c.get(views.DeliveriesPath).wantStatus(http.StatusUnauthorized).header.Get("HX-Redirect")
	if to != views.SignInPath {
		t.Errorf("HX-Redirect is %q", to)
	}
}

func TestCrossOriginWritesAreRefused(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://hooks.example/x")
	pause := c.get(views.DestinationPath(d.ID)).filled("Pausar", nil)
	for _, header := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"},
		{"Origin", "null"},
	} {
		c.with(header...).submitForm(pause).wantStatus(http.StatusForbidden).wantText("veio de outro site")
		c.with(header...).signIn(ownerEmail, ownerPassword).wantStatus(http.StatusForbidden)
		c.with(header...).get(views.HomePath).wantStatus(http.StatusOK)
	}
	if r.Reload(d).IsPaused() {
		t.Fatal("a refused request paused the destination")
	}
	c.with("Sec-Fetch-Site", "same-origin", "Origin", siteURL).submitForm(pause).wantText("Destino pausado")
}
