package model

import (
	"strconv"
	"strings"
)

// MaxChosen is how many deliveries of a list can be resent at once.
const MaxChosen = 10_000

// Choice is the deliveries of a list that can be resent, newest first.
type Choice struct {
	Deliveries []Delivery
	// OfDeletedDestinations and NotYetTried count the deliveries that were left out.
	OfDeletedDestinations int
	NotYetTried           int
	// IsPartial says that the list goes on beyond what was looked at.
	IsPartial bool
}

// Consider adds a delivery to the choice, or counts it as left out.
func (c *Choice) Consider(d Delivery) {
	switch {
	case d.Destination.IsDeleted():
		c.OfDeletedDestinations++
	case d.Status.IsWaiting() && d.AttemptCount == 0:
		c.NotYetTried++
	default:
		c.Deliveries = append(c.Deliveries, d)
	}
}

// Count returns how many of the chosen deliveries have an outcome.
func (c Choice) Count(outcome Outcome) int {
	count := 0
	for _, d := range c.Deliveries {
		if d.Outcome() == outcome {
			count++
		}
	}
	return count
}

// Seen is a delivery as a page showed it, which a form carries so that it acts on nothing else.
type Seen struct {
	Seq        int64
	Cycle      int
	HadArrived bool
}

// Seen returns the delivery as it stands.
func (d Delivery) Seen() Seen {
	return Seen{Seq: d.Seq, Cycle: d.Cycle, HadArrived: d.Outcome() == Delivered}
}

// arrivedMark ends the text of a delivery that had arrived.
const arrivedMark = "a"

// String is short, since one form carries up to MaxChosen of these.
func (s Seen) String() string {
	text := strconv.FormatInt(s.Seq, 10) + "." + strconv.Itoa(s.Cycle)
	if s.HadArrived {
		return text + arrivedMark
	}
	return text
}

// ParseSeen is the inverse of Seen.String.
func ParseSeen(text string) (Seen, bool) {
	numbers, hadArrived := strings.CutSuffix(text, arrivedMark)
	seqText, cycleText, _ := strings.Cut(numbers, ".")
	seq, seqErr := strconv.ParseInt(seqText, 10, 64)
	cycle, cycleErr := strconv.Atoi(cycleText)
	return Seen{Seq: seq, Cycle: cycle, HadArrived: hadArrived}, seqErr == nil && cycleErr == nil
}
