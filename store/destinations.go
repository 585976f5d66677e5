package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Patterns are the event types that a destination subscribes to: names,
// "kind.*" or "*".
type Patterns []string

// Match reports whether the patterns cover an event type.
func (p Patterns) Match(eventType string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "*")
		return pattern == eventType || wild && strings.HasPrefix(eventType, prefix)
	})
}

// among returns the types that the patterns cover.
func (p Patterns) among(types []string) []string {
	return slices.DeleteFunc(slices.Clone(types), func(eventType string) bool { return !p.Match(eventType) })
}

// String returns the patterns as they are stored.
func (p Patterns) String() string { return strings.Join(p, " ") }

// Scan implements sql.Scanner.
func (p *Patterns) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("event types are stored as %T", value)
	}
	*p = strings.Fields(text)
	return nil
}

// Destination is a server that receives a workspace's events.
type Destination struct {
	Seq          int64
	ID           string
	WorkspaceSeq int64
	// URL never holds a password; that is in Credentials.
	URL         string
	Description string
	EventTypes  Patterns
	// Credentials are encrypted.
	Credentials      []byte
	StandardWebhooks bool
	// RateLimit is in attempts a second, and 0 for none.
	RateLimit float64
	CreatedAt Millis
	PausedAt  Millis
	ResumedAt Millis
	DeletedAt Millis
	RotatedAt Millis
	Health    Health

	epoch    int64
	cutoffAt Millis
}

// Name is what the owner calls the destination.
func (d Destination) Name() string {
	if d.Description != "" {
		return d.Description
	}
	_, rest, _ := strings.Cut(d.URL, "://")
	rest, _, _ = strings.Cut(rest, "?")
	host, path, hasPath := strings.Cut(rest, "/")
	if host = host[strings.LastIndexByte(host, '@')+1:]; hasPath && path != "" {
		return host + "/" + path
	}
	return host
}

// SkipBacklog makes every delivery that is waiting count as skipped, once the
// destination is saved. It is a cut-off, so its cost does not grow with the backlog.
func (d *Destination) SkipBacklog(now Millis) { d.epoch, d.cutoffAt = d.epoch+1, now }

const (
	destinationFields = `t.seq, t.id, t.workspace_seq, t.url, t.description, t.event_types, t.credentials,
		t.standard_webhooks, t.rate_limit, t.created_at, t.paused_at, t.resumed_at, t.deleted_at, t.rotated_at, t.epoch, t.cutoff_at,
		h.failing_since, h.failures, h.last_failed_seq, h.exhausted_at, h.exhaustion_told_at, h.incident_at`
	fromDestinations  = ` FROM destinations t JOIN destination_health h ON h.destination_seq = t.seq WHERE `
	selectDestination = `SELECT ` + destinationFields + fromDestinations
)

func destinationColumns(d *Destination) []any {
	return []any{
		&d.Seq, &d.ID, &d.WorkspaceSeq, &d.URL, &d.Description, &d.EventTypes, &d.Credentials,
		&d.StandardWebhooks, &d.RateLimit, &d.CreatedAt, &d.PausedAt, &d.ResumedAt, &d.DeletedAt, &d.RotatedAt, &d.epoch, &d.cutoffAt,
		&d.Health.FailingSince, &d.Health.Failures, &d.Health.lastFailedSeq, &d.Health.ExhaustedAt, &d.Health.ExhaustionToldAt, &d.Health.IncidentAt,
	}
}

func (t *tx) destination(workspace int64, id string) (Destination, error) {
	return one(t, destinationColumns, selectDestination+`t.id = $2 AND t.workspace_seq = $1`, workspace, id)
}

// lockDestination returns a destination that will not change before t ends, or
// ErrDeleted.
func (t *tx) lockDestination(workspace int64, id string) (Destination, error) {
	t.lock("destination ", id)
	d, err := t.destination(workspace, id)
	if err == nil && d.DeletedAt.IsSet() {
		return d, ErrDeleted
	}
	return d, err
}

