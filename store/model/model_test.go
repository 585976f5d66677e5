package model_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/arauto-webhooks/arauto/store/model"
)

func TestACursorAndADeliveryIDGiveTheirPositionBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		position := model.Position{At: model.Millis(random.Int64N(1 << 48)), Seq: random.Int64() >> random.IntN(63)}
		if got, valid := model.ParseCursor(position.Cursor()); !valid || got != position {
			t.Fatalf("the cursor of %v reads as %v, %v", position, got, valid)
		}
		id := model.Delivery{Position: position}.ID()
		if got, valid := model.ParseDeliveryID(id); !valid || got != position {
			t.Fatalf("%s reads as %v, %v; want %v", id, got, valid, position)
		}
	}
}

func TestOnlyACursorsOwnSpellingIsACursor(t *testing.T) {
	for _, text := range []string{
		"", "00000000000a", "00000000000a1", "00000000000A000000000001", "00000000000a0000000000001",
		"+0000000000a000000000001", "00000000000affffffffffffffff",
	} {
		if _, valid := model.ParseCursor(text); valid {
			t.Errorf("%q passed for a cursor", text)
		}
	}
	if _, valid := model.ParseDeliveryID("00000000000a000000000001"); valid {
		t.Error("a bare cursor passed for a delivery's id")
	}
}

func TestPatternsCoverNamesKindsOrEverything(t *testing.T) {
	types := []string{"order.created", "order.updated", "orders.created", "price.created"}
	for _, c := range []struct {
		patterns model.Patterns
		want     []string
	}{
		{model.Patterns{"*"}, types},
		{model.Patterns{"order.*"}, []string{"order.created", "order.updated"}},
		{model.Patterns{"order.updated", "price.*"}, []string{"order.updated", "price.created"}},
		{model.Patterns{"order"}, nil},
		{nil, nil},
	} {
		if got := c.patterns.Filter(types, nil); !slices.Equal(got, c.want) {
			t.Errorf("%q covers %q, want %q", c.patterns, got, c.want)
		}
	}
}

func TestADestinationWithoutADescriptionIsNamedByItsHostAlone(t *testing.T) {
	for address, want := range map[string]string{
		"https://hooks.example":                         "hooks.example",
		"https://hooks.example/":                        "hooks.example",
		"https://ana:********@hooks.example:8443/a@b/c": "hooks.example:8443",
		"https://hooks.example/erp?token=hush":          "hooks.example",
		"https://hooks.example#hush":                    "hooks.example",
		"https://conta.loja:2024#verde@hooks.example/a": "hooks.example",
		"https://ana:ca@sa/verde@hooks.example/a":       "hooks.example",
	} {
		d := model.Destination{Options: model.Options{URL: address}}
		if got := d.Name(); got != want {
			t.Errorf("%s is named %q, want %q", address, got, want)
		}
	}
}

func TestEarliestPassesOverTimesThatAreNotSet(t *testing.T) {
	got := []model.Millis{model.Earliest(), model.Earliest(0, 0), model.Earliest(0, 7), model.Earliest(7, 0, 3)}
	if want := []model.Millis{0, 0, 7, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
