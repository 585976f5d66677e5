package event

import (
	"strings"
	"time"

	"github.com/arauto-webhooks/arauto/delivery/event/jsondoc"
)

// NewSample returns the kind's sample as a new object: its id ends in suffix,
// and its times, if it has them, are now.
func (k Kind) NewSample(suffix string, now time.Time) jsondoc.Document {
	id, _ := k.Sample.Text("", "id") // Extend has checked that it is a string.
	prefix, _, _ := strings.Cut(id, "_")
	sample := k.Sample.With("id", jsondoc.Quote(prefix+"_"+suffix))
	for _, field := range []string{"created_at", "updated_at"} {
		if sample.Get(field) != nil {
			sample = sample.With(field, jsondoc.Quote(now.UTC().Format(TimeFormat)))
		}
	}
	return sample
}
