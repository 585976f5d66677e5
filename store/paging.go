package store

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Position is a row's place in a list. The sequence orders rows that share a
// millisecond, so paging meets each row once whatever is inserted meanwhile.
type Position struct {
	At  Millis
	Seq int64
}

const positionTimeDigits = 12

// String returns the position as a cursor.
func (p Position) String() string { return fmt.Sprintf("%012x%012x", int64(p.At), p.Seq) }

// ParsePosition is the inverse of String.
func ParsePosition(cursor string) (Position, bool) {
	if len(cursor) <= positionTimeDigits {
		return Position{}, false
	}
	at, atErr := strconv.ParseUint(cursor[:positionTimeDigits], 16, 63)
	seq, seqErr := strconv.ParseUint(cursor[positionTimeDigits:], 16, 63)
	p := Position{Millis(at), int64(seq)}
	return p, atErr == nil && seqErr == nil && p.String() == cursor
}

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.At, other.At), cmp.Compare(p.Seq, other.Seq))
}

func positionColumns(p *Position) []any { return []any{&p.At, &p.Seq} }

func seqsOf(positions []Position) []int64 {
	seqs := make([]int64, len(positions))
	for i, p := range positions {
		seqs[i] = p.Seq
	}
	return seqs
}

// Period is a span of time with both ends included. An end that is 0 is open.
type Period struct{ Since, Until Millis }

func (p Period) end() Millis { return cmp.Or(p.Until, math.MaxInt64) }

// Page asks for the rows that follow After, or for the first ones if it is zero.
type Page struct {
	Limit int
	After Position
}

// List is one page of rows, newest first.
type List[T any] struct {
	Rows []T
	// Next is the cursor of the following page, or empty on the last.
	Next string
}

// window is the part of a list that merge reads.
type window struct {
	Page
	Period
	oldestFirst bool
}

// merge returns the first positions in w across streams. A stream selects the
// columns "at" and "seq" from a range of one index that is ordered by them.
// Reading the head of a few such ranges answers any mix of filters at a cost
// that does not grow with history, and without an index for each mix.
func (t *tx) merge(w window, streams ...query) ([]Position, error) {
	low, high := Position{w.Since, 0}, Position{w.end(), math.MaxInt64}
	near, far, order, sign := &high, &low, " ORDER BY at DESC, seq DESC", -1
	if w.oldestFirst {
		near, far, order, sign = &low, &high, " ORDER BY at, seq", 1
	}
	if w.After != (Position{}) && w.After.compare(*near) == sign {
		*near = w.After
	}
	var best []Position
	for _, stream := range streams {
		q := query{"SELECT at, seq FROM (" + stream.text + ") stream", stream.args}.
			add(" WHERE (at, seq) > (?, ?) AND (at, seq) < (?, ?)"+order, low.At, low.Seq, high.At, high.Seq).limit(w.Limit)
		found, err := many(t, positionColumns, q.text, q.args...)
		if err != nil {
			return nil, err
		}
		best = append(best, found...)
		slices.SortFunc(best, func(a, b Position) int { return sign * a.compare(b) })
		if len(best) >= w.Limit {
			best = best[:w.Limit]
			*far = best[w.Limit-1]
		}
	}
	return best, nil
}

// listing says how to load the rows of a page.
type listing[T any] struct {
	into columns[T]
	// selectBySeq ends in the column that holds the rows' seq.
	selectBySeq string
	order       string
}

func (l listing[T]) page(t *tx, page Page, period Period, streams ...query) (list List[T], err error) {
	positions, err := t.merge(window{Page: Page{page.Limit + 1, page.After}, Period: period}, streams...)
	if err != nil || len(positions) == 0 {
		return list, err
	}
	if len(positions) > page.Limit {
		positions = positions[:page.Limit]
		list.Next = positions[page.Limit-1].String()
	}
	q := newQuery(l.selectBySeq).in(seqsOf(positions)).add(" ORDER BY " + l.order)
	list.Rows, err = many(t, l.into, q.text, q.args...)
	return list, err
}
