package store

import (
	"context"
	"math"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// missedFilterResults records which missed events pass the filters of a recovery's destination. Reading bodies would
// hold up the writer, so a step that lacks a result stops, and is run again once the events have been filtered.
type missedFilterResults struct {
	workspace int64
	filters   model.Filters
	passes    map[int64]bool
	// wanted are the events whose results the last step lacked.
	wanted []int64
}

// keepPassing returns the events that pass d's filters. If a result is missing or stale, it stores the events in
// v.wanted and returns model.ErrStaleFilters.
func (v *missedFilterResults) keepPassing(d model.Destination, events []int64) (passing []int64, err error) {
	filters := d.Filters
	if filters == "" {
		return events, nil
	}
	for _, seq := range events {
		passes, isKnown := v.passes[seq]
		if !isKnown || filters != v.filters {
			*v = missedFilterResults{workspace: d.WorkspaceSeq, filters: filters, wanted: events}
			return nil, model.ErrStaleFilters
		}
		if passes {
			passing = append(passing, seq)
		}
	}
	return passing, nil
}

func (s *Store) filterMissed(ctx context.Context, v *missedFilterResults, matcher model.FilterMatcher) error {
	query := db.NewQuery(`SELECT ` + eventFields + `, body FROM events WHERE seq`).In(v.wanted)
	v.passes = map[int64]bool{}
	for _, seq := range v.wanted {
		// This stays false for an event that has been pruned meanwhile.
		v.passes[seq] = false
	}

	workspace, err := s.People.Workspace(ctx, v.workspace)
	if err != nil {
		return err
	}
	passes := matcher(v.filters, workspace.Location())
	note := func(e model.Event) bool {
		v.passes[e.Seq] = passes(e)
		return true
	}
	_, err = db.Read(ctx, s.db.ForServer, "filter missed events", func(tx *db.Tx) (struct{}, error) {
		return struct{}{}, db.Each(tx, eventColumnsWithBody, note, query.Text, query.Args...)
	})
	return err
}

// quickCountBytes is how much of events' bodies a quick count reads before it gives up.
const quickCountBytes = 8 << 20

// countPassing counts the missed events in the ranges that passes accepts and that are not overtaken.
func (c *rangeCounter) countPassing(ranges []db.Query, passes func(model.Event) bool) int {
	bytesLeft := math.MaxInt
	if c.quick {
		bytesLeft = quickCountBytes
	}
	total := 0
	take := func(e model.Event) bool {
		if passes(e) {
			total++
		}
		bytesLeft -= len(e.Body)
		c.gaveUp = bytesLeft < 0
		return !c.gaveUp
	}
	for _, indexRange := range ranges {
		if !c.mayRead(indexRange) || c.err != nil {
			break
		}
		missed := indexRange.Add(isMissed, c.destination.Seq)
		if c.destination.Ordered {
			missed = eventRows.where(missed, c.destination.Seq, `NOT `+isOvertaken)
		}
		query := c.inPeriod(missed).
			Within(`SELECT e.type, e.source, e.body FROM (`, `) missed CROSS JOIN events e WHERE e.seq = missed.seq`)
		columns := func(e *model.Event) []any { return []any{&e.Type, &e.Source, (*storedBody)(&e.Body)} }
		c.err = db.Each(c.tx, columns, take, query.Text, query.Args...)
	}
	return total
}
