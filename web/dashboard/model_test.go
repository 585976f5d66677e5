package dashboard_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
	"github.com/arauto-webhooks/arauto/delivery/destination/option"
	"github.com/arauto-webhooks/arauto/delivery/destination/policy"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// witness is a destination whose receiver keeps its own record, against which the pages are checked.
type witness struct {
	model.Destination
	mu sync.Mutex
	// answer is the next status. With 202 a firewall answers, and the application gets nothing.
	answer int
	got    map[string]bool

	// events are those that it has a delivery of.
	events  map[string]bool
	dropped bool
}

func (w *witness) serve(response http.ResponseWriter, request *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.answer == http.StatusAccepted {
		response.Header().Set("SG-Captcha", "challenge")
	}
	if w.answer == http.StatusOK {
		w.got[request.Header.Get("Hubfy-Event-Id")] = true
	}
	response.WriteHeader(w.answer)
}

func (w *witness) answerWith(status int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.answer = status
}

func (w *witness) received() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.got)
}

// pageStory does random things through the pages and the operations.
type pageStory struct {
	*deliverytest.Rig
	client    *client
	random    *rand.Rand
	witnesses []*witness
	cancelled int
}

func (s *pageStory) addWitness() {
	w := &witness{answer: http.StatusOK, got: map[string]bool{}, events: map[string]bool{}}
	_, w.Destination = s.Receiving(w.serve)
	s.witnesses = append(s.witnesses, w)
}

var resendButton = regexp.MustCompile(`Reenviar \d+ entregas?`)

func (s *pageStory) act() string {
	w := s.witnesses[s.random.IntN(len(s.witnesses))]
	path := views.DestinationPath(w.ID)
	switch roll := s.random.IntN(100); {
	case roll < 22:
		for range 1 + s.random.IntN(4) {
			e := s.Publish("order.created")
			for _, each := range s.witnesses {
				each.events[e.ID] = true
			}
		}
		return "publish"
	case roll < 40:
		status := []int{200, 200, 202, 404, 404, 401}[s.random.IntN(6)]
		w.answerWith(status)
		return fmt.Sprint("answer ", status)
	case roll < 45:
		s.Act(s.Service.Pause, w.Destination)
		return "pause"
	case roll < 52:
		s.Resume(w.Destination, delivery.SendBacklog)
		return "resume"
	case roll < 55:
		w.dropped = w.dropped || s.Reload(w.Destination).IsPaused()
		s.Resume(w.Destination, delivery.SkipBacklog)
		return "resume and skip"
	case roll < 60:
		// A limit on a clock that stands leaves a recovery half way, to be cancelled there.
		limit := []*float64{nil, new(0.02)}[s.random.IntN(2)]
		s.Edit(w.Destination, option.RateLimit.To(limit))
		return "limit"
	case roll < 74:
		options := []string{"", "retrying=1", "retrying=1&dropped=1"}[s.random.IntN(3)]
		page := s.client.get(path + "/recover?" + options)
		if button := resendButton.FindString(page.text()); button != "" {
			page.submit(button, nil)
		}
		return "recover " + options
	case roll < 84:
		if page := s.client.get(path); strings.Contains(page.source, "/cancel") {
			page.submit("Cancelar", nil)
			s.cancelled++
		}
		return "cancel"
	}
	s.Advance(time.Minute)
	return "wait"
}

var number = regexp.MustCompile(`\d+`)

// figuresIn reads the three figures from a text in which each stands beside its name, or is left out if it is 0.
func figuresIn(text string, delivered, onTheWay, notDelivered string) model.DeliveryCounts {
	read := func(pattern string) int {
		count, _ := strconv.Atoi(number.FindString(regexp.MustCompile(pattern).FindString(text)))
		return count
	}
	return model.DeliveryCounts{Delivered: read(delivered), OnTheWay: read(onTheWay), NotDelivered: read(notDelivered)}
}

func figuresAfterNames(e element) model.DeliveryCounts {
	return figuresIn(e.text(), `Entregues\s*\d+`, `A caminho\s*\d+`, `Não entregues\s*\d+`)
}

// truth takes what arrived from the receiver. Of the rest, what is on its way is put to the test when the story ends.
func (s *pageStory) truth(w *witness) model.DeliveryCounts {
	onTheWay := s.Count(w.Destination, model.Pending) + s.Count(w.Destination, model.Held)
	return model.DeliveryCounts{
		Delivered: w.received(), OnTheWay: onTheWay, NotDelivered: len(w.events) - w.received() - onTheWay,
	}
}

func (s *pageStory) check() {
	finishRecoveries(s.Rig)
	home := s.client.get(views.HomePath)
	var all model.DeliveryCounts
	for _, w := range s.witnesses {
		truth := s.truth(w)
		all.Add(truth)
		deliverytest.Equal(s.T, "the row on the home page",
			figuresIn(home.byID(w.ID).all("td")[2].text(), `\d+ entregue`, `\d+ a caminho`, `\d+ não entregue`), truth)
		lacksSome := truth.NotDelivered > 0 && !w.dropped
		if lacksSome && stateOnHome(home, w.Destination) == "Em dia" {
			s.T.Errorf("a destination with %+v reads as up to date", truth)
		}
		if truth.Total() == 0 {
			continue
		}
		page := s.client.get(views.DestinationPath(w.ID))
		deliverytest.Equal(s.T, "the destination's chart", figuresAfterNames(page.byID("chart").all("dl")[0]), truth)
		deliverytest.Equal(s.T, "the destination's tabs", figuresAfterNames(page.byID("deliveries").all("nav")[0]), truth)
	}
	deliverytest.Equal(s.T, "the workspace's chart", figuresAfterNames(home.byID("chart").all("dl")[0]), all)
}

// end mends everything, after which exactly what was said to be on its way must arrive.
func (s *pageStory) end() {
	var promised []int
	for _, w := range s.witnesses {
		for strings.Contains(s.client.get(views.DestinationPath(w.ID)).source, "/cancel") {
			s.client.get(views.DestinationPath(w.ID)).submit("Cancelar", nil)
		}
		s.Drain()
		promised = append(promised, w.received()+s.truth(w).OnTheWay)
	}
	for _, w := range s.witnesses {
		w.answerWith(http.StatusOK)
		s.Edit(w.Destination, option.RateLimit.To(nil))
		s.Resume(w.Destination, delivery.SendBacklog)
	}
	s.Advance(time.Hour)
	for i, w := range s.witnesses {
		deliverytest.Equal(s.T, "events that the receiver has in the end", w.received(), promised[i])
	}
	s.check()
}

func TestAfterAnyStoryEachFigureAgreesWithTheReceiver(t *testing.T) {
	t.Parallel()
	for _, seed := range []uint64{1, 2} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			deliverytest.Each(t, func(t *testing.T, r *deliverytest.Rig) {
				r.Schedule = policy.Schedule{time.Minute, 2 * time.Minute}
				r.Restart()
				s := &pageStory{Rig: r, client: signedIn(r), random: rand.New(rand.NewPCG(seed, 0))}
				s.addWitness()
				s.addWitness()
				var story []string
				for range 120 {
					story = append(story, s.act())
					s.check()
					if t.Failed() {
						t.Fatalf("after: %s", strings.Join(story, ", "))
					}
				}
				s.end()
				if s.cancelled == 0 || s.witnesses[0].received() == 0 {
					t.Error("the story never cancelled a recovery, or never delivered")
				}
			})
		})
	}
}
