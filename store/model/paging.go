package model

import (
	"cmp"
	"fmt"
	"strconv"
)

// Position is a row's place in a list. Seq orders the rows that share a millisecond, so paging returns each row once
// whatever is inserted meanwhile.
type Position struct {
	At  Millis
	Seq int64
}

// cursorTimeDigits is how many of a cursor's hex digits hold the time.
const cursorTimeDigits = 12

// Cursor returns the position as callers see it.
func (p Position) Cursor() string { return fmt.Sprintf("%012x%012x", int64(p.At), p.Seq) }

// ParseCursor is the inverse of Cursor. It reports false for any text that Cursor would not write.
func ParseCursor(cursor string) (Position, bool) {
	if len(cursor) <= cursorTimeDigits {
		return Position{}, false
	}
	at, atErr := strconv.ParseUint(cursor[:cursorTimeDigits], 16, 63)
	seq, seqErr := strconv.ParseUint(cursor[cursorTimeDigits:], 16, 63)
	if atErr != nil || seqErr != nil {
		return Position{}, false
	}
	position := Position{At: Millis(at), Seq: int64(seq)}
	return position, position.Cursor() == cursor
}

// Compare orders positions from oldest to newest.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.At, other.At), cmp.Compare(p.Seq, other.Seq))
}

// PageBytes is the size at which a page of large rows ends, however few it has.
const PageBytes = 1 << 20

// Page asks for the rows that follow After, or for the first ones if After is zero.
type Page struct {
	Limit int
	After Position
}

// List is one page of rows, newest first.
type List[Row any] struct {
	Rows []Row
	// Next is the cursor of the following page, or empty on the last.
	Next string
}

// PageOf returns one page of a short list that is in memory whole, newest first.
func PageOf[Row any](all []Row, page Page, positionOf func(Row) Position) List[Row] {
	var list List[Row]
	for _, row := range all {
		if page.After != (Position{}) && positionOf(row).Compare(page.After) >= 0 {
			continue
		}
		if len(list.Rows) == page.Limit {
			list.Next = positionOf(list.Rows[page.Limit-1]).Cursor()
			break
		}
		list.Rows = append(list.Rows, row)
	}
	return list
}
