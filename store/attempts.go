package store

import (
	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

const attemptFields = `cycle, number, started_at, duration_ms, status_code, failure, error, url,
	request_headers, response_headers, response_body, truncated, request_body`

func attemptColumns(a *model.Attempt) []any {
	return []any{
		&a.Cycle, &a.Number, &a.StartedAt, &a.DurationMS, &a.StatusCode, &a.Failure, &a.Error, &a.URL,
		&a.RequestHeaders, &a.ResponseHeaders, &a.ResponseBody, &a.Truncated, &a.RequestBody,
	}
}

func attemptValues(delivery int64, a model.Attempt) []any {
	return []any{
		delivery,
		a.Cycle, a.Number, int64(a.StartedAt), a.DurationMS, a.StatusCode, string(a.Failure), a.Error, a.URL,
		a.RequestHeaders, a.ResponseHeaders, a.ResponseBody, a.Truncated, a.RequestBody,
	}
}

func insertAttempt(tx *db.Tx, delivery int64, a model.Attempt) {
	tx.Exec(`
		INSERT INTO attempts (delivery_seq, `+attemptFields+`)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)`,
		attemptValues(delivery, a)...)
}

// insertOvertakenAttempt is for an attempt whose delivery moved on while it ran. If
// a resend did that, the attempt is kept as the last of its cycle. If another node
// took the claim over, that node's attempt has the same number and is the one kept.
func insertOvertakenAttempt(tx *db.Tx, delivery int64, a model.Attempt) {
	tx.Exec(`
		INSERT INTO attempts (delivery_seq, `+attemptFields+`)
		SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14
		WHERE EXISTS (SELECT 1 FROM deliveries WHERE seq = CAST($1 AS BIGINT) AND cycle > CAST($2 AS BIGINT))
		ON CONFLICT DO NOTHING`,
		attemptValues(delivery, a)...)
}

// findAttempts returns a delivery's attempts, oldest first.
func findAttempts(tx *db.Tx, delivery int64) ([]model.Attempt, error) {
	return db.All(tx, attemptColumns,
		`SELECT `+attemptFields+` FROM attempts WHERE delivery_seq = $1 ORDER BY cycle, number`, delivery)
}

// findLastFailure returns a destination's latest failed attempt, or nil if none is kept.
func findLastFailure(tx *db.Tx, d model.Destination) (*model.Attempt, error) {
	if d.Health.LastFailedSeq == 0 {
		return nil, nil
	}
	return db.Optional(db.One(tx, attemptColumns, `
		SELECT `+attemptFields+` FROM attempts
		WHERE delivery_seq = $1 AND status_code NOT BETWEEN 200 AND 299
		ORDER BY cycle DESC, number DESC LIMIT 1`,
		d.Health.LastFailedSeq))
}

// findLastChallenge returns the last attempt of a destination's newest delivery that a firewall answered, or nil.
func findLastChallenge(tx *db.Tx, d model.Destination) (*model.Attempt, error) {
	return db.Optional(db.One(tx, attemptColumns, `
		SELECT `+attemptFields+` FROM attempts
		WHERE delivery_seq = (
			SELECT seq FROM deliveries WHERE destination_seq = $1 AND challenged ORDER BY received_at DESC LIMIT 1)
		ORDER BY cycle DESC, number DESC LIMIT 1`,
		d.Seq))
}
