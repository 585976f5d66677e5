package main

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	importBatches = 20
	batchEvents   = 1000

	importedMark  = `"imported":true`
	importedEvent = `{"type":"order.created","data":{"object":{"id":"ord_old",` + importedMark + `}}}`
)

// batchOf returns the body of a batch that repeats one event the given number of times.
func batchOf(event string, times int) *strings.Reader {
	return strings.NewReader(`{"events":[` + strings.Join(slices.Repeat([]string{event}, times), ",") + `]}`)
}

// bulkImport times a destination's live orders while a bulk import for it is being accepted, and then is queued.
func (b *bench) bulkImport(database storage) error {
	s, _, err := b.serveOn(database, nil, b.receiver.plain.URL+slowPath)
	if err != nil {
		return err
	}
	defer s.stop()

	var accepting time.Duration
	var importing errgroup.Group
	importing.Go(func() error {
		importer := s.with("Arauto-Priority", "bulk")
		start := time.Now()
		for range importBatches {
			batch := batchOf(importedEvent, batchEvents)
			if _, err := importer.call(b.ctx, http.MethodPost, "/v1/events/batch", batch); err != nil {
				return err
			}
		}
		accepting = time.Since(start)
		return nil
	})
	live, err := b.drive(pacedOrders(20, 15), s)
	if err := cmp.Or(err, importing.Wait()); err != nil {
		return err
	}
	b.report("Live orders beside an import of 20,000, "+database.name, "",
		"p50 %.1f ms, p99 %.0f ms; the import was accepted in %.1f s",
		live.delayMS, live.slowDelayMS, accepting.Seconds())
	return nil
}
