package main

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// The binary's clock cannot be moved, so eight deliveries are each put at another
// point of their cycle while it is stopped. With no flag given, it then shows every wait at once.
func TestTheBinaryRetriesOnThePublishedScheduleByDefault(t *testing.T) {
	published := []time.Duration{
		time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour, 24 * time.Hour, 24 * time.Hour,
	}
	in := install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.Answer(http.StatusInternalServerError))
	in.addOwner()
	api := caller{in.serve(), in.createKey()}
	destination := "/v1/destinations/" + api.subscribe(receiver.URL, "").text("id")
	api.call(http.StatusOK, http.MethodPost, destination+"/pause", "")
	var events []string
	for range len(published) + 1 {
		events = append(events, api.publish(orderEvent))
	}
	api.stop()

	file, err := sql.Open("sqlite", filepath.Join(in.data, "arauto.db"))
	must(t, err)
	for made, id := range events {
		_, err := file.ExecContext(t.Context(),
			`UPDATE deliveries SET attempts = $1 WHERE event_seq = (SELECT seq FROM events WHERE id = $2)`, made, id)
		must(t, err)
	}
	must(t, file.Close())

	api.running = in.serve()
	api.call(http.StatusOK, http.MethodPost, destination+"/resume", "")
	last := api.awaitDelivery(events[len(published)], "failed")
	deliverytest.Equal(t, "attempts in a cycle", last.text("attempt_count"), "8")
	for i, want := range published {
		var delivery object
		eventually(t, "an attempt", func() bool {
			delivery = api.awaitDelivery(events[i], "pending")
			return len(delivery.list("attempts")) == 1
		})
		started, err := time.Parse(time.RFC3339, delivery.list("attempts")[0].text("started_at"))
		must(t, err)
		due, err := time.Parse(time.RFC3339, delivery.text("next_attempt_at"))
		must(t, err)
		// The wait runs from the attempt's end, and an attempt takes under a minute.
		if got := due.Sub(started).Truncate(time.Minute); got != want {
			t.Errorf("attempt %d is followed by a wait of %v, want %v", i+1, got, want)
		}
	}
}
