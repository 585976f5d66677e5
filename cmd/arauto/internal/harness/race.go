package harness

import (
	"strings"
	"testing"
)

// raceOptions replaces an inherited GORACE, which could send reports to a file where no test looks.
// It also spares each command the second that the detector would sleep at its exit.
const raceOptions = "GORACE=atexit_sleep_ms=0"

// SkipUnderRace is for a test of something that the race detector changes, such as memory use or static linking.
func SkipUnderRace(t testing.TB) {
	t.Helper()
	if raceEnabled {
		t.Skip("needs the binary as it is shipped, without the race detector")
	}
}

// expectNoRaceReport reads stderr and not the exit code, as most servers end by being killed.
func (p *Process) expectNoRaceReport() {
	if strings.Contains(p.Stderr.String(), "WARNING: DATA RACE") {
		p.T.Errorf("%s reported a data race", p.Cmd)
	}
}
