package model

import (
	"regexp"
	"slices"
	"strings"
)

// FeedCursor is a reader's place in a workspace's feed.
type FeedCursor struct {
	// AfterSeq is the last event that the reader has passed.
	AfterSeq int64
	// Mark is a hash in hex that identifies that event, because a restore or a failover can lose the newest events and
	// reuse their seqs. It is empty if AfterSeq is the point that retention has reached.
	Mark string
	// Since excludes events received before this time even if their seq is later, because the two orders can differ.
	Since Millis
}

const feedCursorPrefix = "feed_"

// String returns the cursor as callers see it.
func (c FeedCursor) String() string {
	text := feedCursorPrefix + Position{At: c.Since, Seq: c.AfterSeq}.Cursor()
	if c.Mark == "" {
		return text
	}
	return text + "." + c.Mark
}

var markInCursor = regexp.MustCompile(`\.([0-9a-f]{32})$`)

// ParseFeedCursor is the inverse of FeedCursor.String.
func ParseFeedCursor(text string) (FeedCursor, bool) {
	var mark string
	if found := markInCursor.FindStringSubmatch(text); found != nil {
		mark = found[1]
		text = strings.TrimSuffix(text, found[0])
	}
	encoded, hasPrefix := strings.CutPrefix(text, feedCursorPrefix)
	position, isValid := ParseCursor(encoded)
	return FeedCursor{AfterSeq: position.Seq, Mark: mark, Since: position.At}, hasPrefix && isValid
}

// FeedRequest asks for one page of a feed.
type FeedRequest struct {
	// Cursor, if set, is where the page starts. Otherwise it starts with the next new event if FromNow is set, or else
	// with the first retained event from Since on.
	Cursor  *FeedCursor
	FromNow bool
	Since   Millis
	// Types is empty for "*".
	Types Patterns
	OptIn OptInTypes
	Limit int
}

// Wants reports whether the reader has asked for an event type.
func (r FeedRequest) Wants(eventType string) bool {
	if len(r.Types) == 0 {
		return !slices.Contains(r.OptIn, eventType)
	}
	return r.Types.Match(eventType, r.OptIn)
}

// FeedPage is the next events of a feed, oldest first.
type FeedPage struct {
	Bodies  [][]byte
	Next    FeedCursor
	HasMore bool
}
