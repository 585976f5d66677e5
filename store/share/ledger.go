// Package share divides something scarce among workspaces, such as connections, open
// requests or bytes in memory. One rule serves for all of them: a workspace may hold
// three quarters of what the others leave.
//
// A workspace that is alone so gets all but a reserve, several busy ones tend to equal
// shares, and some is left for one that has just begun to ask. Nothing is ever taken back.
// A workspace that is past its share waits, or gets 503 at the request gate.
package share

// Available is how much more may be taken by one who holds some already, while free is left.
// One who holds nothing may have the very last.
func Available(held, free int) int {
	room := (held+free)*3/4 - held
	if held == 0 && free > 0 {
		return max(room, 1)
	}
	return max(room, 0)
}

// SizeFor returns how large a whole must be for a workspace that is alone to get an amount of it.
func SizeFor(alone int) int { return (alone*4 + 2) / 3 }

// Ledger keeps count of who holds how much. It is for one goroutine; Pool is for many.
type Ledger struct {
	free int
	held map[int64]int
}

// NewLedger returns a ledger in which nothing is held.
func NewLedger(size int) *Ledger { return &Ledger{free: size, held: map[int64]int{}} }

// Held is how much a workspace holds.
func (l *Ledger) Held(workspace int64) int { return l.held[workspace] }

// Available is how much more a workspace may take.
func (l *Ledger) Available(workspace int64) int { return Available(l.held[workspace], l.free) }

// fits lets a workspace that holds nothing take one piece of any size that is free, or a large one might never fit.
func (l *Ledger) fits(workspace int64, amount int) bool {
	return amount <= l.Available(workspace) || (l.held[workspace] == 0 && amount <= l.free)
}

// Take notes that a workspace holds more, whether or not it had the room.
func (l *Ledger) Take(workspace int64, amount int) {
	l.free -= amount
	l.held[workspace] += amount
	if l.held[workspace] == 0 {
		delete(l.held, workspace)
	}
}

// Return is the inverse of Take.
func (l *Ledger) Return(workspace int64, amount int) { l.Take(workspace, -amount) }
