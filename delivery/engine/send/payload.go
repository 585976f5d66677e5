package send

import "sync"

// payload is a request's body. It can be dropped once it has been written, so that waiting for a slow receiver's
// response takes no memory.
type payload struct {
	mu      sync.Mutex
	content []byte
	// onDropped is nil for a payload that is kept to the end of its attempt.
	onDropped func()
	isDropped bool
}

// bytes returns the content, or false if it has been dropped.
func (p *payload) bytes() ([]byte, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.content, !p.isDropped
}

func (p *payload) dropUnlessKept() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.onDropped != nil && !p.isDropped {
		p.content = nil
		p.isDropped = true
		p.onDropped()
	}
}
