package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/views"
)

const (
	shops = 20_000
	// One shop in shopsPerFailing has a failing destination, with deliveries that wait for a retry.
	shopsPerFailing = 10

	refusedEvent = `{"type":"order.created","data":{"object":{"id":"ord_1",` + refusedMark + `}}}`
)

// console times the operator's pages on an installation with many workspaces.
func (b *bench) console(database storage) error {
	s, installed, err := b.serveOn(database, []string{"--retry-schedule", "24h"})
	if err != nil {
		return err
	}
	defer s.stop()
	platform := s.with("Authorization", "Bearer "+platformToken)
	refusals := b.receiver.expect(shops / shopsPerFailing * model.FailingThreshold)
	eventsOf := func(shop int) int {
		if shop%shopsPerFailing != 0 {
			return 0
		}
		return model.FailingThreshold
	}
	if err := b.createShops(platform, flakyPath, eventsOf); err != nil {
		return err
	}
	if err := refusals.await(b.ctx); err != nil {
		return err
	}
	if err := b.addOwner(installed.storageFlags, "platform"); err != nil {
		return err
	}
	operator, err := b.signInAs(s.client, "platform"+ownersDomain)
	if err != nil {
		return err
	}

	for _, page := range []struct {
		reader client
		path   string
	}{
		{operator, views.ConsolePath},
		{operator, views.CustomersPath},
		{operator, views.CustomersPath + "?q=shop_77"},
		{operator, views.CustomersPath + "?q=nobody"},
		{operator, views.CustomersPath + "?q=ord_1"},
		{operator, views.UsagePath},
		{platform, "/v1/incidents"},
	} {
		times := make([]float64, loads)
		for i := range times {
			if times[i], err = b.timeGet(page.reader, page.path); err != nil {
				return err
			}
		}
		name := fmt.Sprintf("%s with %d workspaces, %s", page.path, shops, database.name)
		b.report(name, "", "%.1f ms", median(times))
	}
	return nil
}

// createShops makes the shops, each with a destination at a path, and publishes a number of refusedEvent for each.
func (b *bench) createShops(platform client, path string, eventsOf func(shop int) int) error {
	progress("making %d workspaces", shops)
	group, ctx := errgroup.WithContext(b.ctx)
	group.SetLimit(usualPublishers)
	for number := range shops {
		group.Go(func() error { return createShop(ctx, platform, number, b.receiver.plain.URL+path, eventsOf(number)) })
	}
	return group.Wait()
}

func createShop(ctx context.Context, platform client, number int, address string, events int) error {
	externalID := fmt.Sprintf("shop_%d", number)
	fields := fmt.Sprintf(`{"name":"Loja %d","external_id":%q}`, number, externalID)
	if _, err := platform.call(ctx, http.MethodPost, "/v1/workspaces", strings.NewReader(fields)); err != nil {
		return err
	}
	shop := platform.with("X-Hubfy-Workspace-Id", externalID)
	if _, err := shop.subscribe(ctx, "order.*", address); err != nil || events == 0 {
		return err
	}
	_, err := shop.call(ctx, http.MethodPost, "/v1/events/batch", batchOf(refusedEvent, events))
	return err
}
