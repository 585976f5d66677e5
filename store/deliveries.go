package store

import (
	"context"
	"strings"
)

// Status is where a delivery stands.
type Status string

// The statuses. Held is never stored: it is Pending on a paused destination.
const (
	Pending   Status = "pending"
	Held      Status = "held"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Skipped   Status = "skipped"
)

// Statuses lists every status.
var Statuses = []Status{Pending, Held, Succeeded, Failed, Skipped}

// SkipReason is why a delivery was skipped.
type SkipReason string

// The reasons for skipping.
const (
	SkippedBacklog   SkipReason = "backlog_skipped"
	SkippedDeleted   SkipReason = "destination_deleted"
	SkippedExpired   SkipReason = "expired"
	SkippedCancelled SkipReason = "recovery_cancelled"
)

// Delivery is one event's way to one destination.
type Delivery struct {
	// Position holds the time at which the event was received.
	Position
	EventID   string
	EventType string
	ObjectID  string
	// Destination holds only what names it, and whether it is deleted.
	Destination Destination
	Status      Status
	SkipReason  SkipReason
	Cycle       int
	// Attempts, LastStatusCode and LastFailure are those of the current cycle.
	Attempts       int
	LastStatusCode int
	LastFailure    Failure
	DueAt          Millis
}

// ID is made from the delivery's position, so it needs no column or index.
func (d Delivery) ID() string { return "dlv_" + d.String() }

// shownStatus is a delivery's status once pause and cut-off are taken into account.
const shownStatus = `CASE WHEN d.status <> 'pending' THEN d.status WHEN d.epoch < t.epoch THEN 'skipped'
	WHEN t.paused_at > 0 THEN 'held' ELSE 'pending' END`

// CROSS JOIN fixes the order in which SQLite reads the tables.
const selectDelivery = `SELECT d.received_at, d.seq, e.id, d.type, e.object_id, t.seq, t.id, t.url, t.description, t.deleted_at, ` + shownStatus + `,
		CASE WHEN d.status = 'skipped' THEN d.skip_reason WHEN d.status <> 'pending' OR d.epoch >= t.epoch THEN ''
			WHEN t.deleted_at > 0 THEN 'destination_deleted' ELSE 'backlog_skipped' END,
		d.cycle, d.attempts, d.last_status_code, d.last_failure, d.due_at
	FROM deliveries d CROSS JOIN events e CROSS JOIN destinations t WHERE e.seq = d.event_seq AND t.seq = d.destination_seq AND `

func deliveryColumns(d *Delivery) []any {
	to := &d.Destination
	return []any{
		&d.At, &d.Seq, &d.EventID, &d.EventType, &d.ObjectID, &to.Seq, &to.ID, &to.URL, &to.Description, &to.DeletedAt, &d.Status,
		&d.SkipReason, &d.Cycle, &d.Attempts, &d.LastStatusCode, &d.LastFailure, &d.DueAt,
	}
}

func (t *tx) delivery(workspace int64, id string) (Delivery, error) {
	cursor, prefixed := strings.CutPrefix(id, "dlv_")
	position, valid := ParsePosition(cursor)
	if !prefixed || !valid {
		return Delivery{}, ErrNotFound
	}
	return one(t, deliveryColumns, selectDelivery+`d.seq = $1 AND d.received_at = $2 AND d.workspace_seq = $3`, position.Seq, position.At, workspace)
}

func (t *tx) deliveryOf(eventID string, d Destination) (Delivery, error) {
	return one(t, deliveryColumns, selectDelivery+`d.event_seq = (SELECT seq FROM events WHERE workspace_seq = $1 AND id = $2)
		AND d.destination_seq = $3`, d.WorkspaceSeq, eventID, d.Seq)
}

// DeliveriesOf returns all deliveries of one event.
func (s *Store) DeliveriesOf(ctx context.Context, e Event) ([]Delivery, error) {
	return readMany(ctx, s, deliveryColumns, selectDelivery+`d.event_seq = $1 ORDER BY d.destination_seq`, e.Seq)
}

// Failure is why an attempt got no HTTP status.
type Failure string

// The failures. They are stored, so their values never change.
const (
	NameNotFound         Failure = "name_not_found"
	LookupFailed         Failure = "lookup_failed"
	AddressNotPublic     Failure = "address_not_public"
	ConnectionRefused    Failure = "connection_refused"
	Unreachable          Failure = "unreachable"
	ConnectionClosed     Failure = "connection_closed"
	CertificateExpired   Failure = "certificate_expired"
	CertificateWrongHost Failure = "certificate_wrong_host"
	CertificateUntrusted Failure = "certificate_untrusted"
	HandshakeFailed      Failure = "tls_failed"
	LookupTimeout        Failure = "timeout_lookup"
	ConnectTimeout       Failure = "timeout_connect"
	HandshakeTimeout     Failure = "timeout_tls"
	ResponseTimeout      Failure = "timeout_response"
	BadResponse          Failure = "bad_response"
	InternalFailure      Failure = "internal"
)

// Attempt is one request to a destination, and what came of it.
type Attempt struct {
	Cycle      int
	Number     int
	StartedAt  Millis
	DurationMS int64
	// StatusCode is 0 when there was no answer; Failure and Error then say why.
	StatusCode int
	Failure    Failure
	Error      string
	URL        string
	// Headers are "Name: value" lines, with private values masked.
	RequestHeaders  string
	ResponseHeaders string
	ResponseBody    string
	// Truncated tells that the response went on after ResponseBody.
	Truncated bool
}

// Succeeded reports whether the receiver answered 2xx.
func (a Attempt) Succeeded() bool { return a.StatusCode >= 200 && a.StatusCode <= 299 }

const selectAttempt = `SELECT cycle, number, started_at, duration_ms, status_code, failure, error, url,
	request_headers, response_headers, response_body, truncated FROM attempts WHERE delivery_seq = $1`

func attemptColumns(a *Attempt) []any {
	return []any{
		&a.Cycle, &a.Number, &a.StartedAt, &a.DurationMS, &a.StatusCode, &a.Failure, &a.Error, &a.URL,
		&a.RequestHeaders, &a.ResponseHeaders, &a.ResponseBody, &a.Truncated,
	}
}

// History is a delivery with the attempts of all its cycles, oldest first.
type History struct {
	Delivery
	All []Attempt
}

// History finds a delivery by its id.
func (s *Store) History(ctx context.Context, workspace int64, id string) (History, error) {
	return snapshot(ctx, s, func(t *tx) (h History, err error) {
		if h.Delivery, err = t.delivery(workspace, id); err != nil {
			return h, err
		}
		h.All, err = many(t, attemptColumns, selectAttempt+` ORDER BY cycle, number`, h.Seq)
		return h, err
	})
}
