package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

// eventsPerShop makes 100,000 deliveries in all.
const eventsPerShop = 5

// operation is a recall or a mass recovery, as far as the benchmark reads it.
type operation struct {
	ID, Status             string
	Undelivered, Delivered int
}

// onCall times the platform's brakes after an outage that has left each shop with deliveries that wait for a retry.
func (b *bench) onCall(database storage) error {
	bystander, _, err := b.serveOn(database, []string{"--retry-schedule", "24h"}, b.receiver.other.URL+fastPath)
	if err != nil {
		return err
	}
	defer bystander.stop()
	platform := bystander.with("Authorization", "Bearer "+platformToken)
	period, err := b.causeOutage(platform)
	if err != nil {
		return err
	}
	alone, err := b.drive(pacedOrders(quietPerSecond, 5), bystander)
	if err != nil {
		return err
	}
	for _, action := range []string{"hold", "release"} {
		start := time.Now()
		if _, err := platform.call(b.ctx, http.MethodPost, "/v1/sending/"+action, nil); err != nil {
			return err
		}
		b.report(fmt.Sprintf("Sending: %s with %d workspaces, %s", action, shops, database.name), "under 1 s",
			"%.1f ms", milliseconds(time.Since(start)))
	}

	measure := func(name, path, body, list string) (operation, error) {
		ended, run, err := b.runBeside(bystander, platform, path, body, list)
		if err != nil {
			return ended, fmt.Errorf("%s: %w", name, err)
		}
		p99 := percentile(run.delaysMS, 99)
		progress("%s, %s: %.0f s, p99 %.0f ms", name, database.name, run.took.Seconds(), p99)
		b.report(fmt.Sprintf("%s of %d deliveries, %s", name, shops*eventsPerShop, database.name), "under 100 times",
			"answered in %.1f s, done in %.0f s; a bystander's p99 %.0f times its median (%.0f ms over %.2f)",
			run.answeredIn.Seconds(), run.took.Seconds(), p99/alone.delayMS, p99, alone.delayMS)
		return ended, nil
	}
	recall, err := measure("Recall", "/v1/recalls", period, "/v1/recalls/")
	if err != nil {
		return err
	}
	if _, err := measure("Undoing the recall", "/v1/recalls/"+recall.ID+"/undo", "", "/v1/recalls/"); err != nil {
		return err
	}
	resend, err := measure("Resend for everyone", "/v1/recoveries", period, "/v1/recoveries/")
	if err == nil && (recall.Undelivered != shops*eventsPerShop || resend.Delivered != recall.Undelivered) {
		return fmt.Errorf("%d deliveries were recalled and %d resent", recall.Undelivered, resend.Delivered)
	}
	return err
}

// causeOutage makes the shops, and lets each of their deliveries fail once. It returns that period in JSON.
func (b *bench) causeOutage(platform client) (string, error) {
	since := time.Now()
	b.receiver.outageRequests.Store(0)
	b.receiver.isDown.Store(true)
	defer b.receiver.isDown.Store(false)
	plan := shopPlan{address: b.receiver.plain.URL + outagePath, refusedEvents: eventsPerShop}
	if err := b.createShops(platform, shops, func(int) shopPlan { return plan }); err != nil {
		return "", err
	}
	for waited := time.Duration(0); b.receiver.outageRequests.Load() < shops*eventsPerShop; waited += time.Second {
		if waited > 5*stallLimit {
			return "", errors.New("not every delivery had its first attempt")
		}
		time.Sleep(time.Second)
	}
	period := fmt.Sprintf(`{"since":%q,"until":%q}`,
		since.Format(time.RFC3339Nano), time.Now().Format(time.RFC3339Nano))
	time.Sleep(time.Second) // The last results are still being recorded.
	return period, nil
}

// operationRun is how long an operation took, and the delays of the bystander's events meanwhile.
type operationRun struct {
	answeredIn, took time.Duration
	delaysMS         []float64
}

// runBeside posts to path, and follows the operation under list until it has ended, while the bystander publishes.
func (b *bench) runBeside(
	bystander *server, platform client, path, body, list string,
) (ended operation, run operationRun, err error) {
	running, stop := context.WithCancel(b.ctx)
	var publishing errgroup.Group
	publishing.Go(func() error {
		for running.Err() == nil {
			found, err := b.drive(pacedOrders(quietPerSecond, 2), bystander)
			if err != nil {
				return err
			}
			run.delaysMS = append(run.delaysMS, found.delaysMS...)
		}
		return nil
	})
	start := time.Now()
	err = platform.decode(b.ctx, http.MethodPost, path, body, &ended)
	run.answeredIn = time.Since(start)
	for err == nil && (ended.Status == "running" || ended.Status == "undoing") {
		time.Sleep(time.Second)
		err = platform.decode(b.ctx, http.MethodGet, list+ended.ID, "", &ended)
	}
	run.took = time.Since(start)
	stop()
	err = errors.Join(err, publishing.Wait())
	return ended, run, err
}
