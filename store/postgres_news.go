package store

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

const newsChannel = "arauto_due"

// postgresNews tells other nodes, through LISTEN and NOTIFY, which destinations
// have new work. News may be missed; the dispatcher's sweep makes that good.
type postgresNews struct {
	config *pgx.ConnConfig
	// sender marks this node's own news, which it has had already.
	sender    string
	ctx       context.Context
	cancel    context.CancelFunc
	listeners sync.WaitGroup
}

func newPostgresNews(config *pgx.ConnConfig) *postgresNews {
	n := &postgresNews{config: config, sender: rand.Text()}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	return n
}

// announce sends the news with t's commit.
func (n *postgresNews) announce(t *tx) {
	const perNotice = 350 // a notice holds 8,000 bytes
	slices.Sort(t.woken)
	t.woken = slices.Compact(t.woken)
	for destinations := range slices.Chunk(t.woken, perNotice) {
		notice := []byte(n.sender)
		for _, destination := range destinations {
			notice = strconv.AppendInt(append(notice, ' '), destination, 10)
		}
		t.exec(`SELECT pg_notify('`+newsChannel+`', $1)`, string(notice))
	}
}

func (n *postgresNews) start(wake func([]int64)) {
	n.listeners.Go(func() {
		for {
			n.listen(wake)
			select {
			case <-time.After(time.Second):
			case <-n.ctx.Done():
				return
			}
		}
	})
}

// listen returns when the connection fails. The failure needs no report of its
// own, as the dispatcher meets the same one.
func (n *postgresNews) listen(wake func([]int64)) {
	conn, err := pgx.ConnectConfig(n.ctx, n.config)
	if err != nil {
		return
	}
	defer conn.Close(n.ctx)
	if _, err := conn.Exec(n.ctx, "LISTEN "+newsChannel); err != nil {
		return
	}
	for {
		notice, err := conn.WaitForNotification(n.ctx)
		if err != nil {
			return
		}
		if strings.HasPrefix(notice.Payload, n.sender) {
			continue
		}
		var destinations []int64
		for word := range strings.FieldsSeq(notice.Payload) {
			if destination, err := strconv.ParseInt(word, 10, 64); err == nil {
				destinations = append(destinations, destination)
			}
		}
		wake(destinations)
	}
}

func (n *postgresNews) stop() {
	n.cancel()
	n.listeners.Wait()
}
