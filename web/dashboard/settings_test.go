package dashboard_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	wording "github.com/arauto-webhooks/arauto/views/mail"
)

func TestPreparedSecretSignsOnlyOnceActivated(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	wantSignedWith := func(secret string) {
		t.Helper()
		r.Deliver()
		requests := receiver.Requests()
		last := requests[len(requests)-1]
		r.Must(signature.Verify(secret, last.Body, last.Header.Get(signature.Header), r.Clock.Now()))
	}
	start := c.get(views.DestinationPath(d.ID)).click("Segredo")
	discarded := start.submit("Preparar o próximo segredo", nil)
	discarded.submit("Descartar", nil).wantAbsent(discarded.byID("next-secret").text())
	discarded.click("Ativar o novo segredo").wantStatus(http.StatusConflict).wantText("já foi ativado ou descartado")

	old := start.byID("current-secret").text()
	start = c.get(start.path)
	next := start.submit("Preparar o próximo segredo", nil).byID("next-secret").text()
	prepared := start.submit("Preparar o próximo segredo", nil).
		wantText(old, next) // a second click must not replace it
	wantSignedWith(old)
	prepared.click("Ativar o novo segredo").submit("Ativar o novo segredo", nil).
		wantText("O novo segredo está valendo.", next).wantAbsent(old)
	wantSignedWith(next)
}

func TestHeadersAreMaskedAndSurviveAnEdit(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	const token = "sigiloso-123"
	receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
	edit := func() *page { return c.get(views.DestinationPath(d.ID) + "/edit") }
	deliverytest.Equal(t, "unfolded at first", edit().byID("advanced").has("open"), false)
	edit().submit("Salvar", url.Values{"headers": {"X-Api-Key: " + token + "\r\n\r\n"}, "standard_webhooks": {"1"}}).
		wantText("Alterações salvas")
	edit().wantText("X-Api-Key: "+endpoint.Mask).submit("Salvar", url.Values{"description": {"ERP"}}).
		wantText("Alterações salvas")
	refused := edit().submit("Salvar", url.Values{"headers": {"Hubfy-Signature: x"}}).
		wantErrorAt("headers", "definido pelo Arauto")
	deliverytest.Equal(t, "unfolded with an error", refused.byID("advanced").has("open"), true)

	r.Deliver()
	sent := receiver.Await(1)[0].Header
	deliverytest.Equal(t, "the headers",
		[]string{sent.Get("X-Api-Key"), sent.Get("Webhook-Id")}, []string{token, sent.Get(signature.EventIDHeader)})
	for _, p := range crawl(c) {
		p.wantAbsent(token)
	}
	edit().submit("Salvar", url.Values{"headers": {""}})
	r.Deliver()
	deliverytest.Equal(t, "the removed header", receiver.Await(2)[1].Header.Get("X-Api-Key"), "")
}

func TestRateIsReadAsBraziliansWriteItAndNeverGuessed(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	d := r.Destination("https://hooks.example/")
	edit := func() *page { return c.get(views.DestinationPath(d.ID) + "/edit") }
	for typed, want := range map[string]float64{
		"0,5":    0.5,
		"0.5":    0.5,
		" 1000 ": 1000,
		"10.000": 10000,
		"0,125":  0.125,
		"1,1250": 1.125,
		"":       0,
	} {
		edit().submit("Salvar", url.Values{"rate_limit": {typed}}).wantText("Alterações salvas")
		// The form must take back what it shows.
		edit().submit("Salvar", nil).wantText("Alterações salvas")
		deliverytest.Equal(t, "the rate from "+typed, r.Reload(d).RateLimit, want)
	}
	before := r.Reload(d).RateLimit
	for typed, message := range map[string]string{
		"1,000": "dois jeitos",
		"0":     "número de",
		"-1":    "número de",
		"NaN":   "número de",
		"10001": "número de",
		"dez":   "número de",
	} {
		refused := edit().submit("Salvar", url.Values{"rate_limit": {typed}}).wantErrorAt("rate_limit", message)
		deliverytest.Equal(t, "what was typed", refused.byID("rate_limit").attr("value"), typed)
	}
	deliverytest.Equal(t, "the rate after refusals", r.Reload(d).RateLimit, before)
}

func TestForgottenPasswordIsResetByMailOnce(t *testing.T) {
	r := newRig(t)
	elsewhere := signedIn(r)
	inbox := smtptest.New(t, "")
	newClient(r).get(views.SignInPath).click("Esqueci a senha").wantText("arauto owner reset-password").
		wantAbsent("Enviar link")

	mailer, err := mail.NewMailer(inbox.URL, "arauto@loja.example")
	r.Must(err)
	compose := func(owner model.Person, link account.Link) model.Email {
		return wording.Site{PublicURL: siteURL}.PasswordReset(owner, link.Path)
	}
	source := account.Mail{
		Accounts: r.Accounts, Log: r.Log,
		ComposeLink: compose, ComposeNotice: wording.Site{PublicURL: siteURL}.AccountNotice,
	}
	c := newMailingClient(r, siteURL, true)
	ask := func(email string) {
		c.get(views.ForgotPath).submit("Enviar link", url.Values{"email": {email}}).
			wantText("Se este e-mail tiver uma conta")
		r.Finish(r.Outbox(mailer, source.DueAboutAccounts).SendDue)
	}
	mailedLink := func() string {
		message := inbox.Next()
		deliverytest.Equal(t, "the recipient", message.To, ownerEmail)
		return regexp.MustCompile(`/reset-password/\S+`).FindString(message.Body)
	}
	// Mail goes in order, so one to the stranger would be the first to arrive.
	ask("ninguem@loja.example")
	ask(" DONA@loja.example")
	stale := mailedLink()
	r.Advance(time.Hour)
	c.get(stale).wantStatus(http.StatusForbidden)

	ask(ownerEmail)
	link := mailedLink()
	typed := url.Values{"password": {"outra senha comprida"}}
	c.get(link).submit("Salvar", url.Values{"password": {"curta"}}).wantErrorAt("password", "8").
		submit("Salvar", typed).
		wantPath(views.HomePath).wantText("Senha alterada")
	newClient(r).post(link, typed).wantStatus(http.StatusForbidden)
	elsewhere.get(views.HomePath).wantPath(views.SignInPath)
	newClient(r).signIn(ownerEmail, ownerPassword).wantStatus(http.StatusUnprocessableEntity)
	newClient(r).signIn(ownerEmail, typed.Get("password")).wantPath(views.HomePath)
}

func TestANewKeyReadsUnlessAskedAndItsSampleSendsNothing(t *testing.T) {
	r := newRig(t)
	keys := signedIn(r).get(views.KeysPath).wantText("Completa")
	deliverytest.Equal(t, "the scope on offer", keys.form("Criar chave").values().Get("scope"), "read")
	sample := keys.submit("Criar chave", url.Values{"scope": {"full"}}).byID("curl").text()
	if !strings.Contains(sample, "/v1/events") || strings.Contains(sample, " -d") || strings.Contains(sample, "POST") {
		t.Errorf("the sample is %s", sample)
	}

	developer := newClient(r)
	developer.post(r.SignInLink(r.AddMember("dev@loja.example", model.RoleDeveloper)).Path, nil)
	developer.get(views.KeysPath).wantText("Gestão").wantAbsent(`value="full"`)
}
