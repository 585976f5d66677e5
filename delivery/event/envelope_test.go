package event_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event"
	"github.com/arauto-webhooks/arauto/delivery/problem"
)

func TestTheSpecificationsExampleComesOutByteForByte(t *testing.T) {
	example, err := os.ReadFile("testdata/spec_example.json")
	if err != nil {
		t.Fatal(err)
	}
	var want bytes.Buffer
	if err := json.Compact(&want, example); err != nil {
		t.Fatal(err)
	}
	e, err := event.ParseEnvelope(example, event.BuiltIn())
	if err != nil || string(e.Bytes()) != want.String() {
		t.Errorf("got %s, %v\nwant %s", e.Bytes(), err, &want)
	}
}

func TestAnEnvelopeIsCompletedAndPutInOrder(t *testing.T) {
	for object, want := range map[string]string{
		`{"id":"o"}`: `{"id":"o","object":"order","deleted":true}`,
		`{"deleted":false,"object":"order","id":"o"}`: `{"deleted":true,"object":"order","id":"o"}`,
	} {
		e, err := event.ParseEnvelope([]byte(`{"type":"order.deleted","data":{"object":`+object+
			`},"created_at":"2030-01-31T23:30:00.1239-03:00","id":"evt_1"}`), event.BuiltIn())
		want = `{"id":"evt_1","created_at":"2030-02-01T02:30:00.123Z","data":{"object":` + want +
			`,"previous_attributes":{}},"object":"event","request":{"id":null},"type":"order.deleted"}`
		if err != nil || string(e.Bytes()) != want {
			t.Errorf("got %s, %v\nwant %s", e.Bytes(), err, want)
		}
	}
}

func TestParseTime(t *testing.T) {
	want := time.Date(2030, 2, 1, 2, 30, 0, 0, time.UTC)
	for _, text := range []string{
		"2030-02-01T02:30:00Z", "2030-02-01t02:30z", "2030-01-31T23:30:00-03:00", "2030-01-31 23:30:00.000-03",
		"2030-02-01T05:30:00 03:00", "2030-02-01 08:00:00 +0530",
	} {
		if got, err := event.ParseTime("at", text); err != nil || !got.Equal(want) {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "2030-02-01", "2030-02-01T02:30:00", "2030-02-30T00:00:00Z", "1896143400", "9999-12-31T23:00:00-03:00",
	} {
		if _, err := event.ParseTime("at", text); !errors.Is(err, problem.BadTime) {
			t.Errorf("%s: error = %v", text, err)
		}
	}
}

func FuzzParseEnvelope(f *testing.F) {
	catalog := event.BuiltIn()
	for _, eventType := range catalog.Types()[:3] {
		sample := eventType.Test()
		sample.ID = "evt_1"
		f.Add(sample.Bytes())
	}
	f.Add([]byte("\uFEFF" +
		`{"type":"order.updated","data":{"object":{"\u0069d":"o","n":[1e400,-0.0]},"previous_attributes":null}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		e, err := event.ParseEnvelope(body, catalog)
		if err != nil {
			if len(problem.All(err)) == 0 {
				t.Fatalf("%v would be answered as the server's own fault", err)
			}
			return
		}
		e.ID = "evt_1"
		again, err := event.ParseEnvelope(e.Bytes(), catalog)
		if err != nil || !json.Valid(e.Bytes()) || !bytes.Equal(again.Bytes(), e.Bytes()) {
			t.Fatalf("%s is read back as %s, %v", e.Bytes(), again.Bytes(), err)
		}
	})
}
