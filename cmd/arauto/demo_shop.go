package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/arauto-webhooks/arauto/delivery"
	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/ident"
	"github.com/arauto-webhooks/arauto/delivery/jsondoc"
	"github.com/arauto-webhooks/arauto/delivery/problem"
	"github.com/arauto-webhooks/arauto/store/model"
)

// demoShop changes objects as a small course shop would; the events follow from that.
type demoShop struct {
	by     model.Actor
	random *rand.Rand
	// agenda holds the changes of the story that is under way.
	agenda []demoChange
	price  string
}

type demoChange struct {
	how      delivery.Write
	source   model.Source
	kind, id string
	fields   string
}

func newDemoShop(by model.Actor) *demoShop {
	return &demoShop{by: by, random: rand.New(rand.NewPCG(1, 2))}
}

// changesAt is how many changes one step of the past has: fewer in Brazil's night.
func (s *demoShop) changesAt(at time.Time) int {
	if hour := at.UTC().Hour(); hour >= 3 && hour < 10 {
		return s.random.IntN(4) / 3
	}
	return s.random.IntN(3)
}

func (s *demoShop) newID(prefix string) string {
	return fmt.Sprintf("%s_%016x", prefix, s.random.Uint64())
}

func (s *demoShop) pick(choices ...string) string { return choices[s.random.IntN(len(choices))] }

func (s *demoShop) launchCourse() []demoChange {
	product, asset := s.newID("pro"), s.newID("ast")
	s.price = s.newID("prc")
	name := s.pick("Pão de fermentação natural", "Aquarela para iniciantes", "Violão em 30 dias", "Fotografia com o celular", "Horta em apartamento")
	return []demoChange{
		{delivery.Put, model.FromDashboard, "product", product, fmt.Sprintf(`{"name":%q,"description":null,"prices":[],"status":"draft"}`, name)},
		{delivery.Put, model.FromDashboard, "price", s.price, fmt.Sprintf(`{"product":%q}`, product)},
		{delivery.Put, model.FromDashboard, "asset", asset, fmt.Sprintf(`{"name":"Aula 1","product":%q,"duration_seconds":null,"status":"processing"}`, product)},
		{delivery.Patch, model.FromCallback, "asset", asset, fmt.Sprintf(`{"duration_seconds":%d,"status":"ready"}`, 300+s.random.IntN(900))},
		{delivery.Patch, model.FromDashboard, "product", product, fmt.Sprintf(`{"prices":[%q],"status":"published"}`, s.price)},
	}
}

func (s *demoShop) sell() []demoChange {
	order := s.newID("ord")
	placed := fmt.Sprintf(`{"items":[{"price":%q,"quantity":1}],"payment_method":%q,"status":"pending"}`, s.price, s.pick("pix", "pix", "card", "boleto"))
	ending := demoChange{delivery.Patch, model.FromCallback, "order", order, `{"status":"paid"}`}
	if s.random.IntN(10) == 0 {
		ending = demoChange{delivery.Delete, model.FromAPI, "order", order, `{}`}
	}
	return []demoChange{{delivery.Put, model.FromAPI, "order", order, placed}, ending}
}

// trade makes the shop's next change.
func (s *demoShop) trade(ctx context.Context, service *delivery.Service) error {
	if len(s.agenda) == 0 {
		if s.price == "" || s.random.IntN(15) == 0 {
			s.agenda = s.launchCourse()
		} else {
			s.agenda = s.sell()
		}
	}
	change, now := s.agenda[0], service.Clock.Now()
	s.agenda = s.agenda[1:]
	state, err := jsondoc.Parse("fields", []byte(change.fields))
	if err != nil {
		return err
	}
	state = state.With("id", jsondoc.Quote(change.id)).With("updated_at", jsondoc.Quote(now.UTC().Format(event.TimeFormat)))
	if kind, _ := service.Catalog.Kind(change.kind); change.how == delivery.Put {
		state = kind.NewSample("", now).Overlay(state)
	}
	from := delivery.Origin{Workspace: s.by.WorkspaceSeq, Source: change.source}
	if change.source != model.FromCallback {
		from.RequestID = ident.New("req", now)
	}
	_, err = service.WriteObject(ctx, from, change.how, change.kind, change.id, state.Bytes())
	if errors.Is(err, problem.ObjectDeleted) {
		return nil // the visitor deleted it meanwhile
	}
	return err
}
