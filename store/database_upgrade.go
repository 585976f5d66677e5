package store

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/model"
)

// unfinishedUpgradeSetting is set by a migration whose work needs the secret key, or logic that SQL cannot express.
const unfinishedUpgradeSetting = "unfinished_upgrade"

// Rewrites update the rows of earlier releases. Each function must be idempotent, since it may get a row twice.
type Rewrites struct {
	// Destination may change the URL, the credentials and CertificateExpiresAt.
	Destination func(*model.Destination) error
	// AuditEntry may change the target's name and the changes.
	AuditEntry    func(*model.AuditEntry)
	AttemptURL    func(string) string
	PlatformEvent func(body []byte) []byte
}

// FinishUpgrade applies the rewrites if a migration has asked for them. It is many
// transactions, and starts again at the next call if it is interrupted.
func (s *Store) FinishUpgrade(ctx context.Context, r Rewrites) error {
	_, err := s.setting(ctx, unfinishedUpgradeSetting)
	if errors.Is(err, model.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, walk := range []struct {
		table, seq string
		rewrite    func(tx *db.Tx, first, last int64) error
	}{
		{"destinations", "seq", r.destinations},
		{"audit_entries", "seq", r.auditEntries},
		{"attempts", "delivery_seq", r.attempts},
		{"events", "seq", r.platformEvents},
		{"deliveries", "seq", markEarlierArrivals},
	} {
		if err := s.inRanges(ctx, walk.table, walk.seq, walk.rewrite); err != nil {
			return err
		}
	}
	return s.db.Write(ctx, "finish the upgrade", func(tx *db.Tx) error {
		tx.Exec(`DELETE FROM settings WHERE name = $1`, unfinishedUpgradeSetting)
		// Inserting a finished erasure triggers a wipe, which removes the old values from the database's files.
		tx.Exec(`
			INSERT INTO erasures (
				workspace_seq, object_kind, object_id, last_event_seq, last_key_seq, created_at, due_at, left_traces)
			VALUES (0, '', '', 0, 0, 0, 0, TRUE)`)
		return nil
	})
}

// inRanges calls rewrite for one range of a table's seqs after the other, each in a transaction of its own.
func (s *Store) inRanges(ctx context.Context, table, seq string, rewrite func(*db.Tx, int64, int64) error) error {
	const seqsPerRange = 2000
	for reached := int64(0); ; {
		first, err := db.Write(ctx, s.db, "upgrade "+table, func(tx *db.Tx) (int64, error) {
			first, err := db.One(tx, db.Scalar[int64],
				`SELECT COALESCE(min(`+seq+`), 0) FROM `+table+` WHERE `+seq+` > $1`, reached)
			if err != nil || first == 0 {
				return 0, err
			}
			return first, rewrite(tx, first, first+seqsPerRange-1)
		})
		if err != nil || first == 0 {
			return err
		}
		reached = first + seqsPerRange - 1
	}
}

func (r Rewrites) destinations(tx *db.Tx, first, last int64) error {
	destinations, err := db.All(tx, destinationColumns, selectDestinations+` WHERE seq BETWEEN $1 AND $2`, first, last)
	for _, before := range destinations {
		d := before
		if err := r.Destination(&d); err != nil {
			return err
		}
		if d.URL != before.URL || d.CertificateExpiresAt != before.CertificateExpiresAt {
			// Another node may have finished first, and an owner may have edited the destination there since.
			tx.Exec(`
				UPDATE destinations SET url = $3, credentials = $4, certificate_expires_at = $5
				WHERE seq = $1 AND credentials = $2`,
				d.Seq, before.Credentials, d.URL, d.Credentials, d.CertificateExpiresAt)
		}
	}
	return err
}

func (r Rewrites) auditEntries(tx *db.Tx, first, last int64) error {
	entries, err := db.All(tx, auditListing.Columns, auditListing.SelectBySeq+` BETWEEN $1 AND $2`, first, last)
	for _, before := range entries {
		e := before
		r.AuditEntry(&e)
		if !reflect.DeepEqual(e, before) {
			tx.Exec(`UPDATE audit_entries SET target_name = $2, changes = $3 WHERE seq = $1`,
				e.Seq, e.Target.Name, e.Changes)
		}
	}
	return err
}

// attempts rewrites the URLs of attempts. It loads a range's rows only if one of its few URLs changes, which is rare.
func (r Rewrites) attempts(tx *db.Tx, first, last int64) error {
	const inRange = ` FROM attempts WHERE delivery_seq BETWEEN $1 AND $2`
	addresses, err := db.All(tx, db.Scalar[string], `SELECT DISTINCT url`+inRange, first, last)
	changed := map[string]string{}
	for _, before := range addresses {
		if after := r.AttemptURL(before); after != before {
			changed[before] = after
		}
	}
	if err != nil || len(changed) == 0 {
		return err
	}
	type sent struct {
		deliverySeq int64
		url         string
	}
	columns := func(s *sent) []any { return []any{&s.deliverySeq, &s.url} }
	rows, err := db.All(tx, columns, `SELECT DISTINCT delivery_seq, url`+inRange, first, last)
	for _, row := range rows {
		if after, isChanged := changed[row.url]; isChanged {
			tx.Exec(`UPDATE attempts SET url = $3 WHERE delivery_seq = $1 AND url = $2`,
				row.deliverySeq, row.url, after)
		}
	}
	return err
}

func (r Rewrites) platformEvents(tx *db.Tx, first, last int64) error {
	columns := func(e *model.Event) []any { return []any{&e.Seq, (*storedBody)(&e.Body)} }
	events, err := db.All(tx, columns,
		`SELECT seq, body FROM events WHERE workspace_seq = $3 AND source <> 'test' AND seq BETWEEN $1 AND $2`,
		first, last, model.PlatformSeq)
	for _, e := range events {
		if after := r.PlatformEvent(e.Body); !bytes.Equal(after, e.Body) {
			tx.Exec(`UPDATE events SET body = $2 WHERE seq = $1`, e.Seq, packBody(after))
		}
	}
	return err
}

// markEarlierArrivals finds the deliveries that were resent after they had arrived. SQL cannot tell their 2xx responses
// from a firewall's.
func markEarlierArrivals(tx *db.Tx, first, last int64) error {
	resent, err := db.All(tx, db.Scalar[int64], `
		SELECT seq FROM deliveries d
		WHERE seq BETWEEN $1 AND $2 AND cycle > 1 AND (status || '' <> 'succeeded' OR challenged)
			AND (SELECT count(*) FROM attempts a
				WHERE a.delivery_seq = d.seq AND a.status_code BETWEEN 200 AND 299) > 0`,
		first, last)
	if err != nil {
		return err
	}
	var arrived []int64
	for _, delivery := range resent {
		attempts, err := findAttempts(tx, delivery)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(attempts, model.Attempt.Arrived) {
			arrived = append(arrived, delivery)
		}
	}
	for some := range slices.Chunk(arrived, batchSize) {
		if err := markArrivedBefore(tx, some); err != nil {
			return err
		}
	}
	return nil
}
