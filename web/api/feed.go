package api

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/access"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/web/request"
)

// sinceNow is the value of "since" for a reader who wants only what is still to come, whatever its own clock says.
const sinceNow = "now"

func (a *api) readFeed(c *call) error {
	asked, askedErr := a.feedRequest(c)
	wait, waitErr := c.feedWait()
	if err := errors.Join(askedErr, waitErr); err != nil {
		return err
	}
	var stopWaiting <-chan struct{}
	if wait > 0 {
		waiting, stop := context.WithCancel(request.UntilShutdown(c))
		defer stop()
		cancelAlarm := a.Service.Clock.Alarm(a.Service.Clock.Now().Add(wait), stop)
		defer cancelAlarm()
		stopWaiting = waiting.Done()
	}
	page, err := a.Service.Feed(c.ctx, c.actor, asked, stopWaiting)
	if err == nil && wait > 0 {
		// A key that was revoked during the wait gets no event that came after that.
		_, err = a.authorize(c.Request(), access.ReadEvents)
	}
	if err != nil {
		return err
	}
	err = sendFeed(c, page)
	if errors.Is(err, request.ErrNoRoom) && asked.FromNow {
		// Handled again, the request would start from a later moment and pass these events by.
		return problem.Overloaded.New()
	}
	return err
}

func sendFeed(c *call, page model.FeedPage) error {
	size := 0
	for _, body := range page.Bodies {
		size += len(body)
	}
	if err := c.room.Hold(size); err != nil {
		return err
	}
	meta := metaJSON{HasMore: page.HasMore, NextCursor: new(page.Next.String())}
	return streamRows(c, page.Bodies, meta, func(body []byte) ([]byte, error) { return body, nil })
}

func (a *api) feedRequest(c *call) (model.FeedRequest, error) {
	if err := c.onlyParameters("limit", "cursor", "type", "since", "wait"); err != nil {
		return model.FeedRequest{}, err
	}
	limit, err := c.limit()
	if err != nil {
		return model.FeedRequest{}, err
	}
	asked := model.FeedRequest{Limit: limit, Types: c.values("type"), FromNow: c.QueryParam("since") == sinceNow}
	for _, pattern := range asked.Types {
		if !a.Service.CatalogOf(c.actor).IsPattern(pattern) {
			return model.FeedRequest{}, problem.UnknownType.At("type", pattern)
		}
	}
	if typed := c.QueryParam("cursor"); typed != "" {
		cursor, isValid := model.ParseFeedCursor(typed)
		if !isValid {
			return model.FeedRequest{}, problem.BadCursor.At("cursor")
		}
		asked.Cursor = &cursor
	}
	if asked.FromNow {
		return asked, nil
	}
	period, err := c.period()
	asked.Since = period.Since
	return asked, err
}

// feedWait reads "wait", which is in seconds and may say so, as in 20s.
func (c *call) feedWait() (time.Duration, error) {
	typed := c.QueryParam("wait")
	if typed == "" {
		return 0, nil
	}
	seconds, err := strconv.ParseFloat(strings.TrimSuffix(typed, "s"), 64)
	isInRange := seconds >= 0 && seconds <= delivery.MaxFeedWait.Seconds()
	if err != nil || !isInRange {
		return 0, problem.OutOfRange.At("wait", 0, delivery.MaxFeedWait.Seconds())
	}
	return time.Duration(seconds * float64(time.Second)), nil
}
