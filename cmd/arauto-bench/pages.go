package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

// pages are the dashboard's addresses below its home. A word in braces stands
// for an id in the server's own history.
var pages = strings.Fields(`
	/destinations/new /destinations/{healthy} /destinations/{flaky} /destinations/{paused} /destinations/{flaky}?range=30d
	/destinations/{flaky}?status=failed /destinations/{healthy}?status=failed&type=order.created /destinations/{paused}?status=succeeded
	/destinations/{flaky}/activity /destinations/{flaky}/secret /destinations/{flaky}/edit /destinations/{flaky}/delete
	/destinations/{paused}/resume /destinations/{flaky}/recover?retrying=1 /destinations/{healthy}/recover?missed=1
	/deliveries /deliveries?status=failed /deliveries?status=pending /deliveries?status=held /deliveries?status=skipped
	/deliveries?status=succeeded&type=price.deleted /deliveries?type=order.updated /deliveries?destination={flaky}
	/deliveries?from=2020-01-01&to=2020-12-31 /deliveries?from=2020-01-01 /deliveries?cursor={cursor} /deliveries?id={object}
	/deliveries?id={event} /deliveries/{delivery} /deliveries/{delivery}/curl
	/events /events?type=asset.deleted /events?to=2020-12-31 /events?id={object} /events/{event}
	/search?q={event} /search?q={delivery} /search?q={object} /search?q={request} /search?q=nothing /objects /keys /guide`)

// visitor is signed in to a stocked server, and knows the ids in its history.
type visitor struct {
	*server
	ids *strings.Replacer
}

func (b *bench) signIn(s stocked) (visitor, error) {
	var deliveries struct {
		Data []struct {
			ID       string
			EventID  string `json:"event_id"`
			ObjectID string `json:"object_id"`
		}
		Meta struct {
			Cursor string `json:"next_cursor"`
		}
	}
	if err := s.decode(b.ctx, http.MethodGet, "/v1/deliveries?limit=100&status="+string(model.Failed), "", &deliveries); err != nil {
		return visitor{}, err
	}
	if len(deliveries.Data) == 0 {
		return visitor{}, errors.New("the history has no failed delivery")
	}
	d := deliveries.Data[len(deliveries.Data)-1]
	var e struct{ Request struct{ ID string } }
	if err := s.decode(b.ctx, http.MethodGet, "/v1/events/"+d.EventID, "", &e); err != nil {
		return visitor{}, err
	}
	browser := &server{url: s.url, transport: s.transport, header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
	form := url.Values{"email": {ownerEmail}, "password": {ownerPassword}}
	signedIn, err := browser.call(b.ctx, http.MethodPost, views.LoginPath, strings.NewReader(form.Encode()))
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	browser.header.Set("Cookie", cookie)
	return visitor{browser, strings.NewReplacer(
		"{healthy}", s.healthy, "{flaky}", s.flaky, "{paused}", s.paused, "{delivery}", d.ID, "{event}", d.EventID,
		"{object}", d.ObjectID, "{request}", e.Request.ID, "{cursor}", deliveries.Meta.Cursor,
	)}, err
}

func (b *bench) timePage(v visitor, page string) (ms float64, err error) {
	start := time.Now()
	a, err := v.call(b.ctx, http.MethodGet, views.HomePath+v.ids.Replace(page), nil)
	if a.header.Get("Location") == views.LoginPath {
		err = errors.New("the sign-in did not hold")
	}
	return time.Since(start).Seconds() * 1000, err
}

// comparePages loads each page from both servers in turn, and reports the page
// whose median time grows most.
func (b *bench) comparePages(small, large stocked) error {
	const loads = 21
	few, err := b.signIn(small)
	if err != nil {
		return err
	}
	many, err := b.signIn(large)
	if err != nil {
		return err
	}
	var worst, slowest float64
	var worstPage string
	var ratios []float64
	for _, page := range append([]string{""}, pages...) {
		withFew, withMany := make([]float64, loads), make([]float64, loads)
		for i := range loads {
			var fewErr, manyErr error
			withFew[i], fewErr = b.timePage(few, page)
			withMany[i], manyErr = b.timePage(many, page)
			if err := errors.Join(fewErr, manyErr); err != nil {
				return err
			}
		}
		ratio := median(withMany) / median(withFew)
		progress("%6.2f ms → %6.2f ms  %s", median(withFew), median(withMany), views.HomePath+page)
		if ratios, slowest = append(ratios, ratio), max(slowest, median(withMany)); ratio > worst {
			worst, worstPage = ratio, page
		}
	}
	b.report(fmt.Sprintf("%d pages, %d deliveries over %d", len(ratios), b.History, smallHistory), "at most 2 times",
		"worst %.1f times (%s), median %.1f; slowest %.1f ms", worst, worstPage, median(ratios), slowest)
	// The recovery page asks for this after it has opened. It is not among the
	// pages above, as an exact count has to grow with what it counts.
	counting, err := b.timePage(many, "/destinations/{flaky}/recover?retrying=1&missed=1&count=all")
	b.report("Exact count for a recovery of all that history", "", "%.0f ms", counting)
	return err
}
