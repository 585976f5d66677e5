package db

import (
	"slices"
	"strconv"
	"strings"
)

// Query is a statement that is put together while running, because it has optional
// conditions or a list of values. Its text comes from constants; values only ever
// enter it as arguments. Each method returns a new Query.
type Query struct {
	Text string
	Args []any
}

// NewQuery starts a query. Each ? in text stands for the next of args.
func NewQuery(text string, args ...any) Query { return Query{}.Add(text, args...) }

// Add appends text, in which each ? stands for the next of args.
func (q Query) Add(text string, args ...any) Query {
	var numbered strings.Builder
	numbered.WriteString(q.Text)
	for i := range args {
		before, after, _ := strings.Cut(text, "?")
		numbered.WriteString(before + "$" + strconv.Itoa(len(q.Args)+i+1))
		text = after
	}
	numbered.WriteString(text)
	return Query{Text: numbered.String(), Args: slices.Concat(q.Args, args)}
}

// AddUnlessEmpty appends a condition on value, unless value is empty.
func (q Query) AddUnlessEmpty(text, value string) Query {
	if value == "" {
		return q
	}
	return q.Add(text, value)
}

// InListStep is the multiple to which In and InTexts pad their lists.
const InListStep = 50

// In appends "IN (…)". Every length of list is another statement to prepare and
// keep, so the list is padded with zeros, which match no row, to a multiple of InListStep.
func (q Query) In(seqs []int64) Query { return addPaddedList(q, seqs) }

// InTexts appends "IN (…)" for strings, padded with empty strings as In pads with zeros.
func (q Query) InTexts(texts []string) Query { return addPaddedList(q, texts) }

func addPaddedList[T int64 | string](q Query, values []T) Query {
	var args []any
	for _, value := range values {
		args = append(args, value)
	}
	var padding T
	for len(args) == 0 || len(args)%InListStep != 0 {
		args = append(args, padding)
	}
	return q.Add(" IN (?"+strings.Repeat(", ?", len(args)-1)+")", args...)
}

// Values appends a table with one row for each text, in a column that both databases call column1.
func (q Query) Values(texts []string) Query {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = text
	}
	const row = "(CAST(? AS TEXT))"
	return q.Add("(VALUES "+row+strings.Repeat(", "+row, len(args)-1)+")", args...)
}

// Limit appends a LIMIT. Without the cast, SQLite would compile the statement anew for every value.
func (q Query) Limit(n int) Query { return q.Add(" LIMIT CAST(? AS BIGINT)", n) }

// Within returns the query between two pieces of text that have no arguments, to make it a subquery.
func (q Query) Within(before, after string) Query {
	return Query{Text: before + q.Text + after, Args: q.Args}
}

// LateralJoin returns a join that looks up the rows of an aliased table by an index, for each row of the tables before
// it. SQLite keeps the order of a CROSS JOIN. PostgreSQL does not: with many filters it expects a single row, and reads
// that table first and whole. It does not reorder around a subquery with an OFFSET.
func (d *DB) LateralJoin(table, alias, condition string) string {
	if d.isPostgres {
		rows := `SELECT * FROM ` + table + ` ` + alias + ` WHERE ` + condition
		return ` CROSS JOIN LATERAL (` + rows + ` OFFSET 0) ` + alias
	}
	return ` CROSS JOIN ` + table + ` ` + alias + ` ON ` + condition
}
