package delivery_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

// The model's own copy of the contract, so that a change to the product's shows.
var modelWaits = []time.Duration{
	time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour, 24 * time.Hour, 24 * time.Hour,
}

type modelDestination struct {
	model.Destination
	receiver        *deliverytest.Receiver
	pattern, secret string
	answer          int
	paused, deleted bool
	// mayBePaced lets attempts come late, once the receiver has begun to answer as an overloaded one does.
	mayBePaced bool
	deliveries []*modelDelivery
	// seen is how many of the receiver's requests have been checked.
	seen int
}

type modelDelivery struct {
	to              *modelDestination
	event           model.Event
	id              string
	status          model.Status // never Held, which follows from the pause
	cycle, attempts int
	due, ended      time.Time
	outline         string
	hasArrived      bool
}

func (d *modelDestination) skipWaiting(now time.Time) {
	for _, m := range d.deliveries {
		if m.status == model.Pending {
			m.status = model.Skipped
			m.ended = now
		}
	}
}

// sendDue makes the attempts that the specification asks for, and returns their events by id.
func (d *modelDestination) sendDue(now time.Time, arrived []deliverytest.Request) map[string][]byte {
	sent := map[string][]byte{}
	for _, m := range d.deliveries {
		if m.status != model.Pending || d.paused || m.due.After(now) {
			continue
		}
		isThisEvent := func(request deliverytest.Request) bool { return request.EventID() == m.event.ID }
		if d.mayBePaced && !slices.ContainsFunc(arrived, isThisEvent) {
			continue
		}
		m.attempts++
		m.outline += fmt.Sprintf(" %d.%d=%d", m.cycle, m.attempts, d.answer)
		sent[m.event.ID] = m.event.Body
		switch {
		case d.answer/100 == 2:
			m.status = model.Succeeded
			m.hasArrived = true
		case m.attempts > len(modelWaits):
			m.status = model.Failed
			m.ended = now
		default:
			m.due = now.Add(modelWaits[m.attempts-1])
		}
	}
	return sent
}

func (m *modelDelivery) shown() model.Status {
	if m.status == model.Pending && m.to.paused {
		return model.Held
	}
	return m.status
}

// modelRun does each thing to both the rig and the model.
type modelRun struct {
	*deliverytest.Rig
	random       *rand.Rand
	destinations []*modelDestination
	deliveries   []*modelDelivery
	reached      map[model.Status]bool
}

func pickFrom[T any](m *modelRun, choices ...T) T { return choices[m.random.IntN(len(choices))] }

func (m *modelRun) live() []*modelDestination {
	return slices.DeleteFunc(slices.Clone(m.destinations), func(d *modelDestination) bool { return d.deleted })
}

func (m *modelRun) add() {
	d := &modelDestination{
		pattern: pickFrom(m, "*", "order.*", "order.created"),
		answer:  http.StatusInternalServerError,
	}
	d.receiver, d.Destination = m.Receiving(deliverytest.RespondWith(d.answer), d.pattern)
	d.secret = m.Secret(d.Destination)
	m.destinations = append(m.destinations, d)
}

func (m *modelRun) publish() {
	e := m.Publish(pickFrom(m, "order.created", "order.deleted", "price.created"))
	for _, d := range m.live() {
		if strings.HasPrefix(e.Type, strings.TrimSuffix(d.pattern, "*")) {
			made := &modelDelivery{
				to:     d,
				event:  e,
				id:     m.History(e, d.Destination).ID(),
				status: model.Pending,
				cycle:  1,
				due:    m.Clock.Now(),
			}
			d.deliveries = append(d.deliveries, made)
			m.deliveries = append(m.deliveries, made)
		}
	}
}

func (m *modelRun) resend(d *modelDelivery) {
	seenCycle := pickFrom(m, 0, 1, d.cycle)
	_, started, err := m.Service.Resend(m.T.Context(), m.Owner, d.id, model.ResendPreconditions{Cycle: seenCycle})
	if d.to.deleted {
		deliverytest.ErrorIs(m.T, "a resend to a deleted destination", err, model.ErrDestinationDeleted)
		return
	}
	m.Must(err)
	deliverytest.Equal(m.T, "a cycle began", started, seenCycle == 0 || seenCycle == d.cycle)
	if started {
		d.beginCycle(m.Clock.Now())
	}
}

func (m *modelDelivery) beginCycle(now time.Time) {
	m.status = model.Pending
	m.cycle++
	m.attempts = 0
	m.due = now
}

// recover lets a recovery run to its end or, where a pause holds it, cancels it. That must change nothing at all.
func (m *modelRun) recover(d *modelDestination) string {
	if d.paused {
		recovery := startRecovery(m.Rig, d.Destination, model.Selection{Retrying: true, Missed: true})
		fillWindow(m.Rig)
		_, err := m.Service.CancelRecovery(m.T.Context(), m.Owner, d.ID, recovery.ID)
		m.Must(err)
		return "recover and cancel"
	}
	if d.mayBePaced {
		return "nothing"
	}
	startRecovery(m.Rig, d.Destination, model.Selection{})
	runRecoveries(m.Rig)
	for _, each := range d.deliveries {
		if (each.status == model.Failed || each.status == model.Skipped) && !each.ended.After(m.Clock.Now()) {
			each.beginCycle(m.Clock.Now())
		}
	}
	return "recover"
}

