package db

import (
	"slices"
	"sync"

	"github.com/arauto-webhooks/arauto/store/model"
)

// Listener is called, after a commit on any node, with the destinations whose deliveries may have become due. It must
// neither block nor change the slice. Another node's notification can get lost, so a listener also has to poll.
type Listener func([]model.Notification)

// Notify passes a destination to the listeners if the transaction commits.
func (tx *Tx) Notify(destination int64) { tx.NotifyDueAt(destination, 0) }

// NotifyDueAt is like Notify, for a delivery whose due time is known.
func (tx *Tx) NotifyDueAt(destination int64, dueAt model.Millis) {
	tx.notified = append(tx.notified, model.Notification{DestinationSeq: destination, DueFrom: dueAt})
}

// NotifyUrgently is like Notify, but marks the change as one that must not wait behind the destination's backlog.
func (tx *Tx) NotifyUrgently(destination int64) {
	tx.notified = append(tx.notified, model.Notification{DestinationSeq: destination, Urgent: true})
}

// Watch adds a listener, which is called until stop returns.
func (d *DB) Watch(listener Listener) (stop func()) {
	d.engine.listen()
	d.listeners.add(&listener)
	return func() { d.listeners.remove(&listener) }
}

// listeners holds pointers because functions cannot be compared.
type listeners struct {
	mu  sync.RWMutex
	all []*Listener
}

func (l *listeners) add(listener *Listener) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, listener)
}

func (l *listeners) remove(listener *Listener) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = slices.DeleteFunc(l.all, func(other *Listener) bool { return other == listener })
}

func (l *listeners) notify(notifications []model.Notification) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, listener := range l.all {
		(*listener)(notifications)
	}
}
