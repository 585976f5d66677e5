package store

import (
	"math"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// Lists are read from ranges. A range is a query for the columns "at" and "seq" of
// a stretch of one index that is ordered by those two, such as one destination's
// failed deliveries of one type. Merging the starts of a few ranges answers any mix
// of filters at a cost that does not grow with history, without an index for each mix.

// window is the part of a list that is wanted.
type window struct {
	model.Page
	model.Period
	oldestFirst bool
}

// bounds returns the positions that the window lies between, neither of them included.
func (w window) bounds() (oldest, newest model.Position) {
	oldest = model.Position{At: w.Since}
	newest = model.Position{At: w.End(), Seq: math.MaxInt64}
	switch {
	case w.After == model.Position{}:
	case w.oldestFirst && w.After.Compare(oldest) > 0:
		oldest = w.After
	case !w.oldestFirst && w.After.Compare(newest) < 0:
		newest = w.After
	}
	return oldest, newest
}

// compare orders positions as the window lists them.
func (w window) compare(a, b model.Position) int {
	if w.oldestFirst {
		return a.Compare(b)
	}
	return b.Compare(a)
}

// within returns the part of a range that lies within the window's bounds, however many rows that has.
func (w window) within(indexRange db.Query) db.Query {
	oldest, newest := w.bounds()
	return between(indexRange, oldest, newest)
}

func between(indexRange db.Query, oldest, newest model.Position) db.Query {
	return indexRange.Within(`SELECT at, seq FROM (`, `) index_range`).
		Add(` WHERE (at, seq) > (?, ?)`, oldest.At, oldest.Seq).
		Add(` AND (at, seq) < (?, ?)`, newest.At, newest.Seq)
}

func positionColumns(p *model.Position) []any { return []any{&p.At, &p.Seq} }

// mergeRanges returns the first positions of a window across all the ranges.
func mergeRanges(tx *db.Tx, w window, ranges ...db.Query) ([]model.Position, error) {
	order := ` ORDER BY at DESC, seq DESC`
	if w.oldestFirst {
		order = ` ORDER BY at, seq`
	}
	oldest, newest := w.bounds()
	var merged []model.Position
	for _, indexRange := range ranges {
		query := between(indexRange, oldest, newest).Add(order).Limit(w.Limit)
		found, err := db.All(tx, positionColumns, query.Text, query.Args...)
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
		if w.oldestFirst {
			newest = merged[w.Limit-1]
		} else {
			oldest = merged[w.Limit-1]
		}
	}
	return merged, nil
}

func seqsOf(positions []model.Position) []int64 {
	seqs := make([]int64, len(positions))
	for i, position := range positions {
		seqs[i] = position.Seq
	}
	return seqs
}

// pageWindow asks for one row more than the page holds, which shows whether another page follows.
func pageWindow(page model.Page, period model.Period) window {
	page.Limit++
	return window{Page: page, Period: period}
}

// listing says how the rows of a page are loaded once their positions are known.
type listing[Row any] struct {
	columns db.Columns[Row]
	// selectBySeq is followed by "IN (…)" and then by orderBy.
	selectBySeq string
	orderBy     string
}

func (l listing[Row]) page(
	tx *db.Tx, page model.Page, period model.Period, ranges ...db.Query,
) (model.List[Row], error) {
	var list model.List[Row]
	positions, err := mergeRanges(tx, pageWindow(page, period), ranges...)
	if err != nil || len(positions) == 0 {
		return list, err
	}
	if len(positions) > page.Limit {
		positions = positions[:page.Limit]
		list.Next = positions[page.Limit-1].Cursor()
	}
	query := db.NewQuery(l.selectBySeq).In(seqsOf(positions)).Add(" " + l.orderBy)
	list.Rows, err = db.All(tx, l.columns, query.Text, query.Args...)
	return list, err
}
