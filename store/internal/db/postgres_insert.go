package db

import (
	"slices"

	"github.com/jackc/pgx/v5"
)

func (c *postgresConn) insert(statement string, args []any) (seqs []int64, err error) {
	c.heldBack.Queue(statement+" RETURNING seq", args...).Query(func(rows pgx.Rows) (err error) {
		seqs, err = pgx.CollectRows(rows, pgx.RowTo[int64])
		return err
	})
	err = c.flush()
	// Rows take their numbers in their order, but need not be returned in it.
	slices.Sort(seqs)
	return seqs, err
}
