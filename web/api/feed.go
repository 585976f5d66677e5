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

// sinceNow is the value of "since" that asks for future events only, without relying on the client's clock.
const sinceNow = "now"

func (a *api) readFeed(c *call) error {
	query, queryErr := a.feedRequest(c)
	wait, waitErr := c.feedWait()
	if err := errors.Join(queryErr, waitErr); err != nil {
		return err
	}
	page, err := a.Service.Feed(c.ctx, c.actor, query, c.permit, nil)
	if err == nil && len(page.Bodies) == 0 && wait > 0 {
		query.Cursor = new(page.Next)
		page, err = a.longPoll(c, query, wait)
	}
	if err != nil {
		return err
	}
	return c.sendPage(page.Bodies, metaJSON{HasMore: page.HasMore, NextCursor: new(page.Next.String())})
}

// longPoll returns the next page as soon as it has an event, or an empty one after the wait or at shutdown.
func (a *api) longPoll(c *call, query model.FeedRequest, wait time.Duration) (model.FeedPage, error) {
	waiting, stop := context.WithCancel(request.UntilShutdown(c))
	defer stop()
	cancelAlarm := a.Service.Clock.Alarm(a.Service.Clock.Now().Add(wait), stop)
	defer cancelAlarm()
	page, err := a.Service.Feed(c.ctx, c.actor, query, c.permit, waiting.Done())
	if err != nil {
		return model.FeedPage{}, err
	}
	// Authorize again, so that a key revoked during the wait gets no event published after its revocation.
	_, err = a.authorize(c.Request(), access.ReadEvents)
	return page, err
}

func (a *api) feedRequest(c *call) (model.FeedRequest, error) {
	if err := c.onlyParameters("limit", "cursor", "type", "since", "wait"); err != nil {
		return model.FeedRequest{}, err
	}
	limit, err := c.limit()
	if err != nil {
		return model.FeedRequest{}, err
	}
	query := model.FeedRequest{Limit: limit, Types: c.values("type"), FromNow: c.QueryParam("since") == sinceNow}
	for _, pattern := range query.Types {
		if !a.Service.CatalogOf(c.actor).IsPattern(pattern) {
			return model.FeedRequest{}, problem.UnknownType.At("type", pattern)
		}
	}
	if raw := c.QueryParam("cursor"); raw != "" {
		cursor, isValid := model.ParseFeedCursor(raw)
		if !isValid {
			return model.FeedRequest{}, problem.BadCursor.At("cursor")
		}
		query.Cursor = &cursor
	}
	if query.FromNow {
		return query, nil
	}
	period, err := c.period()
	query.Since = period.Since
	return query, err
}

// feedWait reads the parameter "wait", a number of seconds with an optional unit: 20 or 20s.
func (c *call) feedWait() (time.Duration, error) {
	raw := c.QueryParam("wait")
	if raw == "" {
		return 0, nil
	}
	seconds, err := strconv.ParseFloat(strings.TrimSuffix(raw, "s"), 64)
	isInRange := seconds >= 0 && seconds <= delivery.MaxFeedWait.Seconds()
	if err != nil || !isInRange {
		return 0, problem.OutOfRange.At("wait", 0, delivery.MaxFeedWait.Seconds())
	}
	return time.Duration(seconds * float64(time.Second)), nil
}
