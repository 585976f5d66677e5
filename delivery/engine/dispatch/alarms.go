package dispatch

import (
	"github.com/arauto-webhooks/arauto/delivery/clock"
	"github.com/arauto-webhooks/arauto/store/model"
)

// alarms wakes each destination when its next delivery is due. One alarm for each is
// enough, since the batch that is claimed then says when the delivery after it is due.
type alarms struct {
	clock         clock.Clock
	wake          func([]model.Notification)
	byDestination map[int64]alarm
}

type alarm struct {
	at     model.Millis
	cancel func()
}

// set makes sure that the destination is woken by the given time.
func (a *alarms) set(destination int64, at model.Millis) {
	// An alarm whose time has come may not have fired yet, so it is not cancelled.
	pending := a.byDestination[destination]
	if pending.at > model.At(a.clock.Now()) {
		if pending.at <= at {
			return
		}
		pending.cancel()
	}
	cancel := a.clock.Alarm(at.Time(), func() { a.wake([]model.Notification{{DestinationSeq: destination}}) })
	a.byDestination[destination] = alarm{at: at, cancel: cancel}
}

// keepOnly cancels the alarms that are not set for a period.
func (a *alarms) keepOnly(after, until model.Millis) {
	for destination, alarm := range a.byDestination {
		if alarm.at <= after || alarm.at > until {
			alarm.cancel()
			delete(a.byDestination, destination)
		}
	}
}

func (a *alarms) cancelAll() {
	for _, alarm := range a.byDestination {
		alarm.cancel()
	}
	clear(a.byDestination)
}
