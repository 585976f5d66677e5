package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// retention publishes at full rate for five retention periods. If pruning keeps up, the database file stops growing
// soon after the first period.
func (b *bench) retention() error {
	const periods = 5
	period := b.Sustain / periods
	s, installed, err := b.serveOn(sqlite, []string{"--retention", period.String()}, b.receiver.plain.URL+fastPath)
	if err != nil {
		return err
	}
	defer s.stop()

	var rates, sizes []string
	for range periods {
		rate, err := b.driveFor(s, period)
		if err != nil {
			return err
		}
		file, err := os.Stat(filepath.Join(installed.folder, "arauto.db"))
		if err != nil {
			return err
		}
		progress("with a retention of %v: %.0f/s, %d MiB", period, rate, file.Size()>>20)
		rates = append(rates, fmt.Sprintf("%.0f", rate))
		sizes = append(sizes, fmt.Sprint(file.Size()>>20))
	}
	b.report(fmt.Sprintf("Full rate with a retention of %v, in each period of that length", period), "",
		"%s events/s", strings.Join(rates, ", "))
	b.report("The file's size at the end of each period", "stops growing", "%s MiB", strings.Join(sizes, ", "))
	return nil
}

// driveFor repeats the throughput run for at least duration, and returns the deliveries a second.
func (b *bench) driveFor(s *server, duration time.Duration) (float64, error) {
	start := time.Now()
	delivered := 0
	for time.Since(start) < duration {
		if _, err := b.drive(orders(b.Events), s); err != nil {
			return 0, err
		}
		delivered += b.Events
	}
	return float64(delivered) / time.Since(start).Seconds(), nil
}
