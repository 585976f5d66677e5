package db

import (
	"errors"
	"strings"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Columns returns where each column of a query is scanned to, within row.
type Columns[Row any] func(row *Row) []any

// Scalar is the Columns of a query that has one column.
func Scalar[T any](value *T) []any { return []any{value} }

// Each calls visit for the rows of a query, until it returns false. Visit must not use tx.
func Each[Row any](tx *Tx, columns Columns[Row], visit func(Row) bool, statement string, args ...any) error {
	queue(tx, columns, visit, statement, args)
	return tx.flush()
}

// queue starts a query, whose rows have been visited by the end of the next flush.
func queue[Row any](tx *Tx, columns Columns[Row], visit func(Row) bool, statement string, args []any) {
	if tx.failure != nil {
		return
	}
	if strings.Contains(statement, "RETURNING") {
		// This changes something, so a group has to roll back if the write then returns an error.
		tx.countWork(args)
	}
	tx.trace(statement, args)
	read := func(rows cursor) error { return scanRows(rows, columns, visit) }
	tx.setFailure(tx.conn.query(statement, args, read))
}

func (tx *Tx) flush() error {
	if tx.failure == nil {
		tx.setFailure(tx.conn.flush())
	}
	return tx.failure
}

func scanRows[Row any](rows cursor, columns Columns[Row], visit func(Row) bool) error {
	var row Row
	targets := columns(&row)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if !visit(row) {
			break
		}
	}
	return nil
}

// All returns the rows of a query.
func All[Row any](tx *Tx, columns Columns[Row], statement string, args ...any) ([]Row, error) {
	var rows []Row
	collect := func(row Row) bool {
		rows = append(rows, row)
		return true
	}
	if err := Each(tx, columns, collect, statement, args...); err != nil {
		return nil, err
	}
	return rows, nil
}

// AllOfEach returns the rows of each query. On PostgreSQL they share one round trip.
func AllOfEach[Row any](tx *Tx, columns Columns[Row], queries []Query) ([][]Row, error) {
	rows := make([][]Row, len(queries))
	for i, query := range queries {
		collect := func(row Row) bool {
			rows[i] = append(rows[i], row)
			return true
		}
		queue(tx, columns, collect, query.Text, query.Args)
	}
	return rows, tx.flush()
}

// One returns a query's only row, or model.ErrNotFound.
func One[Row any](tx *Tx, columns Columns[Row], statement string, args ...any) (Row, error) {
	return onlyRow(All(tx, columns, statement, args...))
}

func onlyRow[Row any](rows []Row, err error) (Row, error) {
	var none Row
	if err != nil {
		return none, err
	}
	if len(rows) == 0 {
		return none, model.ErrNotFound
	}
	return rows[0], nil
}

// Optional takes the results of One, and turns model.ErrNotFound into a nil row.
func Optional[Row any](row Row, err error) (*Row, error) {
	if errors.Is(err, model.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &row, nil
}

// CheckLimit returns model.ErrLimitReached unless the query counts fewer than limit.
func CheckLimit(tx *Tx, limit int, statement string, args ...any) error {
	count, err := One(tx, Scalar[int], statement, args...)
	if err != nil {
		return err
	}
	if count >= limit {
		return model.ErrLimitReached
	}
	return nil
}
