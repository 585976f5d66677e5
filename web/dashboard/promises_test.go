package dashboard_test

import (
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/account"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/delivery/engine/alert"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail"
	"github.com/arauto-webhooks/arauto/delivery/engine/mail/smtptest"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
	mailviews "github.com/arauto-webhooks/arauto/views/mail"
)

var promiseSeeds = flag.Int("promise-seeds", 2, "how many stories TestPagesAndMailPromiseOnlyWhatHappens tells")

const promiseSteps = 60

// promiseStory is a random history of one destination. It reads what the pages and the mail say, in an owner's words,
// and holds that against what the receiver really has.
type promiseStory struct {
	*deliverytest.Rig
	client  *client
	random  *rand.Rand
	erp     *deliverytest.ERP
	d       model.Destination
	mailbox *smtptest.Server
	watcher *alert.Watcher
	outbox  *mail.Outbox

	events []model.Event
	// outOfOrder are the events that the owner sent although warned.
	outOfOrder map[string]bool
	steps      []string
	// broken lists what was said and was not so, and seen what the story has come across.
	broken []string
	seen   map[string]bool
}

func newPromiseStory(r *deliverytest.Rig, t *testing.T, seed uint64, isOrdered bool) *promiseStory {
	r.Schedule = policy.Schedule{time.Minute, 70 * time.Minute}
	r.Restart()
	s := &promiseStory{
		Rig: r, client: signedIn(r), random: rand.New(rand.NewPCG(seed, 0)), erp: deliverytest.NewERP(http.StatusOK),
		mailbox: smtptest.New(t, ""), outOfOrder: map[string]bool{}, seen: map[string]bool{},
	}
	_, s.d = r.Receiving(s.erp.ServeHTTP)
	s.d = r.Edit(s.d, option.Description.To("ERP"), option.CatchUp.To(true), option.Ordered.To(isOrdered))
	r.Must(r.Accounts.SavePreferences(t.Context(), r.Owner, account.Preferences{AlertEmail: new("ti@loja.example")}))
	alerts := policy.Alerts{After: deliverytest.AlertAfter, Retention: 30 * 24 * time.Hour, Schedule: r.Schedule}
	s.watcher = &alert.Watcher{Store: r.Store, Box: r.Sending.Box, Clock: r.Clock, Policy: alerts, SendsMail: true}
	mailer, err := mail.NewMailer(s.mailbox.URL, "alerts@arauto.example")
	r.Must(err)
	site := mailviews.Site{Catalog: event.BuiltIn().Live()}
	s.outbox = r.Outbox(mailer, (&alert.Mail{Watcher: s.watcher, Compose: site.Alert}).Due)
	return s
}

func (s *promiseStory) fail(format string, args ...any) {
	s.broken = append(s.broken, fmt.Sprintf(format, args...))
}

func choose[T any](s *promiseStory, choices ...T) T { return choices[s.random.IntN(len(choices))] }

// wait lets time pass, with the jobs running.
func (s *promiseStory) wait(steps int, each time.Duration) {
	for range steps {
		s.Advance(each)
		s.Finish(s.watcher.Watch)
		finishRecoveries(s.Rig)
	}
}

func (s *promiseStory) publish() {
	id := fmt.Sprint("evt_", len(s.events))
	if s.random.IntN(6) == 0 {
		s.erp.Refuse(id, choose(s, http.StatusUnprocessableEntity, http.StatusNotFound))
	}
	// An order has three events or so, and a few are open at a time.
	e := s.PublishAbout(id, "order.updated", fmt.Sprint("ord_", len(s.events)/3+s.random.IntN(2)))
	s.events = append(s.events, e)
}

// click presses the first of some buttons that the page of one of the latest deliveries has.
func (s *promiseStory) click(buttons ...string) {
	e := choose(s, s.events[max(0, len(s.events)-8):]...)
	p := s.client.get(views.DeliveryPath(s.History(e, s.d).ID()))
	for _, control := range p.first("heading", func(e element) bool { return e.attr("class") == "page-head" }).all("button", "a") {
		switch words := control.words(); {
		case !slices.Contains(buttons, words):
		case control.Data == "a":
			s.outOfOrder[e.ID] = true
			p.click(words).submit("Enviar mesmo assim", nil)
			return
		default:
			p.submit(words, nil)
			return
		}
	}
}

