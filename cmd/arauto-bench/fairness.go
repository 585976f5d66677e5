package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	quietPerSecond    = 50
	noisyDestinations = 1000
)

// disturbance is load from a noisy workspace with many destinations, applied while a quiet workspace publishes.
type disturbance struct {
	name string
	// path selects how the receivers of all the noisy workspace's destinations respond.
	path string
	// events is how many events it publishes at once, and bytes is the size of each.
	events, bytes int
}

var disturbances = []disturbance{
	{"one 1 MB event to receivers that hang", hangingPath, 1, 1_000_000},
	{"500 events at once", uncountedPath, 500, eventBytes},
	{"receivers that take 3 s", sluggishPath, 20, eventBytes},
}

func (b *bench) fairness(database storage) error {
	for _, d := range disturbances {
		if err := b.disturb(database, d); err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
	}
	return nil
}

// disturb times a quiet workspace's events alone, and then beside a disturbance.
func (b *bench) disturb(database storage, d disturbance) error {
	quiet, installed, err := b.serveOn(database, nil, b.receiver.plain.URL+fastPath)
	if err != nil {
		return err
	}
	defer quiet.stop()
	noisy, err := b.addWorkspace(installed, quiet, "Noisy")
	if err != nil {
		return err
	}
	addresses := slices.Repeat([]string{b.receiver.other.URL + d.path}, noisyDestinations)
	if _, err := noisy.subscribe(b.ctx, "order.*", addresses...); err != nil {
		return err
	}
	alone, err := b.drive(pacedOrders(quietPerSecond, 5), quiet)
	if err != nil {
		return err
	}

	ctx, stopDisturbing := context.WithCancel(b.ctx)
	defer stopDisturbing()
	var publishing errgroup.Group
	for number := range d.events {
		publishing.Go(func() error {
			l := load{types: []string{"order.created"}, bytes: d.bytes}
			_, err := noisy.call(ctx, http.MethodPost, "/v1/events", bytes.NewReader(l.body(number)))
			if ctx.Err() != nil {
				return nil
			}
			return err
		})
	}
	// Fifteen seconds is long enough for the hanging requests to time out.
	beside, err := b.drive(pacedOrders(quietPerSecond, 15), quiet)
	stopDisturbing()
	if err := cmp.Or(err, publishing.Wait()); err != nil {
		return err
	}
	progress("%s, %s: p50 %.1f ms, p99 %.0f ms", database.name, d.name, beside.delayMS, beside.slowDelayMS)
	b.report(fmt.Sprintf("Quiet workspace beside %s, %s", d.name, database.name), "under 100 times",
		"p99 %.0f times its median alone (%.0f ms against %.2f ms)",
		beside.slowDelayMS/alone.delayMS, beside.slowDelayMS, alone.delayMS)
	return nil
}

// addWorkspace returns a client of a running server that acts in a new workspace.
func (b *bench) addWorkspace(installed installation, s *server, name string) (client, error) {
	key, err := b.addOwnerWithKey(installed.storageFlags, name)
	other := s.with("Authorization", "Bearer "+key)
	other.transport = newTransport()
	return other, err
}
