package store

import (
	"context"
	"time"

	"github.com/arauto-webhooks/arauto/store/internal/db"
	"github.com/arauto-webhooks/arauto/store/internal/paging"
	"github.com/arauto-webhooks/arauto/store/model"
)

// A workspace's feed is its events in seq order. Writes to one object are serialized, so the feed has them in
// order too. SQLite commits in seq order, and PostgreSQL does not. So a reader goes only as far as the feed is
// settled: the point below which no open transaction can still add a seq. This costs writers nothing. A cursor
// also identifies the last event that it passed: after a restore that seq is missing or belongs to another event,
// and the cursor is refused.

const (
	// settlingWait is how long a reader waits for open transactions, before it uses the last known settled point.
	settlingWait = time.Second
)

// WatchFeed returns a channel that is closed when a workspace's feed next gets an event of a wanted type. It may miss
// another node's event. The caller must call stop.
func (s *Store) WatchFeed(workspace int64, wants func(eventType string) bool) (grown <-chan struct{}, stop func()) {
	return s.db.WatchFeed(workspace, wants)
}

// Feed returns a page of a workspace's feed, or model.ErrCursorExpired. It reads only up to end's settled point. While
// the platform holds the workspace's sending, the page is empty.
func (s *Store) Feed(
	ctx context.Context, workspace int64, asked model.FeedRequest, end FeedEnd,
) (model.FeedPage, error) {
	return db.Read(ctx, s.db.ForPages, "read a feed", func(tx *db.Tx) (model.FeedPage, error) {
		start, err := findFeedStart(tx, workspace, asked, end)
		if err != nil {
			return model.FeedPage{}, err
		}
		held, err := db.One(tx, db.Scalar[bool],
			`SELECT `+isHeldByPlatform+` FROM (SELECT CAST($1 AS BIGINT) AS workspace_seq) dest`, workspace)
		page := model.FeedPage{Next: start}
		if err == nil && !held {
			page, err = readFeed(tx, workspace, asked, start, end.settled)
		}
		if err != nil {
			return model.FeedPage{}, err
		}
		page.Next, err = markCursor(tx, workspace, page.Next)
		return page, err
	})
}

// FeedEnd says how far a workspace's feed can be read.
type FeedEnd struct {
	// newest is the seq of the newest event. No open transaction can still add a seq below settled.
	newest, settled int64
}

// IsSettled is false if a slow commit holds back further events, which may then come without a notification.
func (e FeedEnd) IsSettled() bool { return e.settled == e.newest }

// SettleFeed waits until all events below a workspace's newest are visible. If that takes
// longer than settlingWait, the result is settled only as far as this node knew it to be before.
func (s *Store) SettleFeed(ctx context.Context, workspace int64) (FeedEnd, error) {
	known := s.settledEvent.Load()
	type newestEvent struct {
		model.Position
		// A failover can lose the known event, and then reuse lower seqs.
		knownStillExists bool
	}
	columns := func(e *newestEvent) []any { return []any{&e.Seq, &e.At, &e.knownStillExists} }
	newest, err := db.Optional(db.ReadOne(ctx, s.db.ForPages, "find the end of a feed", columns, `
		SELECT seq, received_at, EXISTS (SELECT 1 FROM events WHERE seq = $2 AND received_at + 0 = $3)
		FROM events WHERE seq = (SELECT max(seq) FROM events WHERE workspace_seq = $1 AND source <> 'test')`,
		workspace, known.Seq, known.At))
	if err != nil || newest == nil {
		return FeedEnd{}, err
	}
	end := FeedEnd{newest: newest.Seq}
	if newest.knownStillExists {
		end.settled = min(known.Seq, newest.Seq)
	}
	if end.IsSettled() {
		return end, nil
	}
	haveEnded, err := s.db.AwaitInserters(ctx, "events", settlingWait)
	if err != nil || !haveEnded {
		return end, err
	}
	// If another reader has stored a position meanwhile, that position is equally valid.
	s.settledEvent.CompareAndSwap(known, &newest.Position)
	end.settled = newest.Seq
	return end, nil
}

