package storetest

import (
	"net"
	"sync"
	"testing"
)

// Relay is a TCP proxy between a test's nodes and their database, which the test can make fail. It fails silently, like
// a network partition: neither side gets an error, or learns that the other has disconnected.
type Relay struct {
	// Database is the same database, reached through the relay.
	Database Database

	listener net.Listener
	server   string
	running  sync.WaitGroup

	mu      sync.Mutex
	changed *sync.Cond
	silent  bool
	closed  bool
	// generation counts the calls of Forget. A connection of an earlier generation carries nothing.
	generation int
	sockets    []net.Conn
}

// NewRelay relays a database that Postgres made, until the test ends.
func NewRelay(t testing.TB, database Database) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &Relay{Database: database.At(listener.Addr().String()), listener: listener, server: database.Address()}
	r.changed = sync.NewCond(&r.mu)
	r.running.Go(r.accept)
	t.Cleanup(r.close)
	return r
}

// Silence holds back all traffic, of new connections too, until Resume.
func (r *Relay) Silence() { r.change(func() { r.silent = true }) }

// Resume passes on what was held back, as TCP does once its packets get through again.
func (r *Relay) Resume() { r.change(func() { r.silent = false }) }

// Forget permanently silences the existing connections. Later connections are not affected.
func (r *Relay) Forget() { r.change(func() { r.generation++ }) }

func (r *Relay) change(apply func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	apply()
	r.changed.Broadcast()
}

func (r *Relay) close() {
	_ = r.listener.Close() // The test is over.
	r.change(func() {
		r.closed = true
		for _, socket := range r.sockets {
			_ = socket.Close() // It may be closed already.
		}
	})
	r.running.Wait()
}

func (r *Relay) accept() {
	for {
		client, err := r.listener.Accept()
		if err != nil {
			return
		}
		generation := r.keep(client)
		r.running.Go(func() { r.connect(client, generation) })
	}
}

// keep registers a socket to be closed with the relay, and returns the current generation.
func (r *Relay) keep(socket net.Conn) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sockets = append(r.sockets, socket)
	if r.closed {
		_ = socket.Close() // The test is over.
	}
	return r.generation
}

func (r *Relay) connect(client net.Conn, generation int) {
	defer client.Close()
	if !r.awaitPassage(generation) {
		return
	}
	server, err := net.Dial("tcp", r.server)
	if err != nil {
		return
	}
	r.keep(server)
	r.running.Go(func() { r.carry(client, server, generation) })
	r.carry(server, client, generation)
}

func (r *Relay) carry(from, to net.Conn, generation int) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if !r.awaitPassage(generation) || err != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// awaitPassage waits until a connection's traffic may pass, and returns false if the relay closes first.
func (r *Relay) awaitPassage(generation int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for !r.closed && (r.silent || generation != r.generation) {
		r.changed.Wait()
	}
	return !r.closed
}
