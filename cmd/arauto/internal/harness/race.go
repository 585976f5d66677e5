package harness

import (
	"strings"
	"testing"
)

// raceOptions replaces an inherited GORACE, which could send reports to a file where no test looks. It also avoids the
// race detector's one-second sleep at each command's exit.
const raceOptions = "GORACE=atexit_sleep_ms=0"

// SkipUnderRace skips a test of something that the race detector changes, such as memory use or static linking.
func SkipUnderRace(t testing.TB) {
	t.Helper()
	if raceEnabled {
		t.Skip("needs the binary as it is shipped, without the race detector")
	}
}

// expectNoRaceReport fails the test on a data race. It reads stderr, not the exit code: most servers are killed.
func (p *Process) expectNoRaceReport() {
	if strings.Contains(p.Stderr.String(), "WARNING: DATA RACE") {
		p.T.Errorf("%s reported a data race", p.Cmd)
	}
}
