package event

import (
	"strings"
	"time"
)

// NewSample returns the kind's sample as a new object: its id ends in suffix,
// and its times, if it has them, are now.
func (k Kind) NewSample(suffix string, now time.Time) Document {
	id, _ := k.Sample.Text("", "id") // Extend checked it
	prefix, _, _ := strings.Cut(id, "_")
	sample := k.Sample.With("id", Quote(prefix+"_"+suffix))
	for _, field := range []string{"created_at", "updated_at"} {
		if sample.Get(field) != nil {
			sample = sample.With(field, Quote(now.UTC().Format(TimeFormat)))
		}
	}
	return sample
}