func (s *promiseStory) act() string {
	switch roll := s.random.IntN(100); {
	case roll < 18 || len(s.events) == 0:
		for range 1 + s.random.IntN(3) {
			s.publish()
		}
		return "publish"
	case roll < 28:
		s.erp.Answer(choose(s, 404, 404, 401, 302))
		s.publish()
		s.publish()
		s.wait(choose(s, 3, 3, 8), 75*time.Minute)
		return "outage"
	case roll < 38:
		status := choose(s, 200, 200, 404, 302, deliverytest.Challenge)
		s.erp.Answer(status)
		return fmt.Sprint("answer ", status)
	case roll < 42:
		s.SendTest(s.d)
		return "test"
	case roll < 45:
		s.Edit(s.d, option.Headers.To(endpoint.Headers{"X-Key": strconv.Itoa(len(s.steps))}))
		return "edit"
	case roll < 48:
		s.Act(s.Service.Pause, s.d)
		return "pause"
	case roll < 58:
		backlog := choose(s, delivery.SendBacklog, delivery.SendBacklog, delivery.SkipBacklog)
		s.Resume(s.d, backlog)
		return "resume and " + string(backlog)
	case roll < 65:
		s.click("Reenviar")
		return "resend"
	case roll < 68:
		s.click("Ignorar", "Ignorar e liberar as seguintes")
		return "skip"
	case roll < 71:
		p := s.client.get(views.DestinationPath(s.d.ID) + "/recover?" + choose(s, "", "retrying=1&dropped=1"))
		if button := resendButton.FindString(p.text()); button != "" {
			p.submit(button, nil)
		}
		return "recover"
	case roll < 86:
		s.mendAndHoldToPromises()
		return "mend"
	}
	steps := choose(s, 1, 2, 3, 6)
	s.wait(steps, choose(s, time.Minute, 75*time.Minute, 75*time.Minute))
	return fmt.Sprint("silence ", steps)
}

// rows returns the words of each event's row in the list of deliveries.
func (s *promiseStory) rows() map[string]string {
	byDelivery := map[string]string{}
	for p := s.client.get(views.DeliveriesPath); ; p = p.click("Anteriores") {
		for _, row := range p.all("tr") {
			byDelivery[row.attr("id")] = row.words()
		}
		if !strings.Contains(p.source, `rel="next"`) {
			break
		}
	}
	rows := map[string]string{}
	for _, d := range s.Deliveries(model.DeliveryFilter{}) {
		if slices.ContainsFunc(s.events, func(e model.Event) bool { return e.ID == d.EventID }) {
			rows[d.EventID] = byDelivery[d.ID()]
		}
	}
	return rows
}

// The words by which a row says what will happen, and those by which the destination's page and the mail count such
// rows.
const (
	rowRetries     = "vai tentar de novo"
	rowWhenBack    = "sai quando o destino voltar"
	rowAfterTest   = "sai depois de um teste"
	rowIsResent    = "será reenviada sozinha"
	rowWaits       = "espera a anterior"
	rowIsHeld      = "sai ao retomar"
	rowIsQueued    = "na fila de envio"
	rowHasArrived  = "Entregue"
	rowWasDeclined = "por escolha sua"
)

var countedAs = map[string]*regexp.Regexp{
	rowRetries:   regexp.MustCompile(`(\d+) entregas? aguardam? nova tentativa`),
	rowWhenBack:  regexp.MustCompile(`(\d+) entregas? ser\S+ reenviadas? sozinhas? quando`),
	rowAfterTest: regexp.MustCompile(`(\d+) entregas? esperam? um teste`),
	rowWaits:     regexp.MustCompile(`(\d+) entregas? esperam? uma anterior`),
	"":           regexp.MustCompile(`(\d+) entregas? não cheg\S+ e só sa`),
}

// promiseOf returns what a row says will happen to an event that has not arrived, or "" if it needs a click.
func promiseOf(row string) string {
	for _, words := range []string{
		rowHasArrived, rowRetries, rowWhenBack, rowAfterTest, rowIsResent, rowWaits,
		rowIsHeld, rowIsQueued, rowWasDeclined,
	} {
		if strings.Contains(row, words) {
			return words
		}
	}
	return ""
}

// checkCounts holds the counts in a text against the rows.
func (s *promiseStory) checkCounts(where, text string, rows map[string]string) {
	for promise, pattern := range countedAs {
		want := 0
		for _, row := range rows {
			if promiseOf(row) == promise {
				want++
			}
		}
		got, _ := strconv.Atoi(number.FindString(pattern.FindString(text)))
		if got != want {
			s.fail("%s counts %d of %d rows that say %q: %s", where, got, want, promise, text)
		}
	}
}

// checkClaims holds all that is said of the past against the receiver.
func (s *promiseStory) checkClaims() {
	rows := s.rows()
	for id, row := range rows {
		s.seen[promiseOf(row)] = true
		if s.erp.Has(id) != (promiseOf(row) == rowHasArrived) {
			s.fail("the receiver has %s: %t, and its row says: %s", id, s.erp.Has(id), row)
		}
	}
	destination := s.client.get(views.DestinationPath(s.d.ID))
	accepted := slices.Compact(slices.Sorted(slices.Values(s.erp.Accepted())))
	if tabs := figuresAfterNames(destination.byID("outcomes")); tabs.Delivered != len(accepted) {
		s.fail("the tabs say %+v, and the receiver has %d", tabs, len(accepted))
	}
	s.checkCounts("the destination's page", destination.byID("condition").words(), rows)

	order := choose(s, s.events...).ObjectID
	isLacking := func(e model.Event) bool { return e.ObjectID == order && !s.erp.Has(e.ID) }
	hasAll := !slices.ContainsFunc(s.events, isLacking)
	if found := s.client.get(views.SearchPath + "?q=" + order); strings.Contains(found.text(), "Chegou a") != hasAll {
		s.fail("the receiver has all of %s: %t, and search says: %s", order, hasAll, found.all("main")[0].words())
	}

	s.Finish(s.outbox.SendDue)
	for _, letter := range s.mailbox.Take() {
		s.seen["mail"] = true
		s.checkCounts("the mail "+letter.Subject, letter.Body, rows)
		lacksSome := slices.ContainsFunc(s.events, func(e model.Event) bool {
			return !s.erp.Has(e.ID) && promiseOf(rows[e.ID]) != rowWasDeclined
		})
		if strings.Contains(letter.Body, "Tudo chegou") && lacksSome {
			s.fail("the receiver lacks some, and the mail says: %s", letter.Body)
		}
	}
}

