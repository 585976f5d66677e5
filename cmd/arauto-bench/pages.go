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

// pages are the dashboard's paths, relative to its home page. A word in braces is a placeholder for an id in the
// server's history.
var pages = []string{
	"",
	"?range=30d",
	"/destinations/new",
	"/destinations/{healthy}",
	"/destinations/{flaky}",
	"/destinations/{paused}",
	"/destinations/{flaky}?range=30d",
	"/destinations/{flaky}?status=failed",
	"/destinations/{healthy}?status=failed&type=order.created",
	"/destinations/{paused}?status=succeeded",
	"/destinations/{flaky}/activity",
	"/destinations/{flaky}/secret",
	"/destinations/{flaky}/edit",
	"/destinations/{flaky}/delete",
	"/destinations/{paused}/resume",
	"/destinations/{flaky}/recover?retrying=1",
	"/destinations/{healthy}/recover?missed=1",
	"/deliveries",
	"/deliveries?outcome=not_delivered",
	"/deliveries?outcome=on_the_way",
	"/deliveries?outcome=delivered",
	"/deliveries?status_code=5xx",
	"/deliveries?status_code=404",
	"/deliveries?status=failed",
	"/deliveries?status=pending",
	"/deliveries?status=held",
	"/deliveries?status=skipped",
	"/deliveries?status=succeeded&type=price.deleted",
	"/deliveries?type=order.updated",
	"/deliveries?destination={flaky}",
	"/deliveries?from=2020-01-01&to=2020-12-31",
	"/deliveries?from=2020-01-01",
	"/deliveries?cursor={cursor}",
	"/deliveries?id={object}",
	"/deliveries?id={event}",
	"/deliveries/{delivery}",
	"/deliveries/{delivery}/curl",
	"/events",
	"/events?type=asset.deleted",
	"/events?to=2020-12-31",
	"/events?id={object}",
	"/events/{event}",
	"/search?q={event}",
	"/search?q={delivery}",
	"/search?q={object}",
	"/search?q={request}",
	"/objects",
	"/keys",
	"/guide",
}

// loads is how many times a page is timed. The median is reported.
const loads = 21

// visitor is signed in to a seeded server, and knows the ids in its history.
type visitor struct {
	client
	ids *strings.Replacer
}

func (b *bench) signIn(s seededServer) (visitor, error) {
	ids, err := b.findIDs(s)
	if err != nil {
		return visitor{}, err
	}
	browser, err := b.signInAs(s.client, ownerEmail)
	return visitor{client: browser, ids: ids}, err
}

// signInAs returns a client that has a person's cookie in place of a key.
func (b *bench) signInAs(browser client, email string) (client, error) {
	browser.header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	form := url.Values{"email": {email}, "password": {ownerPassword}}
	signedIn, err := browser.call(b.ctx, http.MethodPost, views.SignInPath, strings.NewReader(form.Encode()))
	if err != nil {
		return client{}, err
	}
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	return browser.with("Cookie", cookie), nil
}

// findIDs returns a replacer for the placeholders in pages, from a failed delivery in the server's history.
func (b *bench) findIDs(s seededServer) (*strings.Replacer, error) {
	var failed struct {
		Data []struct {
			ID       string
			EventID  string `json:"event_id"`
			ObjectID string `json:"object_id"`
		}
		Meta struct {
			Cursor string `json:"next_cursor"`
		}
	}
	path := "/v1/deliveries?limit=100&status=" + string(model.Failed)
	if err := s.decode(b.ctx, http.MethodGet, path, "", &failed); err != nil {
		return nil, err
	}
	if len(failed.Data) == 0 {
		return nil, errors.New("the history has no failed delivery")
	}
	delivery := failed.Data[len(failed.Data)-1]

	var event struct{ Request struct{ ID string } }
	if err := s.decode(b.ctx, http.MethodGet, "/v1/events/"+delivery.EventID, "", &event); err != nil {
		return nil, err
	}
	return strings.NewReplacer(
		"{healthy}", s.healthyID,
		"{flaky}", s.flakyID,
		"{paused}", s.pausedID,
		"{delivery}", delivery.ID,
		"{event}", delivery.EventID,
		"{object}", delivery.ObjectID,
		"{request}", event.Request.ID,
		"{cursor}", failed.Meta.Cursor,
	), nil
}

func (b *bench) timePage(v visitor, page string) (ms float64, err error) {
	return b.timeGet(v.client, views.HomePath+v.ids.Replace(page))
}

func (b *bench) timeGet(c client, path string) (ms float64, err error) {
	start := time.Now()
	answered, err := c.call(b.ctx, http.MethodGet, path, nil)
	if err != nil {
		return 0, err
	}
	if strings.HasPrefix(answered.header.Get("Location"), views.SignInPath) {
		return 0, errors.New("the sign-in did not hold")
	}
	return milliseconds(time.Since(start)), nil
}

// timeAlternately loads a page as two visitors alternately, so that noise affects both alike. It returns the medians.
func (b *bench) timeAlternately(first, second visitor, page string) (firstMS, secondMS float64, err error) {

	firstTimes := make([]float64, loads)
	secondTimes := make([]float64, loads)
	for i := range loads {
		firstTimes[i], err = b.timePage(first, page)
		if err != nil {
			return 0, 0, err
		}
		secondTimes[i], err = b.timePage(second, page)
		if err != nil {
			return 0, 0, err
		}
	}
	return median(firstTimes), median(secondTimes), nil
}

// comparePages reports how much longer the pages take with the large history, and names the page that suffers most.
func (b *bench) comparePages(small, large seededServer) error {
	onSmall, err := b.signIn(small)
	if err != nil {
		return err
	}
	onLarge, err := b.signIn(large)
	if err != nil {
		return err
	}

	var (
		ratios     []float64
		worstRatio float64
		worstPage  string
		slowestMS  float64
	)
	for _, page := range pages {
		smallMS, largeMS, err := b.timeAlternately(onSmall, onLarge, page)
		if err != nil {
			return err
		}
		progress("%6.2f ms → %6.2f ms  %s", smallMS, largeMS, views.HomePath+page)
		ratio := largeMS / smallMS
		ratios = append(ratios, ratio)
		slowestMS = max(slowestMS, largeMS)
		if ratio > worstRatio {
			worstRatio = ratio
			worstPage = page
		}
	}
	b.report(fmt.Sprintf("%d pages, %d deliveries over %d", len(pages), b.History, smallHistory), "at most 2 times",
		"worst %.1f times (%s), median %.1f; slowest %.1f ms", worstRatio, worstPage, median(ratios), slowestMS)

	// A search for text that no event contains scans up to the search limit, which is more than the small history.
	_, scanMS, err := b.timeAlternately(onSmall, onLarge, "/search?q=nothing")
	if err != nil {
		return err
	}
	b.report("A search inside payloads, to its limit", "", "%.0f ms", scanMS)

	// The recovery page requests this count after it has opened. It is not in pages, because the time of an exact count
	// must grow with the history.
	countingMS, err := b.timePage(onLarge, "/destinations/{flaky}/recover?retrying=1&missed=1&count=all")
	if err != nil {
		return err
	}
	b.report("Exact count for a recovery of all that history", "", "%.0f ms", countingMS)
	return nil
}
