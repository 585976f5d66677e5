// Package paging reads lists from index ranges, by keyset pagination.
//
// A range is a query for the columns "at" and "seq" of
// a stretch of one index that is ordered by those two, such as one destination's
// failed deliveries of one type. Merging the starts of a few ranges answers any mix
// of filters at a cost that does not grow with history, without an index for each mix.
package paging

import (
	"math"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Window is the part of a list that is wanted.
type Window struct {
	model.Page
	model.Period
	OldestFirst bool
}

// Bounds returns the positions that the window lies between, neither of them included.
func (w Window) Bounds() (oldest, newest model.Position) {
	oldest = model.Position{At: w.Since}
	newest = model.Position{At: w.End(), Seq: math.MaxInt64}
	switch {
	case w.After == model.Position{}:
	case w.OldestFirst && w.After.Compare(oldest) > 0:
		oldest = w.After
	case !w.OldestFirst && w.After.Compare(newest) < 0:
		newest = w.After
	}
	return oldest, newest
}

// compare orders positions as the window lists them.
func (w Window) compare(a, b model.Position) int {
	if w.OldestFirst {
		return a.Compare(b)
	}
	return b.Compare(a)
}

// Within returns the part of a range that lies within the window's bounds, however many rows that has.
func (w Window) Within(indexRange db.Query) db.Query {
	oldest, newest := w.Bounds()
	return between(indexRange, oldest, newest)
}

func between(indexRange db.Query, oldest, newest model.Position) db.Query {
	return indexRange.Within(`SELECT at, seq FROM (`, `) index_range`).
		Add(` WHERE (at, seq) > (?, ?)`, oldest.At, oldest.Seq).
		Add(` AND (at, seq) < (?, ?)`, newest.At, newest.Seq)
}

// PositionColumns scans a row of a range.
func PositionColumns(p *model.Position) []any { return []any{&p.At, &p.Seq} }

// MergeRanges returns the first positions of a window across all the ranges.
func MergeRanges(tx *db.Tx, w Window, ranges ...db.Query) ([]model.Position, error) {
	order := ` ORDER BY at DESC, seq DESC`
	if w.OldestFirst {
		order = ` ORDER BY at, seq`
	}
	oldest, newest := w.Bounds()
	var merged []model.Position
	for _, indexRange := range ranges {
		query := between(indexRange, oldest, newest).Add(order).Limit(w.Limit)
		found, err := db.All(tx, PositionColumns, query.Text, query.Args...)
		if err != nil {
			return nil, err
		}
		merged = append(merged, found...)
		slices.SortFunc(merged, w.compare)
		// The ranges of two filters can overlap.
		merged = slices.Compact(merged)
		if len(merged) < w.Limit {
			continue
		}
		// The window is full, so the remaining ranges need only be read up to its last row.
		merged = merged[:w.Limit]
		if w.OldestFirst {
			newest = merged[w.Limit-1]
		} else {
			oldest = merged[w.Limit-1]
		}
	}
	return merged, nil
}

// SeqsOf returns the seq of each position.
func SeqsOf(positions []model.Position) []int64 {
	seqs := make([]int64, len(positions))
	for i, position := range positions {
		seqs[i] = position.Seq
	}
	return seqs
}

// PageWindow asks for one row more than the page holds, which shows whether another page follows.
func PageWindow(page model.Page, period model.Period) Window {
	page.Limit++
	return Window{Page: page, Period: period}
}

// Listing says how the rows of a page are loaded once their positions are known.
type Listing[Row any] struct {
	Columns db.Columns[Row]
	// SelectBySeq is followed by "IN (…)" and then by OrderBy.
	SelectBySeq string
	OrderBy     string
}

// Page returns one page of the rows that the ranges have within a period.
func (l Listing[Row]) Page(
	tx *db.Tx, page model.Page, period model.Period, ranges ...db.Query,
) (model.List[Row], error) {
	var list model.List[Row]
	positions, err := MergeRanges(tx, PageWindow(page, period), ranges...)
	if err != nil || len(positions) == 0 {
		return list, err
	}
	if len(positions) > page.Limit {
		positions = positions[:page.Limit]
		list.Next = positions[page.Limit-1].Cursor()
	}
	query := db.NewQuery(l.SelectBySeq).In(SeqsOf(positions)).Add(" " + l.OrderBy)
	list.Rows, err = db.All(tx, l.Columns, query.Text, query.Args...)
	return list, err
}

// MaxScannedRows is how many rows of one range a page may scan for matches.
const MaxScannedRows = 2000

// BoundedPage is Page for ranges whose conditions pass over rows. scanned are the same ranges without those conditions.
// The page looks no further back than MaxScannedRows of each, so it can be short or empty and still have a next one.
func (l Listing[Row]) BoundedPage(
	tx *db.Tx, page model.Page, period model.Period, ranges, scanned []db.Query,
) (model.List[Row], error) {
	var horizon model.Millis
	for _, indexRange := range scanned {
		query := PageWindow(page, period).Within(indexRange).
			Add(` ORDER BY at DESC, seq DESC LIMIT 1 OFFSET CAST(? AS BIGINT)`, MaxScannedRows)
		beyond, err := db.Optional(db.One(tx, PositionColumns, query.Text, query.Args...))
		if err != nil {
			return model.List[Row]{}, err
		}
		if beyond != nil {
			horizon = max(horizon, beyond.At)
		}
	}
	period.Since = max(period.Since, horizon)
	list, err := l.Page(tx, page, period, ranges...)
	if list.Next == "" && horizon.IsSet() {
		list.Next = model.Position{At: horizon}.Cursor()
	}
	return list, err
}
