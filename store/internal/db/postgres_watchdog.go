package db

import (
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// responseTimeout is how long a connection waits for a response before the server is asked about it. Tests shorten it.
var responseTimeout = 2 * time.Second

var errConnectionLost = errors.New("the connection to PostgreSQL went silent, and was given up")

// watchdog closes the connections that will never get a response, such as after a failover or when a firewall has
// dropped them. A timeout cannot tell them from a slow statement, and TCP takes minutes to notice, or never does behind
// a proxy. So the watchdog asks the server, over a new connection, which sessions are at work.
//
// Each session holds an advisory lock on (node, its number), by which the server finds it.
// A process id would not do: a pooler hands it to its next client, and another server reuses it.
type watchdog struct {
	hosts *postgresHosts
	node  int32
	// stop returns once the watchdog has ended.
	stop func()

	mu         sync.Mutex
	sockets    map[int32]*watchedSocket
	lastNumber int32
}

// startWatchdog makes the hosts dial sockets that can be watched.
func startWatchdog(hosts *postgresHosts) *watchdog {
	w := &watchdog{hosts: hosts, node: rand.Int32(), sockets: map[int32]*watchedSocket{}}
	for _, host := range hosts.configs {
		host.DialFunc = dialWatched(host.DialFunc)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { w.run(ctx) })
	w.stop = func() {
		cancel()
		running.Wait()
	}
	return w
}

// watch monitors a new connection until it is closed.
func (w *watchdog) watch(ctx context.Context, conn *pgx.Conn) error {
	socket := conn.PgConn().Conn()
	if encrypted, isEncrypted := socket.(*tls.Conn); isEncrypted {
		socket = encrypted.NetConn()
	}
	w.mu.Lock()
	w.lastNumber++
	number := w.lastNumber
	w.sockets[number] = socket.(*watchedSocket)
	w.mu.Unlock()
	_, err := conn.Exec(ctx, `SELECT pg_advisory_lock_shared($1, $2)`, pgx.QueryExecModeExec, w.node, number)
	return err
}

func (w *watchdog) run(ctx context.Context) {
	for {
		select {
		case <-time.After(responseTimeout / 2):
			// While the server cannot be asked, nothing is known and nothing is closed.
			_ = w.check(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// openSockets returns the sockets that are not closed, and the highest number that was given out.
func (w *watchdog) openSockets() (byNumber map[int32]*watchedSocket, lastNumber int32) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.sockets, func(_ int32, socket *watchedSocket) bool { return socket.closed.Load() })
	return maps.Clone(w.sockets), w.lastNumber
}

func (w *watchdog) check(ctx context.Context) error {
	suspects, _ := w.openSockets()
	maps.DeleteFunc(suspects, func(_ int32, socket *watchedSocket) bool { return !socket.isSilent() })
	if !anyIsOverdue(suspects) {
		return nil
	}
	conn, err := w.hosts.connect(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, defaultConnectTimeout)
	defer cancel()
	defer conn.Close(ctx)

	working, err := w.busySessions(ctx, conn)
	if err != nil {
		return err
	}
	maps.DeleteFunc(suspects, func(number int32, socket *watchedSocket) bool {
		return slices.Contains(working, number) || !socket.isSilent()
	})
	if !anyIsOverdue(suspects) {
		return nil
	}
	// Whatever broke one connection has probably broken the idle ones too, and finding that out one by one is slow.
	for _, socket := range suspects {
		socket.giveUp()
	}
	return w.endAbandonedSessions(ctx, conn)
}

func anyIsOverdue(sockets map[int32]*watchedSocket) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(sockets)), (*watchedSocket).isOverdue)
}

// busySessions returns the numbers of this node's sessions, except the ones that, according to the server, have been
// waiting for the client for longer than responseTimeout.
func (w *watchdog) busySessions(ctx context.Context, conn *pgx.Conn) ([]int32, error) {
	rows, err := conn.Query(ctx, `
		SELECT CAST(objid AS INT) FROM pg_locks LEFT JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'advisory' AND objsubid = 2 AND CAST(classid AS INT) = $1
			AND (wait_event_type = 'Client' AND state_change < now() - CAST($2 AS INTERVAL)) IS NOT TRUE`,
		w.node, responseTimeout)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowTo[int32])
}

// endAbandonedSessions terminates the sessions that this node has closed but the server still has, to free their locks.
func (w *watchdog) endAbandonedSessions(ctx context.Context, conn *pgx.Conn) error {
	open, lastNumber := w.openSockets()
	_, err := conn.Exec(ctx, `
		SELECT pg_terminate_backend(pid) FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 2 AND CAST(classid AS INT) = $1
			AND CAST(objid AS INT) <= $2 AND CAST(objid AS INT) <> ALL ($3)`,
		w.node, lastNumber, slices.AppendSeq([]int32{}, maps.Keys(open)))
	return err
}

// watchedSocket records when it last read from the server, and since when it has been awaiting a response.
type watchedSocket struct {
	net.Conn
	dialledAt time.Time
	// lastReadAt and awaitingSince are durations since dialledAt. awaitingSince is 0 while none is awaited.
	lastReadAt    atomic.Int64
	awaitingSince atomic.Int64
	closed        atomic.Bool
	givenUp       atomic.Bool
}

func dialWatched(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		dialledAt := time.Now()
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &watchedSocket{Conn: conn, dialledAt: dialledAt}, nil
	}
}

func (s *watchedSocket) age() int64 { return int64(time.Since(s.dialledAt)) }

func (s *watchedSocket) Write(data []byte) (int, error) {
	s.awaitingSince.CompareAndSwap(0, s.age())
	return s.Conn.Write(data)
}

func (s *watchedSocket) Read(buffer []byte) (int, error) {
	n, err := s.Conn.Read(buffer)
	if n > 0 {
		s.lastReadAt.Store(s.age())
		s.awaitingSince.Store(0)
	}
	if err != nil && s.givenUp.Load() {
		return n, errConnectionLost
	}
	return n, err
}

func (s *watchedSocket) Close() error {
	s.closed.Store(true)
	return s.Conn.Close()
}

func (s *watchedSocket) giveUp() {
	s.givenUp.Store(true)
	_ = s.Close() // Whoever uses the connection gets the error that matters.
}

func (s *watchedSocket) isSilent() bool { return s.age()-s.lastReadAt.Load() > int64(responseTimeout) }

func (s *watchedSocket) isOverdue() bool {
	askedAt := s.awaitingSince.Load()
	return askedAt != 0 && s.age()-askedAt > int64(responseTimeout)
}