// findFeedStart returns the cursor to read from, never before the last event that retention has removed. Some earlier
// events may be retained for their deliveries, but with gaps between them.
func findFeedStart(tx *db.Tx, workspace int64, asked model.FeedRequest, end FeedEnd) (model.FeedCursor, error) {
	pruned, err := db.One(tx, db.Scalar[int64], `SELECT feed_pruned_seq FROM workspaces WHERE seq = $1`, workspace)
	switch {
	case err != nil:
		return model.FeedCursor{}, err
	case asked.Cursor != nil && asked.Cursor.AfterSeq < pruned:
		return model.FeedCursor{}, model.ErrCursorExpired
	case asked.Cursor != nil && asked.Cursor.AfterSeq == pruned:
		return *asked.Cursor, nil
	case asked.Cursor != nil:
		return *asked.Cursor, checkCursor(tx, workspace, *asked.Cursor)
	case asked.FromNow && !end.IsSettled():
		// An event that is still being committed would be left behind.
		return model.FeedCursor{}, model.ErrFeedUnsettled
	case asked.FromNow:
		return model.FeedCursor{AfterSeq: max(end.newest, pruned)}, nil
	case !asked.Since.IsSet():
		return model.FeedCursor{AfterSeq: pruned}, nil
	}
	before, err := findSeqBefore(tx, workspace, asked.Since, end.settled)
	return model.FeedCursor{AfterSeq: max(before, pruned), Since: asked.Since}, err
}

// findSeqBefore returns the highest seq, at most limit, that is below every event received at or after since. It reads
// an index entry for each of those events, which the reader is about to fetch anyway.
func findSeqBefore(tx *db.Tx, workspace int64, since model.Millis, limit int64) (int64, error) {
	types, err := storedTypes(tx, workspace)
	if err != nil {
		return 0, err
	}
	before := limit
	for _, eventType := range types {
		beforeType, err := db.One(tx, db.Scalar[int64], `
			SELECT COALESCE(min(seq - 1), $4) FROM events WHERE workspace_seq = $1 AND type = $2 AND received_at >= $3`,
			workspace, eventType, since, limit)
		if err != nil {
			return 0, err
		}
		before = min(before, beforeType)
	}
	return before, nil
}

func readFeed(
	tx *db.Tx, workspace int64, asked model.FeedRequest, start model.FeedCursor, settled int64,
) (model.FeedPage, error) {
	scanLimit := asked.Limit + 1
	if len(asked.Types) > 0 || len(asked.OptIn) > 0 {
		scanLimit = paging.MaxScannedRows
	}
	columns := func(e *model.Event) []any { return []any{&e.Seq, &e.Type, &e.ReceivedAt, &e.BodySize} }
	scanned, err := db.All(tx, columns, `
		SELECT seq, type, received_at, length(body) FROM events
		WHERE workspace_seq = $1 AND source <> 'test' AND seq > $2 AND seq <= $3
		ORDER BY seq LIMIT CAST($4 AS BIGINT)`,
		workspace, start.AfterSeq, settled, scanLimit)
	if err != nil {
		return model.FeedPage{}, err
	}

	page := model.FeedPage{Next: start, HasMore: len(scanned) == scanLimit}
	var chosen []int64
	bytes := 0
	for _, e := range scanned {
		isWanted := e.ReceivedAt >= start.Since && asked.Wants(e.Type)
		if isWanted && (len(chosen) == asked.Limit || bytes >= model.PageBytes) {
			page.HasMore = true
			break
		}
		if isWanted {
			chosen = append(chosen, e.Seq)
			bytes += e.BodySize
		}
		page.Next.AfterSeq = e.Seq
	}
	if len(chosen) == 0 {
		return page, nil
	}
	bodies := db.NewQuery(`SELECT body FROM events e WHERE NOT ` + isBeingErased + ` AND NOT ` + isRecalled).
		Add(` AND e.seq`).In(chosen).Add(` ORDER BY e.seq`)
	page.Bodies, err = db.All(tx, bodyColumn, bodies.Text, bodies.Args...)
	return page, err
}

// advancePrunedSeq raises the workspace's feed_pruned_seq to the highest of the given events that has no delivery left.
// It must run before those events are deleted.
func advancePrunedSeq(tx *db.Tx, workspace int64, events []int64) {
	update := db.NewQuery(`
		UPDATE workspaces SET feed_pruned_seq = pruned.seq
		FROM (
			SELECT max(seq + 0) AS seq FROM events
			WHERE source || '' <> 'test' AND NOT EXISTS (SELECT 1 FROM deliveries WHERE event_seq = events.seq)
				AND seq`).In(events).
		Add(`) pruned WHERE workspaces.seq = ? AND feed_pruned_seq < pruned.seq`, workspace)
	tx.Exec(update.Text, update.Args...)
}