// act does one random thing, and says what.
func (m *modelRun) act() string {
	d := pickFrom(m, m.live()...)
	switch roll := m.random.IntN(100); {
	case roll < 18 || len(m.deliveries) == 0:
		m.publish()
		return "publish"
	case roll < 26:
		d.answer = pickFrom(m, 200, 204, 302, 404, 410, 429, 500, 503)
		d.mayBePaced = d.mayBePaced || d.answer >= http.StatusTooManyRequests
		d.receiver.Handle(deliverytest.RespondWith(d.answer))
		return fmt.Sprint("answer ", d.answer)
	case roll < 31:
		m.Act(m.Service.Pause, d.Destination)
		d.paused = true
		return "pause"
	case roll < 41:
		backlog := pickFrom(m, delivery.SendBacklog, delivery.SendBacklog, delivery.SkipBacklog)
		m.Resume(d.Destination, backlog)
		if d.paused && backlog == delivery.SkipBacklog {
			d.skipWaiting(m.Clock.Now())
		}
		d.paused = false
		return "resume and " + string(backlog)
	case roll < 53:
		m.resend(pickFrom(m, m.deliveries...))
		return "resend"
	case roll < 57:
		old := d.secret
		d.secret = m.Secret(m.Act(m.Service.RotateSecret, d.Destination))
		if d.secret == old {
			m.T.Error("rotating kept the secret")
		}
		return "rotate"
	case roll < 59:
		m.Act(m.Service.DeleteDestination, d.Destination)
		d.deleted = true
		d.skipWaiting(m.Clock.Now())
		m.add()
		return "delete and add"
	case roll < 62:
		m.Restart()
		for _, d := range m.destinations {
			// A receiver that has accepted nothing since the start, and does not ask for less, is down.
			d.mayBePaced = d.answer == http.StatusTooManyRequests
		}
		return "restart"
	case roll < 65:
		m.Finish(jobs.SkippedBacklogs(m.Store).Step) // housekeeping, which must change nothing that shows
		return "apply cut-offs"
	case roll < 71:
		return m.recover(d)
	}
	jump := pickFrom(m, -25*time.Hour, -time.Minute, -time.Millisecond, time.Millisecond, time.Minute-time.Millisecond,
		time.Minute, 5*time.Minute, 2*time.Hour, 24*time.Hour, 24*time.Hour, 72*time.Hour)
	m.Clock.Advance(jump)
	return "jump " + jump.String()
}

func (m *modelRun) checkArrivals(d *modelDestination) {
	requests := d.receiver.Requests()
	want := d.sendDue(m.Clock.Now(), requests[d.seen:])
	for _, request := range requests[d.seen:] {
		if !bytes.Equal(request.Body, want[request.EventID()]) {
			m.T.Errorf("%s arrived unasked for, twice or changed", request.EventID())
		}
		delete(want, request.EventID())
		deliverytest.ErrorIs(m.T, "the signature",
			signature.Verify(d.secret, request.Body, request.Header.Get(signature.Header), m.Clock.Now()), nil)
	}
	d.seen = len(requests)
	deliverytest.Equal(m.T, "events that did not arrive", len(want), 0)
}

func (m *modelRun) checkFigures(d *modelDestination) {
	counts := map[model.Status]int{}
	for _, each := range d.deliveries {
		if each.hasArrived {
			counts[model.Succeeded]++
		} else {
			counts[each.status]++
		}
	}
	want := model.DeliveryCounts{
		Delivered:    counts[model.Succeeded],
		OnTheWay:     counts[model.Pending],
		NotDelivered: counts[model.Failed] + counts[model.Skipped],
	}
	standings, err := m.Service.DestinationStats(m.T.Context(), m.Owner, []model.Destination{d.Destination}, 0)
	m.Must(err)
	deliverytest.Equal(m.T, "the figures of all that is kept", standings[0].Retained, want)
	deliverytest.Equal(m.T, "the figures by the hour", model.SumOf(standings[0].Hours), want)
}

func (m *modelRun) check() {
	m.Drain()
	for _, d := range m.destinations {
		m.checkArrivals(d)
		m.checkFigures(d)
	}
	rows := map[string]model.Delivery{}
	for _, row := range m.Deliveries(model.DeliveryFilter{}) {
		rows[row.ID()] = row
	}
	deliverytest.Equal(m.T, "deliveries", len(rows), len(m.deliveries))
	for _, d := range m.deliveries {
		row := rows[d.id]
		deliverytest.Equal(m.T, "status, cycle and attempts of "+d.id,
			[]any{row.Status, row.Cycle, row.AttemptCount}, []any{d.shown(), d.cycle, d.attempts})
		m.reached[d.shown()] = true
		if d.status == model.Pending {
			deliverytest.Equal(m.T, "the due time of "+d.id, row.DueAt, model.At(d.due))
		}
	}
}

func TestRandomHistoriesFollowTheSpecification(t *testing.T) {
	t.Parallel()
	// With these seeds a story reaches every status.
	for _, seed := range []uint64{0, 2, 3} {
		t.Run("seed "+strconv.FormatUint(seed, 10), func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				m := &modelRun{Rig: r, random: rand.New(rand.NewPCG(seed, 0)), reached: map[model.Status]bool{}}
				for range 3 {
					m.add()
				}
				var story []string
				for range 300 {
					story = append(story, m.act())
					m.check()
					if t.Failed() {
						t.Fatalf("after: %s", strings.Join(story, ", "))
					}
				}
				attempts := 0
				for _, d := range m.deliveries {
					attempts += len(r.Expect(d.event, d.to.Destination, string(d.shown())+d.outline).Attempts)
				}
				deliverytest.Equal(t, "statuses that the story reached", len(m.reached), len(model.Statuses))
				t.Logf("%d steps, %d deliveries, %d attempts", len(story), len(m.deliveries), attempts)
			})
		})
	}
}
