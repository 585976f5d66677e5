package dispatch_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/endpoint"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/engine/jobs"
	"github.com/arauto-webhooks/arauto/store/model"
)

// gate makes a server wait once, and lets a test know that it does.
type gate struct {
	reached, opened chan struct{}
	once            sync.Once
}

func newGate() *gate { return &gate{reached: make(chan struct{}), opened: make(chan struct{})} }

func (g *gate) pass() {
	g.once.Do(func() { close(g.reached) })
	<-g.opened
}

// waits each add a destination whose attempts wait at the gate before their request leaves.
var waits = map[string]func(*deliverytest.Rig, *gate) (*deliverytest.Receiver, model.Destination){
	"a token": func(r *deliverytest.Rig, g *gate) (*deliverytest.Receiver, model.Destination) {
		tokens := deliverytest.NewReceiver(r.T, func(w http.ResponseWriter, _ *http.Request) {
			g.pass()
			fmt.Fprint(w, `{"access_token":"the-token"}`)
		})
		receiver, d := r.Receiving(deliverytest.RespondWith(http.StatusOK))
		return receiver, r.Edit(d, option.OAuth2.To(&endpoint.OAuth2{TokenURL: tokens.URL, ClientID: "a", ClientSecret: "b"}))
	},
	"a handshake": func(r *deliverytest.Rig, g *gate) (*deliverytest.Receiver, model.Destination) {
		receiver := deliverytest.NewReceiverWithTLS(r.T, deliverytest.RespondWith(http.StatusOK), &tls.Config{
			GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
				g.pass()
				return nil, nil
			},
		})
		return receiver, r.Destination(receiver.URL)
	},
}

func TestAChangeThatHasAnsweredIsInForceWhateverAnAttemptWaitedFor(t *testing.T) {
	type scene struct {
		*deliverytest.Rig
		receiver *deliverytest.Receiver
		d        model.Destination
		e        model.Event
	}
	expectNothing := func(s scene) { deliverytest.Equal(s.T, "requests", len(s.receiver.Requests()), 0) }
	changes := map[string]func(scene) (expect func(scene)){
		"pause": func(s scene) func(scene) {
			s.Act(s.Service.Pause, s.d)
			return func(s scene) {
				expectNothing(s)
				s.Resume(s.d, delivery.SendBacklog)
				s.Drain()
				s.Expect(s.e, s.d, "succeeded 1.1=200")
			}
		},
		"delete": func(s scene) func(scene) {
			s.Act(s.Service.DeleteDestination, s.d)
			return expectNothing
		},
		"erase": func(s scene) func(scene) {
			_, err := s.Service.EraseObject(s.T.Context(), s.Owner, s.e.ObjectKey())
			s.Must(err)
			return expectNothing
		},
		"delete the workspace": func(s scene) func(scene) {
			s.Must(s.Store.DeleteWorkspace(s.T.Context(), model.Platform(), s.Workspace.Seq, model.At(s.Clock.Now())))
			return expectNothing
		},
		"rotate": func(s scene) func(scene) {
			rotated := s.Act(s.Service.RotateSecret, s.d)
			return func(s scene) {
				s.Expect(s.e, s.d, "succeeded 1.1=200")
				deliverytest.Equal(s.T, "requests", len(s.receiver.Requests()), 1)
				s.Must(s.Verify(s.receiver.Requests()[0], rotated))
			}
		},
		"move": func(s scene) func(scene) {
			other := deliverytest.NewReceiver(s.T, deliverytest.RespondWith(http.StatusOK))
			s.Edit(s.d, option.URL.To(other.URL), option.OAuth2.To(nil))
			return func(s scene) {
				expectNothing(s)
				s.Expect(s.e, s.d, "succeeded 1.1=200")
			}
		},
	}
	for wait, addDestination := range waits {
		for name, change := range changes {
			t.Run(name+" during "+wait, func(t *testing.T) {
				deliverytest.Each(t, func(_ *testing.T, r *deliverytest.Rig) {
					g := newGate()
					s := scene{Rig: r}
					s.receiver, s.d = addDestination(r, g)
					s.e = r.Publish("order.created")
					<-g.reached
					expect := change(s)
					close(g.opened)
					r.Drain()
					expect(s)
				})
			})
		}
	}
}

func TestACancelledRecoverySendsNothingThatWasStillWaiting(t *testing.T) {
	for wait, addDestination := range waits {
		t.Run(wait, func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				g := newGate()
				r.Publish("order.created")
				receiver, d := addDestination(r, g)
				r.Act(r.Service.Pause, d)
				skipped := r.Publish("order.created")
				r.Resume(d, delivery.SkipBacklog)
				r.Finish(jobs.SkippedBacklogs(r.Store).Step)
				recovery, err := r.Service.Recover(t.Context(), r.Owner, d.ID, model.Selection{Missed: true})
				r.Must(err)
				for more := true; more; {
					more, err = r.AdvanceRecoveries(t.Context())
					r.Must(err)
				}
				<-g.reached
				_, err = r.Service.CancelRecovery(t.Context(), r.Owner, d.ID, recovery.ID)
				r.Must(err)
				close(g.opened)
				r.Drain()

				deliverytest.Equal(t, "requests", len(receiver.Requests()), 0)
				r.Expect(skipped, d, "skipped")
				recovery, err = r.Store.Recovery(t.Context(), d, recovery.ID)
				r.Must(err)
				deliverytest.Equal(t, "sent, and deliveries",
					[]int{recovery.Sent, len(r.Deliveries(model.DeliveryFilter{}))}, []int{0, 1})
			})
		})
	}
}
