package store

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/store/model"
)

func TestPackingAnAttemptLosesNothing(t *testing.T) {
	const eventID = "evt_1"
	startedAt := model.At(time.Date(2030, 1, 2, 3, 4, 5, 6e6, time.UTC))
	signed := "Content-Type: application/json\nUser-Agent: Arauto/1\nHubfy-Event-Id: evt_1\nHubfy-Signature: t=1893553445,v1="
	requestPieces := []string{"0af3", "0AF3", "f", "\nAccept: */*\n", "\nAccept: text/html\n", "X-Key: ********\n", signed}
	responsePieces := []string{
		"Date: Wed, 02 Jan 2030 03:04:05 GMT\n", "Date: Wed, 02 Jan 2030 03:04:06 GMT\n", "Content-Length: 0\n",
		"X-", "D\n", "L\n", "D", "\n", "Server: nginx\n",
	}
	random := rand.New(rand.NewPCG(1, 1))
	joinSome := func(pieces []string) (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	packed := 0
	for range 20_000 {
		attempt := model.Attempt{
			StartedAt:       startedAt,
			RequestHeaders:  signed[:len(signed)-random.IntN(2)] + joinSome(requestPieces),
			ResponseHeaders: joinSome(responsePieces),
		}
		stored := pack(attempt, eventID)
		if stored.signature != nil {
			packed++
		}
		if got := stored.unpack(); got != attempt {
			t.Fatalf("%+v came back as %+v", attempt, got)
		}
	}
	if packed < 50 {
		t.Errorf("only %d attempts were packed", packed)
	}
}
