package alert_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/store/model"
)

const outage = "A maioria dos destinos parou de responder"

// addShops adds shops that have no alert address and one event each, with destinations spread over some hosts.
func (w *watched) addShops(shops, hosts int, urlFor func(host string) string) {
	own, owner := w.Workspace, w.Owner
	defer func() { w.Workspace, w.Owner = own, owner }()
	for i := range shops {
		address := urlFor(fmt.Sprintf("host%d.hooks.example", i%hosts))
		w.Workspace, w.Owner = w.NewWorkspace(fmt.Sprint("Loja ", i, " ", address))
		w.Destination(address)
		w.Publish("order.created")
	}
	w.Drain()
}

func unreachable(host string) string { return "https://" + host + ".missing.example/" }

// loseTheNetwork has the watched shop and some others fail without a response.
func (w *watched) loseTheNetwork(shops, hosts int) {
	w.AddOperator("plantao@plataforma.example", model.RoleOwner)
	w.Edit(w.d, option.URL.To(unreachable("host0.hooks.example")))
	w.Deliver()
	w.addShops(shops-1, hosts, unreachable)
}

func TestAnOutageIsToldToTheOperatorAndPostponesOwnersAlerts(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.loseTheNetwork(20, 10)
		told := w.expectMail(outage)[0]
		deliverytest.Equal(t, "who is told", told.To, "plantao@plataforma.example")
		deliverytest.Equal(t, "whether it has the counts", strings.Contains(told.Body, "20 clientes e 10 servidores"), true)
		deliverytest.Equal(t, "log lines", strings.Count(w.Logged.String(), "most destinations have stopped"), 1)

		w.Advance(alertAfter)
		w.expectMail()
		w.Restart()
		w.Advance(3 * time.Hour)
		w.expectMail()
		w.Advance(time.Hour)
		w.expectMail(failing)
	})
}

func TestAnOwnerWhoseDestinationIsBackAfterAnOutageIsAlarmedOnlyByItsOwnFaults(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.loseTheNetwork(20, 10)
		w.expectMail(outage)
		w.Advance(alertAfter)
		w.expectMail()
		w.Edit(w.d, option.URL.To(w.receiver.URL))
		w.mend()
		w.RecoverForEveryone()
		w.expectMail()
		w.failForLong()
		w.expectMail(failing)
		w.Advance(5 * time.Hour)
		w.expectMail()
	})
}

func TestAnOperatorSeesAnOutageUntilMostHaveRecovered(t *testing.T) {
	eachWatched(t, func(t *testing.T, w *watched) {
		w.receiver.Handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		w.addShops(20, 10, w.receiver.URLFor)
		w.expectMail()
		for _, isGoingOn := range []bool{true, false} {
			sending, err := w.Service.Sending(t.Context(), model.Platform())
			w.Must(err)
			deliverytest.Equal(t, "whether there is an outage", sending.Outage != nil, isGoingOn)
			w.receiver.Handle(deliverytest.RespondWith(http.StatusOK))
			w.RecoverForEveryone()
		}
	})
}

func TestAnOutageDoesNotPostponeTheAlertOfAServerThatResponds(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.Deliver()
		w.addShops(20, 10, unreachable)
		w.expectMail()
		w.Advance(alertAfter)
		w.expectMail(failing)
	})
}

func TestFewShopsFewHostsOrAMinorityAreNoOutage(t *testing.T) {
	for name, c := range map[string]struct{ shops, hosts, responding int }{
		"19 shops": {19, 10, 0}, "9 hosts": {30, 9, 0}, "half": {20, 10, 20},
	} {
		t.Run(name, func(t *testing.T) {
			eachWatched(t, func(_ *testing.T, w *watched) {
				w.addShops(c.responding, 1, w.receiver.URLFor)
				w.loseTheNetwork(c.shops, c.hosts)
				w.expectMail()
				w.Advance(alertAfter)
				w.expectMail(failing)
			})
		})
	}
}

func TestHeldTimeDoesNotCountTowardsAnAlert(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		for _, setHeld := range []func(bool){w.SetSendingHeld, w.SetSuspended} {
			w.Deliver()
			setHeld(true)
			w.Advance(29 * day)
			w.expectMail()
			setHeld(false)
			w.Advance(time.Minute)
			w.expectMail()
		}
		w.Advance(alertAfter)
		w.expectMail(failing)
	})
}

func TestHeldTimeDoesNotCountTowardsTheWarningOfExpiry(t *testing.T) {
	eachWatched(t, func(_ *testing.T, w *watched) {
		w.Act(w.Service.Pause, w.d)
		w.Deliver()
		w.Advance(10 * day)
		w.SetSuspended(true)
		w.Advance(20 * day)
		w.SetSendingHeld(true)
		w.Advance(20 * day)
		w.SetSuspended(false)
		w.SetSendingHeld(false)
		w.Advance(13 * day)
		w.expectMail()
		w.Advance(day)
		w.expectMail(expiring)
	})
}
