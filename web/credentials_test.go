package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	wording "github.com/arauto-webhooks/arauto/views/mail"
)

// The marks stand in a destination's address, which its editors may see, and in what nobody reads back.
const (
	addressMark   = "SEGREDO"
	encryptedMark = "SIGILOSO"
)

// addEchoingDestination adds a destination with a mark wherever a credential can be. Its receiver echoes them.
func addEchoingDestination(r *deliverytest.Rig) model.Destination {
	receiver := deliverytest.NewReceiver(r.T, func(w http.ResponseWriter, request *http.Request) {
		if strings.HasPrefix(request.URL.Path, "/token") {
			fmt.Fprintf(w, `{"access_token":"token-%s"}`, encryptedMark)
			return
		}
		w.Header().Set("Location", "https://"+request.Host+request.RequestURI)
		w.WriteHeader(http.StatusMovedPermanently)
		fmt.Fprint(w, "Cannot POST ", request.RequestURI, request.Header["X-Api-Key"], request.Header["Authorization"])
	})
	d := r.Destination(receiver.URL + "/first/" + addressMark)
	return r.Edit(d,
		option.URL.To(receiver.URL+"/bot123:"+addressMark+"/sendMessage?token="+addressMark),
		option.Headers.To(endpoint.Headers{"X-Api-Key": "key-" + encryptedMark}),
		option.OAuth2.To(&endpoint.OAuth2{
			TokenURL: receiver.URL + "/token/" + addressMark, ClientID: "loja", ClientSecret: "client-" + encryptedMark,
			Params: map[string]string{"assertion": addressMark},
		}))
}

func TestACredentialIsSeenOnlyByWhoMayChangeIt(t *testing.T) {
	editors := []string{"owner", "developer", "portal", "platform", "manage", "full"}
	r := newRig(t)
	expectHidden := func(where, text string, marks ...string) {
		t.Helper()
		for _, mark := range marks {
			if i := strings.Index(text, mark); i >= 0 {
				t.Errorf("%s has %q", where, text[max(0, i-80):i+len(mark)])
			}
		}
	}
	router := newRouter(r)
	scene := newNeighbour(r)
	actors := everyActor(r, router)
	scene.destination = addEchoingDestination(r)
	scene.event = r.Deliver()
	scene.delivery = r.History(scene.event, scene.destination).ID()
	r.Destination("https://hooks.slack.com/triggers/T1/2/"+encryptedMark, "asset.deleted")
	r.Destination("https://ana:"+encryptedMark+"@missing.example/", "asset.deleted")
	r.Advance(deliverytest.AlertAfter)

	inbox := smtptest.New(t, "")
	mailer, err := mail.NewMailer(inbox.URL, "arauto@loja.example")
	r.Must(err)
	watcher := &alert.Watcher{Store: r.Store, Box: r.Sending.Box, Clock: r.Clock, SendsMail: true}
	alerts := &alert.Mail{Watcher: watcher, Compose: wording.Site{Catalog: event.BuiltIn().Live()}.Alert}
	outbox := r.Outbox(mailer, alerts.Due)
	r.Finish(watcher.Watch)
	r.Finish(outbox.SendDue)
	letters := fmt.Sprint(inbox.Take())
	deliverytest.Equal(t, "an alert quotes the redirect", strings.Contains(letters, "(301)"), true)
	expectHidden("the mail", letters, addressMark, encryptedMark)

	editorSawIt := false
	for actor, header := range actors {
		signedIn := header()
		for _, route := range router.Routes() {
			if route.Method != http.MethodGet {
				continue
			}
			queries := scene.queries(route.Path)
			if route.Path == views.SearchPath {
				queries = append(queries, "?q=127.0.0.1")
			}
			for _, query := range queries {
				where := route.Path + query + " for " + actor
				response := scene.call(router, route, query, signedIn).Body.String()
				expectHidden(where, response, encryptedMark)
				if !slices.Contains(editors, actor) || route.Path == views.ExportPath {
					expectHidden(where, response, addressMark)
				}
				expectHidden("the title and report of "+where, fmt.Sprint(passedOn.FindAllString(response, -1)), addressMark)
				editorSawIt = editorSawIt || strings.Contains(response, addressMark)
			}
		}
	}
	deliverytest.Equal(t, "an editor saw the address", editorSawIt, true)

	for role, want := range map[model.Role]int{model.RoleDeveloper: 1, model.RoleSupport: 0} {
		seeker := r.AddMember("busca."+string(role)+"@loja.example", role).Actor()
		found, err := r.Service.DestinationsLike(t.Context(), seeker, "bot123:SEG")
		r.Must(err)
		deliverytest.Equal(t, "what a guess at the token finds for "+string(role), len(found), want)
	}

	feed, err := deliverytest.ReadFeed(t.Context(), r.Store, model.PlatformSeq, model.FeedRequest{Limit: 100})
	r.Must(err)
	announced := string(bytes.Join(feed.Bodies, nil))
	deliverytest.Equal(t, "the failure was announced", strings.Contains(announced, "destination.failing"), true)
	expectHidden("the platform's events", announced, addressMark, encryptedMark)
	expectHidden("the log", r.Logged.String(), addressMark, encryptedMark)
	expectHidden("the database", r.Database.Texts(t), encryptedMark)
}

// passedOn matches the parts of a page that leave it: its title, and the report for the developer.
var passedOn = regexp.MustCompile(`(?s)<title>.*?</title>|<pre id="report".*?</pre>`)
