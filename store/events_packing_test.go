package store

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestPackingABodyLosesNothing(t *testing.T) {
	pieces := append([][]byte{[]byte(`"é"`), []byte(`}`), {0}}, envelopePhrases...)
	random := rand.New(rand.NewPCG(1, 1))
	packed := 0
	for range 20_000 {
		var body []byte
		for _, phrase := range envelopePhrases {
			if random.IntN(12) > 0 || len(body) == 0 {
				body = append(body, phrase...)
			}
			for range random.IntN(3) {
				body = append(body, pieces[random.IntN(len(pieces))]...)
			}
		}
		stored := packBody(body)
		if len(stored) < len(body) {
			packed++
		}
		if got := unpackBody(stored); !bytes.Equal(got, body) {
			t.Fatalf("%q came back as %q", body, got)
		}
	}
	if packed < 1000 {
		t.Errorf("only %d bodies were packed", packed)
	}
}
