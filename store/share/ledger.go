// Package share divides something scarce among workspaces, such as connections, open
// requests or bytes in memory. One rule serves for all of them: a workspace may hold
// three quarters of what the others leave.
//
// So a lone workspace gets all but a reserve, several busy ones tend to equal shares, and some is left for a newcomer.
// Nothing is ever taken back. A workspace that is past its share waits, or its HTTP request gets 503.
package share

// Available returns how much more a workspace may take, given how much it holds and how much is free. A workspace that
// holds nothing may take the last unit.
func Available(held, free int) int {
	room := (held+free)*3/4 - held
	if held == 0 && free > 0 {
		return max(room, 1)
	}
	return max(room, 0)
}

// SizeFor returns the pool size at which a lone workspace can get the given amount.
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

// fits reports whether a workspace may take amount. If it holds nothing, it may take any amount that is free, or a
// large request might never fit.
func (l *Ledger) fits(workspace int64, amount int) bool {
	return amount <= l.Available(workspace) || (l.held[workspace] == 0 && amount <= l.free)
}

// Take adds amount to what a workspace holds, even beyond its share.
func (l *Ledger) Take(workspace int64, amount int) {
	l.free -= amount
	l.held[workspace] += amount
	if l.held[workspace] == 0 {
		delete(l.held, workspace)
	}
}

// Return is the inverse of Take.
func (l *Ledger) Return(workspace int64, amount int) { l.Take(workspace, -amount) }
