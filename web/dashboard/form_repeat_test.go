package dashboard_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/submission"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// resetLink returns the path of a link with which the owner chooses a new password.
func resetLink(r *deliverytest.Rig) string {
	owner, err := r.Store.People.PersonByEmail(r.T.Context(), ownerEmail)
	r.Must(err)
	token := ident.Token()
	expiresAt := model.At(r.Clock.Now().Add(time.Hour))
	grant := model.Grant{PersonSeq: owner.Seq, ExpiresAt: expiresAt}
	r.Must(r.Store.People.AddLink(r.T.Context(), ident.Hash(token), model.Link{Purpose: model.ResetLink, Grant: grant}))
	return account.LinkPaths[model.ResetLink] + token
}

func keyCount(r *deliverytest.Rig) int {
	keys, err := r.Accounts.Keys(r.T.Context(), r.Owner)
	r.Must(err)
	return len(keys)
}

func newKeyForm(c *client) filledForm {
	return c.get(views.KeysPath).filled("Criar chave", url.Values{"name": {"ERP"}})
}

func TestRequestsAtTheSameMomentOnSeveralNodesActOnceAndGetOneResponse(t *testing.T) {
	deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
		c := signedIn(r)
		form := newKeyForm(c)
		responses := make([]*page, 8)
		var clicks sync.WaitGroup
		for i := range responses {
			node := newClient(r)
			node.cookies = c.with().cookies
			clicks.Go(func() { responses[i] = node.sendForm(form) })
		}
		clicks.Wait()
		for _, response := range responses {
			response.wantStatus(http.StatusOK).wantText(responses[0].byID("key").text())
		}
		deliverytest.Equal(t, "keys", keyCount(r), 1)
	})
}

// leavingClock is asked for the time in the middle of a request, and has the browser leave at that moment.
type leavingClock struct {
	*deliverytest.Rig
	leaveIf func()
}

func (c leavingClock) Now() time.Time {
	c.leaveIf()
	return c.Clock.Now()
}

func (c leavingClock) Alarm(at time.Time, ring func()) func() { return c.Clock.Alarm(at, ring) }

func TestASignInThatTheBrowserAbandonsIsFinishedForItsSecondClick(t *testing.T) {
	r := newRig(t)
	link := addOwner(r)
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	isFirstClick := false
	r.Accounts = account.New(r.Store, leavingClock{r, func() {
		if isFirstClick {
			leave()
		}
	}}, r.Sending.Box)
	c := newClient(r)
	form := c.get(link.Path).filled("Abrir o painel", nil)

	isFirstClick = true
	first := httptest.NewRequestWithContext(ctx, http.MethodPost, form.action, strings.NewReader(form.values.Encode()))
	first.AddCookie(c.cookies["arauto"])
	c.router.ServeHTTP(httptest.NewRecorder(), first)
	deliverytest.ErrorIs(t, "the first click", ctx.Err(), context.Canceled)
	newClient(r).get(link.Path).wantStatus(http.StatusForbidden)

	c.submitForm(form).wantPath(views.HomePath).wantText(ownerEmail)
}

func TestAUsedLinkWorksForNoOtherBrowserNorAfterSigningOut(t *testing.T) {
	r := newRig(t)
	link := addOwner(r)
	c := newClient(r)
	other := newClient(r)
	othersForm := other.get(link.Path).filled("Abrir o painel", nil)
	form := c.get(link.Path).filled("Abrir o painel", nil)
	beforeEntering := c.with()
	home := c.submitForm(form).wantPath(views.HomePath)

	for _, anonymous := range []*client{other, newClient(r)} {
		anonymous.submitForm(form).wantStatus(http.StatusForbidden)
		anonymous.submitForm(othersForm).wantStatus(http.StatusForbidden)
		anonymous.get(views.HomePath).wantPath(views.SignInPath)
	}
	home.submit("Sair", nil)
	for _, same := range []*client{c, beforeEntering} {
		same.submitForm(form).wantPath(views.SignInPath).wantText("já tinha sido feito")
		same.get(views.HomePath).wantPath(views.SignInPath)
	}
}

