package db

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// Rows are the values of a statement that works on many rows at once, which costs either database far less than a
// statement for each. The statement has the placeholder :rows where a VALUES list could be, and no other argument:
//
//	INSERT INTO notes (seq, text) :rows
//	WITH given (seq, text) AS (:rows) SELECT …
//
// A value is an int64, a bool, a string or a []byte, and of the same type in every row.
// An engine may split the rows among several statements, in their order.
type Rows [][]any

// RowsOf returns a row for each seq.
func RowsOf(seqs []int64) Rows {
	rows := make(Rows, len(seqs))
	for i, seq := range seqs {
		rows[i] = []any{seq}
	}
	return rows
}

const rowsMark = ":rows"

// ExecRows runs a statement that has a :rows placeholder. With no rows it does nothing.
func (tx *Tx) ExecRows(statement string, rows Rows) {
	for part := range tx.split(statement, rows) {
		tx.ExecForRows(part.rows, part.Text, part.Args...)
	}
}

// InsertRows runs a plain INSERT that has a :rows placeholder, and returns the seq that each row got.
func (tx *Tx) InsertRows(statement string, rows Rows) ([]int64, error) {
	seqs := make([]int64, 0, len(rows))
	for part := range tx.split(statement, rows) {
		if tx.failure != nil {
			break
		}
		tx.work += part.rows - 1
		tx.countWork(part.Args)
		tx.trace(part.Text, part.Args)
		inserted, err := tx.conn.insert(part.Text, part.Args)
		tx.setFailure(err)
		seqs = append(seqs, inserted...)
	}
	return seqs, tx.failure
}

// AllForRows runs a statement that has a :rows placeholder, and returns its result rows. Only the dispatcher's round
// may use it to change rows: the change may not count in Tx.work, and then a later error would not roll it back.
func AllForRows[Row any](tx *Tx, columns Columns[Row], statement string, rows Rows) ([]Row, error) {
	var all []Row
	for part := range tx.split(statement, rows) {
		found, err := All(tx, columns, part.Text, part.Args...)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, tx.failure
}

// bulkPart is a statement that an engine can run, for some of the rows.
type bulkPart struct {
	Query
	rows int
}

func (tx *Tx) split(statement string, rows Rows) iter.Seq[bulkPart] {
	if tx.IsPostgres() && len(rows) > 0 {
		return slices.Values([]bulkPart{asArrays(statement, rows)})
	}
	return func(yield func(bulkPart) bool) {
		for len(rows) > 0 {
			// Every count of rows is another statement to prepare and keep, so only powers of two are used.
			const mostRows = 32
			count := min(mostRows, 1<<(bits.Len(uint(len(rows)))-1))
			if !yield(asValues(statement, rows[:count])) {
				return
			}
			rows = rows[count:]
		}
	}
}

// asValues builds the statement for SQLite. Its parameters are unnumbered, because finding one by number is a search.
func asValues(statement string, rows Rows) bulkPart {
	row := "(?" + strings.Repeat(",?", len(rows[0])-1) + ")"
	values := "VALUES " + row + strings.Repeat(","+row, len(rows)-1)
	// Any failure rolls the whole transaction back, so SQLite need not copy each page to undo one statement.
	text := strings.Replace(statement, "INSERT INTO", "INSERT OR FAIL INTO", 1)
	text = strings.Replace(text, rowsMark, values, 1)
	return bulkPart{Query{Text: text, Args: slices.Concat(rows...)}, len(rows)}
}

// asArrays builds the statement for PostgreSQL, with an array for each column, so one plan serves any number of rows.
func asArrays(statement string, rows Rows) bulkPart {
	arrays := make([]any, len(rows[0]))
	parameters := make([]string, len(rows[0]))
	for i, value := range rows[0] {
		var sqlType string
		switch value.(type) {
		case int64:
			sqlType, arrays[i] = "BIGINT", columnOf[int64](rows, i)
		case bool:
			sqlType, arrays[i] = "BOOLEAN", columnOf[bool](rows, i)
		case string:
			sqlType, arrays[i] = "TEXT", columnOf[string](rows, i)
		default:
			sqlType, arrays[i] = "BYTEA", columnOf[[]byte](rows, i)
		}
		parameters[i] = fmt.Sprintf("CAST($%d AS %s[])", i+1, sqlType)
	}
	unnest := "SELECT * FROM unnest(" + strings.Join(parameters, ", ") + ")"
	return bulkPart{Query{Text: strings.Replace(statement, rowsMark, unnest, 1), Args: arrays}, len(rows)}
}

func columnOf[T any](rows Rows, column int) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = row[column].(T)
	}
	return values
}