// checkOrder fails if an event came after a later one of its order, unless the owner was warned.
func (s *promiseStory) checkOrder() {
	latest := map[string]int{}
	for _, id := range s.erp.Accepted() {
		i := slices.IndexFunc(s.events, func(e model.Event) bool { return e.ID == id })
		if i < 0 || s.outOfOrder[id] {
			continue
		}
		order := s.events[i].ObjectID
		if i < latest[order] {
			s.fail("%s of %s came after evt_%d", id, order, latest[order])
		}
		latest[order] = max(latest[order], i)
	}
}

// mendAndHoldToPromises lets the receiver accept everything from now on. With no click, exactly what was promised must
// arrive: within the hour if that hung on the outage, and otherwise within the schedule.
func (s *promiseStory) mendAndHoldToPromises() {
	if s.Reload(s.d).IsHeld() {
		return
	}
	rows := s.rows()
	s.erp.Answer(http.StatusOK)
	for _, e := range s.events {
		s.erp.Refuse(e.ID, 0)
	}
	expectArrived := func(when string, promises ...string) {
		for id, row := range rows {
			if slices.Contains(promises, promiseOf(row)) && !s.erp.Has(id) {
				s.fail("%s has not arrived %s, although its row said: %s", id, when, row)
			}
		}
	}
	s.wait(4, 15*time.Minute)
	expectArrived("within the hour", rowWhenBack, rowIsResent, rowIsQueued)
	s.wait(1, 15*time.Minute)
	expectArrived("at its retry", rowRetries)
	s.SendTest(s.d)
	s.wait(1, time.Second)
	expectArrived("after a test", rowAfterTest)

	isStuck := map[string]bool{}
	for _, e := range s.events {
		switch promise := promiseOf(rows[e.ID]); {
		case promise == "" && s.erp.Has(e.ID), promise == rowWasDeclined && s.erp.Has(e.ID):
			s.fail("%s has arrived, although its row said: %s", e.ID, rows[e.ID])
		case promise == "":
			isStuck[e.ObjectID] = true
		case promise == rowWaits && s.erp.Has(e.ID) == isStuck[e.ObjectID]:
			s.fail("%s waited for one that is stuck: %t, and has arrived: %[2]t", e.ID, isStuck[e.ObjectID])
		}
	}
}

func (s *promiseStory) run(steps int) {
	for len(s.steps) < steps && len(s.broken) == 0 {
		s.steps = append(s.steps, s.act())
		s.wait(1, time.Second)
		s.checkClaims()
		if s.d.Ordered {
			s.checkOrder()
		}
	}
}

func TestPagesAndMailPromiseOnlyWhatHappens(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*promiseSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				s := newPromiseStory(r, t, seed, seed%2 == 1)
				s.run(promiseSteps)
				if len(s.broken) > 0 {
					t.Fatalf("after %s:\n%s", strings.Join(s.steps, ", "), strings.Join(s.broken, "\n"))
				}
				t.Logf("%d events; seen: %v", len(s.events), s.seen)
				if seed < 2 && (!s.seen[rowWhenBack] || !s.seen[rowRetries] || !s.seen["mail"] || s.d.Ordered != s.seen[rowWaits]) {
					t.Errorf("the story came across only %v", s.seen)
				}
			})
		})
	}
}

func TestThePromisesAreBrokenWithoutProbes(t *testing.T) {
	r := newRig(t)
	s := newPromiseStory(r, t, 0, false)
	// A claim wins a probe by moving its time on, which this trigger prevents. The pages go on promising one.
	db, err := sql.Open("sqlite", "file:"+r.Database.Path()+"?_pragma=busy_timeout(5000)")
	r.Must(err)
	defer db.Close()
	_, err = db.Exec(`
		CREATE TRIGGER no_probes BEFORE UPDATE OF probe_at ON destination_health
		WHEN old.probe_at > 0 AND new.probe_at > old.probe_at BEGIN SELECT RAISE(IGNORE); END`)
	r.Must(err)
	s.run(promiseSteps)
	if broken := strings.Join(s.broken, "\n"); !strings.Contains(broken, "has not arrived within the hour") {
		t.Errorf("without probes, the story found only this: %s", broken)
	}
}
