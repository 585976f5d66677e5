package model

import "strings"

// FeedCursor is a reader's place in a workspace's feed.
type FeedCursor struct {
	// AfterSeq is the last event that the reader has passed.
	AfterSeq int64
	// Since leaves out later events that were received before it, as seq and time do not quite go together.
	Since Millis
}

const feedCursorPrefix = "feed_"

// String returns the cursor as callers see it.
func (c FeedCursor) String() string {
	return feedCursorPrefix + Position{At: c.Since, Seq: c.AfterSeq}.Cursor()
}

// ParseFeedCursor is the inverse of FeedCursor.String.
func ParseFeedCursor(text string) (FeedCursor, bool) {
	encoded, hasPrefix := strings.CutPrefix(text, feedCursorPrefix)
	position, isValid := ParseCursor(encoded)
	return FeedCursor{AfterSeq: position.Seq, Since: position.At}, hasPrefix && isValid
}

// FeedRequest asks for one page of a feed.
type FeedRequest struct {
	// Cursor, if set, is where the page starts. Otherwise it starts with the next
	// event if FromNow is set, or else with the first that is kept from Since on.
	Cursor  *FeedCursor
	FromNow bool
	Since   Millis
	// Types is empty for all.
	Types Patterns
	Limit int
}

// FeedPage is the next events of a feed, oldest first.
type FeedPage struct {
	Bodies  [][]byte
	Next    FeedCursor
	HasMore bool
}
