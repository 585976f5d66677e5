package deliverytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/option"
	"github.com/arauto-webhooks/arauto/delivery/signature"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Equal fails the test, and lets it go on, unless got is deeply equal to want.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

// ErrorIs fails the test, and lets it go on, unless err is want, which may be nil.
func ErrorIs(t testing.TB, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: error = %v, want %v", what, err, want)
	}
}

// Outline sums a history up as its status and each attempt's cycle, number and
// outcome, such as "succeeded 1.1=500 1.2=timeout_tls 2.1=200".
func Outline(h model.History) string {
	outline := string(h.Status)
	for _, a := range h.Attempts {
		outline += fmt.Sprintf(" %d.%d=%s", a.Cycle, a.Number, cmp.Or(string(a.Failure), strconv.Itoa(a.StatusCode)))
	}
	return outline
}

// Expect checks the Outline of an event's delivery to a destination, and returns its history.
func (r *Rig) Expect(e model.Event, d model.Destination, outline string) model.History {
	r.T.Helper()
	history := r.History(e, d)
	if got := Outline(history); got != outline {
		r.T.Fatalf("the delivery to %s is %q, want %q", d.URL, got, outline)
	}
	return history
}

// Count returns how many of a destination's deliveries have a status.
func (r *Rig) Count(d model.Destination, status model.Status) int {
	r.T.Helper()
	return len(r.Deliveries(model.DeliveryFilter{DestinationID: d.ID, Status: status}))
}

// Receiving starts a receiver, and adds a destination at it for the given types, or for all.
func (r *Rig) Receiving(handler http.HandlerFunc, types ...string) (*Receiver, model.Destination) {
	r.T.Helper()
	receiver := NewReceiver(r.T, handler)
	return receiver, r.Destination(receiver.URL, types...)
}

// Edit changes a destination.
func (r *Rig) Edit(d model.Destination, edits ...option.Edit) model.Destination {
	r.T.Helper()
	d, err := r.Service.EditDestination(context.Background(), r.By, d.ID, edits...)
	r.Must(err)
	return d
}

// Resume ends a destination's pause.
func (r *Rig) Resume(d model.Destination, backlog delivery.Backlog) {
	r.T.Helper()
	_, err := r.Service.Resume(context.Background(), r.By, d.ID, backlog)
	r.Must(err)
}

// Resend resends an event to a destination, and reports whether a cycle began.
func (r *Rig) Resend(e model.Event, d model.Destination, seenCycle int) bool {
	r.T.Helper()
	_, started, err := r.Service.Resend(context.Background(), r.By, r.History(e, d).ID(), seenCycle)
	r.Must(err)
	return started
}

// Deliver publishes a small event, and waits until its first attempts are recorded.
func (r *Rig) Deliver() model.Event {
	r.T.Helper()
	e := r.Publish("order.created")
	r.Drain()
	return e
}

// Verify checks a request's signature by the destination's current secret and the rig's clock.
func (r *Rig) Verify(request Request, d model.Destination) error {
	return signature.Verify(r.Secret(d), request.Body, request.Header.Get(signature.Header), r.Clock.Now())
}