// CreateDestination adds d, or returns ErrLimit if its workspace has most already.
func (s *Store) CreateDestination(ctx context.Context, by Actor, d Destination, most int) (Destination, error) {
	return write(ctx, s, func(t *tx) (Destination, error) {
		t.lock("destinations ", by.Workspace)
		if err := t.below(most, `SELECT count(*) FROM destinations WHERE workspace_seq = $1 AND deleted_at = 0`, by.Workspace); err != nil {
			return d, err
		}
		t.exec(`INSERT INTO destinations (id, workspace_seq, url, description, event_types, credentials, standard_webhooks, rate_limit, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			d.ID, by.Workspace, d.URL, d.Description, d.EventTypes.String(), d.Credentials, d.StandardWebhooks, d.RateLimit, d.CreatedAt)
		t.exec(`INSERT INTO destination_health (destination_seq) SELECT seq FROM destinations WHERE id = $1`, d.ID)
		delete(t.subscribers, by.Workspace)
		saved, err := t.destination(by.Workspace, d.ID)
		t.logActivity(saved.Seq, Activity{Actor: by, Action: ActionCreated, At: d.CreatedAt})
		return saved, err
	})
}

// ChangeDestination saves what change does to a destination, and logs the
// action and detail that it returns. With no action, nothing is saved.
func (s *Store) ChangeDestination(ctx context.Context, by Actor, id string, now Millis, change func(*Destination) (Action, string, error)) (Destination, error) {
	return write(ctx, s, func(t *tx) (Destination, error) {
		d, err := t.lockDestination(by.Workspace, id)
		if err != nil {
			return d, err
		}
		action, detail, err := change(&d)
		if err != nil || action == "" {
			return d, err
		}
		// The first batch is marked at once, which is the whole of most backlogs.
		if _, err := t.markSkipped(d); err != nil {
			return d, err
		}
		t.exec(`UPDATE destinations SET url = $2, description = $3, event_types = $4, credentials = $5, standard_webhooks = $6, rate_limit = $7,
				paused_at = $8, resumed_at = $9, deleted_at = $10, rotated_at = $11, epoch = $12, cutoff_at = $13 WHERE seq = $1`,
			d.Seq, d.URL, d.Description, d.EventTypes.String(), d.Credentials, d.StandardWebhooks, d.RateLimit,
			d.PausedAt, d.ResumedAt, d.DeletedAt, d.RotatedAt, d.epoch, d.cutoffAt)
		t.logActivity(d.Seq, Activity{Actor: by, Action: action, Detail: detail, At: now})
		delete(t.subscribers, by.Workspace)
		t.woken = append(t.woken, d.Seq)
		return d, nil
	})
}

// Destination finds a destination, even a deleted one.
func (s *Store) Destination(ctx context.Context, workspace int64, id string) (Destination, error) {
	return read(ctx, s, func(t *tx) (Destination, error) { return t.destination(workspace, id) })
}

// Destinations lists a workspace's destinations that are not deleted.
func (s *Store) Destinations(ctx context.Context, workspace int64, page Page) (List[Destination], error) {
	return snapshot(ctx, s, func(t *tx) (List[Destination], error) {
		return listing[Destination]{destinationColumns, selectDestination + `t.seq`, `t.created_at DESC, t.seq DESC`}.page(t, page, Period{},
			newQuery(`SELECT created_at AS at, seq FROM destinations WHERE workspace_seq = ? AND deleted_at = 0`, workspace))
	})
}

// AllDestinations is Destinations without paging; a workspace's limit bounds it.
func (s *Store) AllDestinations(ctx context.Context, workspace int64) ([]Destination, error) {
	return readMany(ctx, s, destinationColumns,
		selectDestination+`t.workspace_seq = $1 AND t.deleted_at = 0 ORDER BY t.created_at DESC, t.seq DESC`, workspace)
}
