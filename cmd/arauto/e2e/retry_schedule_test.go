package e2e

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// The binary's clock cannot be moved, so eight deliveries are each put at another
// point of their cycle while it is stopped. With no flag given, it then shows every wait at once.
func TestTheBinaryRetriesOnThePublishedScheduleByDefault(t *testing.T) {
	published := []time.Duration{
		time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 8 * time.Hour, 24 * time.Hour, 24 * time.Hour,
	}
	in := harness.Install(t)
	receiver := deliverytest.NewReceiver(t, deliverytest.RespondWith(http.StatusInternalServerError))
	in.AddOwner()
	api := in.Serve().APIClient(in.CreateKey())
	destination := "/v1/destinations/" + api.Subscribe(receiver.URL, "").Text("id")
	api.Call(http.StatusOK, http.MethodPost, destination+"/pause", "")
	var events []string
	for range len(published) + 1 {
		events = append(events, api.Publish(harness.OrderEvent))
	}
	api.Stop()

	file, err := sql.Open("sqlite", filepath.Join(in.DataDir, "arauto.db"))
	harness.Must(t, err)
	for made, id := range events {
		_, err := file.ExecContext(t.Context(),
			`UPDATE deliveries SET attempts = $1 WHERE event_seq = (SELECT seq FROM events WHERE id = $2)`, made, id)
		harness.Must(t, err)
	}
	harness.Must(t, file.Close())

	api.Server = in.Serve()
	api.Call(http.StatusOK, http.MethodPost, destination+"/resume", "")
	last := api.AwaitDelivery(events[len(published)], "failed")
	deliverytest.Equal(t, "attempts in a cycle", last.Text("attempt_count"), "8")
	for i, want := range published {
		var delivery harness.Object
		harness.Eventually(t, "an attempt", func() bool {
			delivery = api.AwaitDelivery(events[i], "pending")
			return len(delivery.List("attempts")) == 1
		})
		started, err := time.Parse(time.RFC3339, delivery.List("attempts")[0].Text("started_at"))
		harness.Must(t, err)
		due, err := time.Parse(time.RFC3339, delivery.Text("next_attempt_at"))
		harness.Must(t, err)
		// The wait runs from the attempt's end, and an attempt takes under a minute.
		if got := due.Sub(started).Truncate(time.Minute); got != want {
			t.Errorf("attempt %d is followed by a wait of %v, want %v", i+1, got, want)
		}
	}
}
