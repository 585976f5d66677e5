package deliverytest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"testing"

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
// outcome, such as "succeeded 1.1=500 1.2=timeout_tls 2.1=200". An extra attempt has its kind for a number.
func Outline(h model.History) string {
	outline := string(h.Status)
	for _, a := range h.Attempts {
		outline += fmt.Sprintf(" %d.%s=%s", a.Cycle, cmp.Or(string(a.Kind), strconv.Itoa(a.Number)),
			cmp.Or(string(a.Failure), strconv.Itoa(a.StatusCode)))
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

// Verify checks a request's signature by the destination's current secret and the rig's clock.
func (r *Rig) Verify(request Request, d model.Destination) error {
	return signature.Verify(r.Secret(d), request.Body, request.Header.Get(signature.Header), r.Clock.Now())
}
