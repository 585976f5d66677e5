package main

import (
	"fmt"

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
	planOf := func(shop int) shopPlan {
		plan := shopPlan{address: b.receiver.plain.URL + flakyPath}
		if shop%shopsPerFailing == 0 {
			plan.refusedEvents = model.FailingThreshold
		}
		return plan
	}
	if err := b.createShops(platform, shops, planOf); err != nil {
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
