package model

import (
	"strconv"
	"strings"
)

// MaxResendCandidates is how many deliveries of a list can be resent at once.
const MaxResendCandidates = 10_000

// ResendCandidates is the deliveries of a list that can be resent, newest first.
type ResendCandidates struct {
	Deliveries []Delivery
	// OfDeletedDestinations, Recalled, NotYetTried and Overtaken count the deliveries that were left out.
	OfDeletedDestinations int
	Recalled              int
	NotYetTried           int
	Overtaken             int
	// ToPeople counts the candidates that are messages to people.
	ToPeople int
	// IsPartial says that the list has more deliveries than were examined.
	IsPartial bool
}

// Consider adds a delivery to the candidates, or counts it as left out.
func (c *ResendCandidates) Consider(d Delivery) {
	switch {
	case d.Destination.IsDeleted():
		c.OfDeletedDestinations++
	case d.IsRecalled:
		c.Recalled++
	case d.Status.IsWaiting() && d.AttemptCount == 0, d.IsBlocked():
		c.NotYetTried++
	case d.IsOvertaken:
		c.Overtaken++
	default:
		c.Deliveries = append(c.Deliveries, d)
		if d.Destination.WritesToPeople() {
			c.ToPeople++
		}
	}
}

// Count returns how many of the candidates have the given outcome.
func (c ResendCandidates) Count(outcome Outcome) int {
	count := 0
	for _, d := range c.Deliveries {
		if d.Outcome() == outcome {
			count++
		}
	}
	return count
}

// ShownDelivery is a delivery as a page showed it, which a form carries so that it acts on nothing else.
type ShownDelivery struct {
	Seq          int64
	Cycle        int
	WasDelivered bool
}

// AsShown returns the delivery's current state, for a form to carry.
func (d Delivery) AsShown() ShownDelivery {
	return ShownDelivery{Seq: d.Seq, Cycle: d.Cycle, WasDelivered: d.Outcome() == Delivered}
}

// deliveredSuffix is the suffix that encodes WasDelivered: the delivery was shown as delivered.
const deliveredSuffix = "a"

// String encodes the delivery compactly, since one form carries up to MaxResendCandidates of them.
func (s ShownDelivery) String() string {
	text := strconv.FormatInt(s.Seq, 10) + "." + strconv.Itoa(s.Cycle)
	if s.WasDelivered {
		return text + deliveredSuffix
	}
	return text
}

// ParseShownDelivery is the inverse of ShownDelivery.String.
func ParseShownDelivery(text string) (ShownDelivery, bool) {
	numbers, wereDelivered := strings.CutSuffix(text, deliveredSuffix)
	seqText, cycleText, _ := strings.Cut(numbers, ".")
	seq, seqErr := strconv.ParseInt(seqText, 10, 64)
	cycle, cycleErr := strconv.Atoi(cycleText)
	return ShownDelivery{Seq: seq, Cycle: cycle, WasDelivered: wereDelivered}, seqErr == nil && cycleErr == nil
}
