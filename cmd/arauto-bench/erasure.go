package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// erasure times how long erased text stays in SQLite's files: one buyer's, and then a whole workspace's.
func (b *bench) erasure() error {
	quiet, installed, err := b.serveNew(b.receiver.plain.URL + fastPath)
	if err != nil {
		return err
	}
	defer quiet.stop()
	platform := quiet.with("Authorization", "Bearer "+platformToken)
	fields := strings.NewReader(`{"name":"Leaving","external_id":"leaving"}`)
	if _, err := platform.call(b.ctx, http.MethodPost, "/v1/workspaces", fields); err != nil {
		return err
	}
	leaving := platform.with("X-Hubfy-Workspace-Id", "leaving")
	if _, err := leaving.subscribe(b.ctx, "order.*", b.receiver.plain.URL+fastPath); err != nil {
		return err
	}
	history := orders(10 * b.Events)
	history.types = []string{"order.updated"}
	if _, err := b.drive(history, &server{client: leaving}); err != nil {
		return err
	}
	if err := b.eraseBuyer(leaving, installed); err != nil {
		return err
	}

	// This is how each of the workspace's events ends. Its other fixed phrases are not stored as text.
	const eventsText = `order.updated"}`
	if err := expectInFiles(installed, eventsText); err != nil {
		return err
	}
	if _, err := platform.call(b.ctx, http.MethodDelete, "/v1/workspaces/leaving", nil); err != nil {
		return err
	}
	var beside measurement
	var publishing errgroup.Group
	publishing.Go(func() (err error) {
		beside, err = b.drive(pacedOrders(quietPerSecond, 10), quiet)
		return err
	})
	took, err := b.awaitWiping(installed, eventsText)
	if err := cmp.Or(err, publishing.Wait()); err != nil {
		return err
	}
	b.report(fmt.Sprintf("Erasing a workspace with %d events", history.events), "",
		"gone from the files in %.0f s; another's p50 %.1f ms, p99 %.0f ms",
		took.Seconds(), beside.delayMS, beside.slowDelayMS)
	return nil
}

func (b *bench) eraseBuyer(shop client, installed installation) error {
	const buyer = "buyer@bench.example"
	product := strings.NewReader(`{"note":"` + buyer + `"}`)
	if _, err := shop.call(b.ctx, http.MethodPut, "/v1/objects/product/pro_1", product); err != nil {
		return err
	}
	if err := expectInFiles(installed, buyer); err != nil {
		return err
	}
	if _, err := shop.call(b.ctx, http.MethodPost, "/v1/objects/product/pro_1/erase", nil); err != nil {
		return err
	}
	took, err := b.awaitWiping(installed, buyer)
	if err != nil {
		return err
	}
	file, err := os.Stat(filepath.Join(installed.folder, "arauto.db"))
	if err != nil {
		return err
	}
	b.report(fmt.Sprintf("Erasing an object from a file of %d MiB", file.Size()>>20), "under 60 s",
		"gone from the files in %.0f s", took.Seconds())
	return nil
}

// awaitWiping searches the files every second, and returns how long text was still found.
func (b *bench) awaitWiping(installed installation, text string) (time.Duration, error) {
	start := time.Now()
	for time.Since(start) < 10*time.Minute && b.ctx.Err() == nil {
		time.Sleep(time.Second)
		if isFound, err := isInFiles(installed, text); err != nil || !isFound {
			return time.Since(start), err
		}
	}
	return 0, errors.New("erased text is still in the files")
}

// expectInFiles fails unless text is in the files, so that text that was never stored cannot count as wiped.
func expectInFiles(installed installation, text string) error {
	isFound, err := isInFiles(installed, text)
	if err == nil && !isFound {
		return fmt.Errorf("%s is not in the files even before it is erased", text)
	}
	return err
}

// isInFiles searches the database and its WAL.
func isInFiles(installed installation, text string) (bool, error) {
	log, logErr := os.ReadFile(filepath.Join(installed.folder, "arauto.db-wal"))
	database, err := os.ReadFile(filepath.Join(installed.folder, "arauto.db"))
	return bytes.Contains(log, []byte(text)) || bytes.Contains(database, []byte(text)), cmp.Or(logErr, err)
}
