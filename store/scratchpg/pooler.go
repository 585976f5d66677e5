package scratchpg

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoPooler means that the machine has no PgBouncer.
var ErrNoPooler = errors.New("PgBouncer is not installed; on Debian: apt-get install pgbouncer")

const poolerConfig = `
[databases]
* = host=%s port=%s user=arauto

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
logfile = log
%s
`

// Pooler is a running PgBouncer.
type Pooler struct {
	// Address is the pooler's host and port.
	Address string
	folder  string
	process *exec.Cmd
}

// StartPooler puts PgBouncer in front of the server at an address on loopback. Each setting is "name=value".
func StartPooler(server string, settings ...string) (*Pooler, error) {
	p := &Pooler{}
	if err := p.start(server, settings); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Pooler) start(server string, settings []string) error {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		// Debian gives only root this folder on PATH.
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil {
		return ErrNoPooler
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	p.Address = "127.0.0.1:" + port
	p.folder, err = os.MkdirTemp("", "arauto-pooler-")
	if err != nil {
		return err
	}
	serverHost, serverPort, _ := strings.Cut(server, ":")
	config := fmt.Sprintf(poolerConfig, serverHost, serverPort, port, strings.Join(settings, "\n"))
	if err := os.WriteFile(filepath.Join(p.folder, "config.ini"), []byte(config), 0o644); err != nil {
		return err
	}
	process := exec.Command(program, "config.ini")
	process.Dir = p.folder
	if err := leaveRoot(process, p.folder); err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	p.process = process
	return awaitText(filepath.Join(p.folder, "log"), "process up")
}

// Close stops the pooler and deletes its folder.
func (p *Pooler) Close() error {
	if p.process != nil {
		_ = p.process.Process.Kill() // It may have ended by itself.
		_ = p.process.Wait()         // Being killed is no failure.
	}
	return os.RemoveAll(p.folder)
}
