package dispatch

import (
	"github.com/arauto-webhooks/arauto/store/model"
	"github.com/arauto-webhooks/arauto/store/share"
)

// A workspace's limits when it has the server to itself. Package share computes them when there are several.
const (
	// firstSlots is enough for every destination that a workspace can have.
	firstSlots   = 1024
	extraSlots   = 768
	hangingSlots = 512
	largeBytes   = 24 << 20
)

// shares tracks, by workspace, the slots and memory of the attempts in flight. Each takes one of three kinds of slot.
type shares struct {
	// first is for a lane's first open request, so that lanes which are growing never shut out another.
	first *share.Ledger
	// extra is for its other requests.
	extra *share.Ledger
	// hanging is for all requests of a lane whose last one timed out, so dead receivers compete only with each other.
	hanging *share.Ledger

	// bodies holds one copy of each event that is in flight, and bytes counts the size of the large ones.
	bytes  *share.Ledger
	bodies map[int64]heldBody
}

type heldBody struct {
	content    []byte
	references int
}

func newShares() *shares {
	return &shares{
		first:   share.NewLedger(share.SizeFor(firstSlots)),
		extra:   share.NewLedger(share.SizeFor(extraSlots)),
		hanging: share.NewLedger(share.SizeFor(hangingSlots)),
		bytes:   share.NewLedger(share.SizeFor(largeBytes)),
		bodies:  map[int64]heldBody{},
	}
}

// slotsFor is how many slots a lane may take. Within its workspace's share, a lane too leaves a reserve for the others.
func (s *shares) slotsFor(l *lane) int {
	workspace := l.workspace.seq
	if l.timedOut {
		return share.Available(len(l.inFlight), s.hanging.Available(workspace))
	}
	slots := share.Available(len(l.inFlight)-l.firstSlotsUsed, s.extra.Available(workspace))
	if l.firstSlotsUsed == 0 && s.first.Available(workspace) > 0 {
		slots++
	}
	return slots
}

// bytesFor is how many bytes of large bodies a lane may add.
func (s *shares) bytesFor(l *lane) int {
	free := s.bytes.Available(l.workspace.seq)
	if l.largeBytes == 0 {
		return free
	}
	return share.Available(l.largeBytes, free)
}

// takeSlot gives a claim its slot, and returns the ledger that it came from.
func (s *shares) takeSlot(l *lane, claim model.Claim) *share.Ledger {
	ledger := s.extra
	switch {
	case l.timedOut && claim.Priority != model.Urgent:
		ledger = s.hanging
	case l.firstSlotsUsed == 0 && s.first.Available(l.workspace.seq) > 0:
		ledger = s.first
		l.firstSlotsUsed++
	}
	ledger.Take(l.workspace.seq, 1)
	return ledger
}

func (s *shares) returnSlot(l *lane, attempt openAttempt) {
	attempt.slots.Return(l.workspace.seq, 1)
	if attempt.slots == s.first {
		l.firstSlotsUsed--
	}
}

// heldBody returns an event's body if it is in flight, or else nil.
func (s *shares) heldBody(eventSeq int64) []byte { return s.bodies[eventSeq].content }

// holdBody returns the one copy of a claim's body.
func (s *shares) holdBody(workspace int64, claim model.Claim) []byte {
	body := s.bodies[claim.EventSeq]
	if body.references == 0 {
		body.content = claim.Body
		s.bytes.Take(workspace, model.LargeSize(body.content))
	}
	body.references++
	s.bodies[claim.EventSeq] = body
	return body.content
}

func (s *shares) releaseBody(workspace, eventSeq int64) {
	body := s.bodies[eventSeq]
	body.references--
	if body.references > 0 {
		s.bodies[eventSeq] = body
		return
	}
	delete(s.bodies, eventSeq)
	s.bytes.Return(workspace, model.LargeSize(body.content))
}
