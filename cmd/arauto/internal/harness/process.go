package harness

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

// Process is a running command. It is killed when the test ends.
type Process struct {
	T              *testing.T
	Cmd            *exec.Cmd
	Stdout, Stderr deliverytest.Buffer
	Exited         chan struct{}

	logOnlyWithStderr bool
}

func StartProcess(t *testing.T, cmd *exec.Cmd, stdin string) *Process {
	t.Helper()
	p := &Process{T: t, Cmd: cmd, Exited: make(chan struct{})}
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &p.Stdout
	cmd.Stderr = &p.Stderr
	Must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // Process.Wait reports the exit code
		close(p.Exited)
	}()
	t.Cleanup(func() {
		p.Kill()
		p.expectNoRaceReport()
		if t.Failed() && (p.Stderr.String() != "" || !p.logOnlyWithStderr) {
			t.Logf("%s wrote:\n%s%s", cmd, p.Stdout.String(), p.Stderr.String())
		}
	})
	return p
}

func (p *Process) Kill() {
	_ = p.Cmd.Process.Kill() // it may have ended already
	<-p.Exited
}

func (p *Process) Signal(signal os.Signal) { Must(p.T, p.Cmd.Process.Signal(signal)) }

// Stop sends SIGTERM and expects a clean exit.
func (p *Process) Stop() {
	p.T.Helper()
	p.Signal(syscall.SIGTERM)
	p.ExpectSuccess()
}

func (p *Process) HasExited() bool { return isClosed(p.Exited) }

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (p *Process) Wait() (exitCode int) {
	p.T.Helper()
	Eventually(p.T, p.Cmd.String()+" to end", p.HasExited)
	return p.Cmd.ProcessState.ExitCode()
}

func (p *Process) ExpectSuccess() (stdout string) {
	p.T.Helper()
	if code := p.Wait(); code != 0 {
		p.T.Fatalf("%s exited with %d", p.Cmd, code)
	}
	return p.Stdout.String()
}

func (p *Process) ExpectFailure(message string) {
	p.T.Helper()
	if code := p.Wait(); code != 1 || !strings.Contains(p.Stderr.String(), message) || p.Stdout.String() != "" {
		p.T.Errorf("%s exited with %d and %q, want 1, %q and nothing on stdout",
			p.Cmd, code, p.Stderr.String(), message)
	}
}

// AwaitStdout waits for stdout to match, and returns the pattern's last group.
func (p *Process) AwaitStdout(pattern string) string {
	p.T.Helper()
	wanted := regexp.MustCompile(pattern)
	Eventually(p.T, pattern+" on stdout", func() bool { return p.HasExited() || wanted.MatchString(p.Stdout.String()) })
	match := wanted.FindStringSubmatch(p.Stdout.String())
	if match == nil {
		p.T.Fatalf("%s ended without printing %s", p.Cmd, pattern)
	}
	return match[len(match)-1]
}

func (p *Process) AwaitLog(text string) {
	p.T.Helper()
	Eventually(p.T, text+" in the log", func() bool { return strings.Contains(p.Stderr.String(), text) })
}
