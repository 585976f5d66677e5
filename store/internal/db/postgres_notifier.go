package db

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/arauto-webhooks/arauto/store/model"
)

const (
	notificationChannel = "arauto_due"
	// itemsPerNotification keeps a notification under PostgreSQL's 8,000 bytes, with the longest event types.
	itemsPerNotification = 40
	// urgentMark goes before the destination of an urgent notification, and dueMark between any and its DueFrom.
	// feedMark goes between a workspace and an event type.
	dueMark        = "@"
	urgentMark     = "!"
	feedMark       = ":"
	reconnectPause = time.Second
)

// postgresNotifier carries notifications between nodes, through NOTIFY and LISTEN.
// A payload is the sending node's name and then destinations and feeds, with spaces between.
type postgresNotifier struct {
	connector postgresConnector
	// node marks this node's own notifications, which its listeners have had already.
	node    string
	deliver func(notifications []model.Notification, changedFeeds []feedChange)

	ctx       context.Context
	cancel    context.CancelFunc
	startOnce sync.Once
	running   sync.WaitGroup
}

func newPostgresNotifier(
	connector postgresConnector, deliver func([]model.Notification, []feedChange),
) *postgresNotifier {
	connector.settings = sessionSettings + "LISTEN " + notificationChannel
	n := &postgresNotifier{connector: connector, node: rand.Text(), deliver: deliver}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	return n
}

// sendWithCommit sends tx's notifications to the other nodes, who receive them only if it commits.
func (n *postgresNotifier) sendWithCommit(tx *Tx) {
	var items []string
	merged := model.Notifications{}
	merged.Add(tx.notified...)
	for _, notification := range merged {
		item := fmt.Sprintf("%d%s%d", notification.DestinationSeq, dueMark, notification.DueFrom)
		if notification.Urgent {
			item = urgentMark + item
		}
		items = append(items, item)
	}
	for _, change := range tx.changedFeeds {
		items = append(items, strconv.FormatInt(change.workspace, 10)+feedMark+change.eventType)
	}
	for some := range slices.Chunk(items, itemsPerNotification) {
		tx.Exec(`SELECT pg_notify($1, $2)`, notificationChannel, n.node+" "+strings.Join(some, " "))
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
		// The failure is not logged here, because the dispatcher gets and logs the same error.
		_ = n.listen()
		select {
		case <-time.After(reconnectPause):
		case <-n.ctx.Done():
			return
		}
	}
}

// listen connects and passes on other nodes' notifications until the connection fails.
func (n *postgresNotifier) listen() error {
	conn, err := n.connector.hosts.connect(n.ctx)
	if err != nil {
		return err
	}
	defer conn.Close(n.ctx)
	if err := n.connector.prepare(n.ctx, conn); err != nil {
		return err
	}
	for {
		notification, err := awaitNotification(n.ctx, conn)
		if err != nil {
			return err
		}
		node, items, _ := strings.Cut(notification.Payload, " ")
		if node != n.node {
			n.deliver(parsePayload(items))
		}
	}
}

// awaitNotification waits for the next notification. It pings periodically, because the watchdog notices a dead
// connection only while it awaits a response.
func awaitNotification(ctx context.Context, conn *pgx.Conn) (*pgconn.Notification, error) {
	for {
		waiting, stopWaiting := context.WithTimeout(ctx, responseTimeout)
		notification, err := conn.WaitForNotification(waiting)
		stopWaiting()
		if !pgconn.Timeout(err) {
			return notification, err
		}
		if err := conn.Ping(ctx); err != nil {
			return nil, err
		}
	}
}

// parsePayload is the inverse of sendWithCommit.
func parsePayload(items string) (notifications []model.Notification, changedFeeds []feedChange) {
	for item := range strings.FieldsSeq(items) {
		number, eventType, isFeed := strings.Cut(item, feedMark)
		number, isUrgent := strings.CutPrefix(number, urgentMark)
		number, due, _ := strings.Cut(number, dueMark)
		dueFrom, _ := strconv.ParseInt(due, 10, 64) // 0 is always safe.
		seq, err := strconv.ParseInt(number, 10, 64)
		switch {
		case err != nil:
		case isFeed:
			changedFeeds = append(changedFeeds, feedChange{seq, eventType})
		default:
			notifications = append(notifications, model.Notification{
				DestinationSeq: seq, Urgent: isUrgent, DueFrom: model.Millis(dueFrom),
			})
		}
	}
	return notifications, changedFeeds
}
