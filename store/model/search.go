package model

// IDMatch is what an id that someone typed turned out to name. The zero value names nothing.
type IDMatch struct {
	// A delivery comes with the id of its event. Otherwise only one of the ids is set.
	DeliveryID    string
	EventID       string
	DestinationID string
	ObjectID      string
	RequestID     string
	// HasLongHistory says that the object or request has too many events for a page to count their deliveries.
	HasLongHistory bool
}

// TextMatch is a text that was found in an event, as the event spells it, with a little of what is around it.
type TextMatch struct {
	Before, Text, After string
	// IsWhole is false if the text is only part of a longer word, address or id.
	IsWhole bool
}

// MatchingEvent is an event in which a text was found.
type MatchingEvent struct {
	Event
	Match TextMatch
}

// Scan is the result of one step of a search inside payloads.
type Scan struct {
	// List has the events that matched. Its Next is where the search can go on, or empty at the start of history.
	List[MatchingEvent]
	// Examined counts the events that were read, and Reached is when the oldest of them was received.
	Examined int
	Reached  Millis
}
