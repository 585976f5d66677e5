package db

import (
	"fmt"
	"runtime/debug"

	"github.com/arauto-webhooks/arauto/store/model"
)

// connection runs the statements of one transaction, in the order in which it is given them.
type connection interface {
	// query and exec may hold the statement back until flush, insert, change or the commit.
	query(statement string, args []any, read func(cursor) error) error
	exec(statement string, args []any) error
	flush() error
	// insert runs an INSERT at once, and returns the seqs of its rows in their order.
	insert(statement string, args []any) ([]int64, error)
	// change runs a statement at once, and returns how many rows it changed.
	change(statement string, args []any) (int64, error)
}

// cursor is the rows of a query, as either driver gives them.
type cursor interface {
	Next() bool
	Scan(targets ...any) error
}

// Tx is a transaction. The database's first failure sticks to it: later statements
// do nothing, those with a result return that failure, and nothing is committed.
type Tx struct {
	db      *DB
	conn    connection
	failure error
	// work, lastLock and keepsVersion are about the current write, of which a group has several. work counts one for
	// each statement that changes something, and one for each page of its blobs.
	work         int
	lastLock     Lock
	keepsVersion bool

	bumpsVersion bool
	afterCommit  []func()
	notified     []model.Notification
	changedFeeds []feedChange
	cache        cache
	// queuedWorkspaces are the first of those that had a write waiting when the transaction began.
	queuedWorkspaces []int64
	appendBuffer     AppendBuffer
	sums             Sums
}

// IsPostgres reports whether the transaction runs on PostgreSQL, where other writers run at the same time.
func (tx *Tx) IsPostgres() bool { return tx.db.isPostgres }

// Exec runs a statement whose result is not needed.
func (tx *Tx) Exec(statement string, args ...any) {
	if tx.failure != nil {
		return
	}
	tx.countWork(args)
	tx.trace(statement, args)
	tx.setFailure(tx.conn.exec(statement, args))
}

// ExecForRows runs a statement like Exec, and counts it as that many rows of work for the fair queue.
func (tx *Tx) ExecForRows(rows int, statement string, args ...any) {
	tx.work += rows - 1
	tx.Exec(statement, args...)
}

// Change runs a statement and returns the number of rows that it changed.
func (tx *Tx) Change(statement string, args ...any) (int64, error) {
	if tx.failure != nil {
		return 0, tx.failure
	}
	tx.countWork(args)
	tx.trace(statement, args)
	changed, err := tx.conn.change(statement, args)
	tx.setFailure(err)
	return changed, tx.failure
}

func (tx *Tx) countWork(args []any) {
	tx.work++
	for _, arg := range args {
		switch arg := arg.(type) {
		case []byte:
			tx.work += Pages(arg)
		case [][]byte:
			tx.work += Pages(arg...)
		}
	}
}

// Pages returns the number of whole 4 KiB pages in blobs, which counts as work on top of their rows.
func Pages(blobs ...[]byte) (pages int) {
	const pageBytes = 4 << 10
	for _, blob := range blobs {
		pages += len(blob) / pageBytes
	}
	return pages
}

func (tx *Tx) trace(statement string, args []any) {
	if tracer := tx.db.tracer.Load(); tracer != nil {
		(*tracer)(statement, args)
	}
}

func (tx *Tx) setFailure(cause error) {
	if cause != nil && tx.failure == nil {
		tx.failure = storageFailure(cause)
	}
}

// run calls fn and returns the transaction's error. A failure of the database comes first, since whatever
// fn returned may only follow from it. A panic becomes an error too, because on the group writer's
// goroutine it would end the process.
func (tx *Tx) run(fn func(*Tx) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: panic in a transaction: %v\n%s", errBug, cause, debug.Stack())
		}
	}()
	err = fn(tx)
	if tx.failure != nil {
		return tx.failure
	}
	return err
}
