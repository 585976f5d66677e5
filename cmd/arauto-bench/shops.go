package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"
)

const workspaceHeader = "X-Hubfy-Workspace-Id"

func shopID(number int) string { return fmt.Sprintf("shop_%d", number) }

// pickShop returns one of a number of shops by Zipf's law: the nth gets about 1/n of the traffic of the first.
func pickShop(shops int) int { return int(math.Pow(float64(shops+1), rand.Float64())) - 1 }

// shopPlan is the address of a new shop's destination, and how many of refusedEvent the shop publishes.
type shopPlan struct {
	address       string
	refusedEvents int
}

// createShops makes workspaces, each with one destination for orders.
func (b *bench) createShops(platform client, count int, planOf func(shop int) shopPlan) error {
	progress("making %d workspaces", count)
	group, ctx := errgroup.WithContext(b.ctx)
	group.SetLimit(usualPublishers)
	for number := range count {
		group.Go(func() error { return createShop(ctx, platform, number, planOf(number)) })
	}
	return group.Wait()
}

func createShop(ctx context.Context, platform client, number int, plan shopPlan) error {
	fields := fmt.Sprintf(`{"name":"Loja %d","external_id":%q}`, number, shopID(number))
	if _, err := platform.call(ctx, http.MethodPost, "/v1/workspaces", strings.NewReader(fields)); err != nil {
		return err
	}
	shop := platform.with(workspaceHeader, shopID(number))
	if _, err := shop.subscribe(ctx, "order.*", plan.address); err != nil || plan.refusedEvents == 0 {
		return err
	}
	_, err := shop.call(ctx, http.MethodPost, "/v1/events/batch", batchOf(refusedEvent, plan.refusedEvents))
	return err
}