func TestANewKeyIsShownAgainOnlyToItsSignInAndOnlyForMinutes(t *testing.T) {
	r := newRig(t)
	db := openRigFile(r)
	c := signedIn(r)
	form := newKeyForm(c)
	key := c.submitForm(form).byID("key").text()
	c.submitForm(form).wantText(key)
	kept := `SELECT CAST(kept AS TEXT) FROM submissions WHERE kept IS NOT NULL`
	if rows := rowsOf(r, db, kept); len(rows) != 1 || strings.Contains(rows[0], key) {
		t.Errorf("%d answers are kept, want one that is encrypted", len(rows))
	}
	elsewhere := newClient(r)
	elsewhere.signIn(ownerEmail, ownerPassword)
	elsewhere.submitForm(form).wantAbsent(key)
	signedInAgain := c.with()
	signedInAgain.signIn(ownerEmail, ownerPassword)
	signedInAgain.submitForm(form).wantText("já tinha sido feito").wantAbsent(key)

	c = signedInAgain
	form = newKeyForm(c)
	key = c.submitForm(form).byID("key").text()
	r.Advance(submission.ResponseTTL)
	c.submitForm(form).wantText("já tinha sido feito").wantAbsent(key)
	r.Finish(jobs.FormResponses(r.Store, r.Clock).Step)
	deliverytest.Equal(t, "answers kept", len(rowsOf(r, db, kept)), 0)
	r.Advance(6 * 24 * time.Hour)
	c.submitForm(form).wantText("já tinha sido feito")

	// By the time that its record is pruned, the form is too old to be sent.
	r.Advance(24 * time.Hour)
	r.Finish(jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: time.Hour}).Step)
	deliverytest.Equal(t, "records", len(rowsOf(r, db, `SELECT 1 FROM submissions`)), 0)
	c.submitForm(form).wantPath(views.KeysPath).wantFields("name", "ERP")
	deliverytest.Equal(t, "keys", keyCount(r), 2)
}

func TestOtherValuesAreANewActionAndARefusalCanBeSentAgain(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	keys := c.get(views.KeysPath)
	keys.submit("Criar chave", url.Values{"name": {"ERP"}})
	keys.submit("Criar chave", url.Values{"name": {"Planilha"}})
	deliverytest.Equal(t, "keys", keyCount(r), 2)

	writeObject(r, model.FromAPI, "product", "pro_1", `{}`)
	form := c.get(views.ObjectsPath+"/new?kind=product").filled("Criar objeto", typedObject(`{"id":"pro_1"}`))
	c.submitForm(form).wantStatus(http.StatusConflict)
	c.get(views.ObjectPath("product", "pro_1")+"/delete").submit("Excluir", nil)
	c.submitForm(form).wantPath(views.ObjectPath("product", "pro_1")).wantAbsent("Excluído")
}

func TestAFormWithADamagedOrMissingTokenActsOnNothing(t *testing.T) {
	r := newRig(t)
	c := signedIn(r)
	form := newKeyForm(c)
	form.values.Set(views.FormTokenField, form.values.Get(views.FormTokenField)[4:])
	c.submitForm(form).wantStatus(http.StatusConflict).wantText("danificado")
	deliverytest.Equal(t, "keys", keyCount(r), 0)
	form.values.Del(views.FormTokenField)
	c.submitForm(form).wantStatus(http.StatusConflict).wantText("danificado")
	deliverytest.Equal(t, "keys", keyCount(r), 0)
}

func TestAnonymousPostsLeaveNoRecordBeyondWhatIsThrottled(t *testing.T) {
	r := newRig(t)
	db := openRigFile(r)
	records := func() int { return len(rowsOf(r, db, `SELECT 1 FROM submissions`)) }
	c := newClient(r)
	login := c.get(views.SignInPath).filled("Entrar", url.Values{"email": {"a@b.example"}, "password": {"errada"}})
	for _, route := range c.router.Routes() {
		if route.Method == http.MethodPost && !strings.HasPrefix(route.Path, "/v1/") {
			login.action = route.Path
			c.sendForm(login)
		}
	}
	deliverytest.Equal(t, "records after a form was sent to every address", records(), 0)

	mailing := newMailingClient(r, siteURL, true)
	for range 30 {
		mailing.get(views.ForgotPath).submit("Enviar link", url.Values{"email": {"a@b.example"}})
	}
	deliverytest.Equal(t, "records after asking for links", records(), 20)
	r.Advance(submission.ResponseTTL)
	r.Finish(jobs.Pruning(r.Store, r.Clock, jobs.Retention{Period: time.Hour}).Step)
	deliverytest.Equal(t, "records minutes later", records(), 0)
}
