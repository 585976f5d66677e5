package main

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/store"
)

// demoShop makes the changes that a small course shop would.
type demoShop struct {
	by     store.Actor
	random *rand.Rand
}

func newDemoShop(by store.Actor) *demoShop {
	return &demoShop{by: by, random: rand.New(rand.NewPCG(1, 2))}
}

// changesAt is how many changes one step of the past has: fewer in Brazil's night.
func (s *demoShop) changesAt(at time.Time) int {
	if hour := at.UTC().Hour(); hour >= 3 && hour < 10 {
		return s.random.IntN(4) / 3
	}
	return s.random.IntN(3)
}

func (s *demoShop) trade(ctx context.Context, service *delivery.Service) error {
	types := service.Catalog.Types()
	example := types[s.random.IntN(len(types))].Example()
	body := `{"type":"` + example.Type + `","data":{"object":` + string(example.Object.Bytes()) + `}}`
	_, _, err := service.Publish(ctx, delivery.Origin{Workspace: s.by.Workspace, Source: store.FromAPI}, []byte(body))
	return err
}
