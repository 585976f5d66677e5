package db

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	notificationChannel = "arauto_due"
	// destinationsPerNotification keeps a notification under PostgreSQL's 8,000 bytes.
	destinationsPerNotification = 350
	reconnectPause              = time.Second
)

// postgresNotifier carries notifications between nodes, through NOTIFY and LISTEN.
// A payload is the sending node's name and then destinations, with spaces between.
type postgresNotifier struct {
	config *pgx.ConnConfig
	// node marks this node's own notifications, which its listeners have had already.
	node    string
	deliver Listener

	ctx       context.Context
	cancel    context.CancelFunc
	startOnce sync.Once
	running   sync.WaitGroup
}

func newPostgresNotifier(config *pgx.ConnConfig, deliver Listener) *postgresNotifier {
	n := &postgresNotifier{config: config, node: rand.Text(), deliver: deliver}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	return n
}

// sendWithCommit tells the other nodes what tx was given to notify, if it commits.
func (n *postgresNotifier) sendWithCommit(tx *Tx) {
	slices.Sort(tx.notified)
	tx.notified = slices.Compact(tx.notified)
	for destinations := range slices.Chunk(tx.notified, destinationsPerNotification) {
		words := []string{n.node}
		for _, destination := range destinations {
			words = append(words, strconv.FormatInt(destination, 10))
		}
		tx.Exec(`SELECT pg_notify($1, $2)`, notificationChannel, strings.Join(words, " "))
	}
}

// start opens the listening connection, which a command that only writes has no need of.
func (n *postgresNotifier) start() {
	n.startOnce.Do(func() { n.running.Go(n.listenUntilStopped) })
}

func (n *postgresNotifier) stop() {
	n.cancel()
	n.running.Wait()
}

func (n *postgresNotifier) listenUntilStopped() {
	for {
		// The failure needs no report here, as the dispatcher meets and logs the same one.
		_ = n.listen()
		select {
		case <-time.After(reconnectPause):
		case <-n.ctx.Done():
			return
		}
	}
}

// listen returns when the connection fails.
func (n *postgresNotifier) listen() error {
	conn, err := pgx.ConnectConfig(n.ctx, n.config)
	if err != nil {
		return err
	}
	defer conn.Close(n.ctx)
	if _, err := conn.Exec(n.ctx, "LISTEN "+notificationChannel); err != nil {
		return err
	}
	for {
		notification, err := conn.WaitForNotification(n.ctx)
		if err != nil {
			return err
		}
		node, destinations, _ := strings.Cut(notification.Payload, " ")
		if node != n.node {
			n.deliver(parseDestinations(destinations))
		}
	}
}

// parseDestinations passes over a word that is no number, which leaves later releases room to add some.
func parseDestinations(words string) []int64 {
	var destinations []int64
	for word := range strings.FieldsSeq(words) {
		if destination, err := strconv.ParseInt(word, 10, 64); err == nil {
			destinations = append(destinations, destination)
		}
	}
	return destinations
}
