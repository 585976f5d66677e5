// Package scratchpg runs a throwaway PostgreSQL server on loopback, for tests
// and the benchmark.
package scratchpg

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNotInstalled means that the machine has no PostgreSQL server.
var ErrNotInstalled = errors.New("PostgreSQL's server is not installed; on Debian: apt-get install postgresql")

// Server is one running server with its own folder.
type Server struct {
	programs  string
	folder    string
	port      string
	settings  []string
	process   *exec.Cmd
	databases atomic.Int64
}

// Start makes a server in a new folder below parent, or below the temporary
// folder if that is empty. Each setting is "name=value".
func Start(parent string, settings ...string) (*Server, error) {
	return start(parent, settings, func(s *Server) error {
		return s.run("initdb", "--pgdata", s.folder, "--username", "arauto",
			"--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync")
	})
}

// StartCopy starts a server on a copy of the files that Save left in a folder.
func StartCopy(saved string, settings ...string) (*Server, error) {
	return start("", settings, func(s *Server) error { return copyFolder(saved, s.folder) })
}

// copyFolder copies a folder with its owners and modes, which PostgreSQL checks.
func copyFolder(from, to string) error {
	if output, err := exec.Command("cp", "-a", from+"/.", to).CombinedOutput(); err != nil {
		return fmt.Errorf("cp: %w: %s", err, output)
	}
	return nil
}

// StartStandby starts a server that follows s by streaming replication.
func (s *Server) StartStandby() (*Server, error) {
	return start("", s.settings, func(standby *Server) error {
		return standby.run("pg_basebackup", "--pgdata", standby.folder, "--dbname", s.URL("postgres"),
			"--write-recovery-conf", "--checkpoint", "fast", "--no-sync")
	})
}

// start runs a server on the files that fill puts into its folder.
func start(parent string, settings []string, fill func(*Server) error) (*Server, error) {
	s := &Server{settings: settings}
	if err := s.create(parent, fill); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) create(parent string, fill func(*Server) error) (err error) {
	s.programs, err = findPrograms()
	if err != nil {
		return err
	}
	s.folder, err = os.MkdirTemp(parent, "arauto-postgres-")
	if err != nil {
		return err
	}
	if err := fill(s); err != nil {
		return err
	}
	s.port, err = freePort()
	if err != nil {
		return err
	}
	return s.Resume()
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port, listener.Close()
}

// findPrograms returns the folder of the server's programs, which on Debian is not on PATH.
func findPrograms() (string, error) {
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		return "", ErrNotInstalled
	}
	return filepath.Dir(initdb), nil
}

func (s *Server) command(program string, args ...string) (*exec.Cmd, error) {
	command := exec.Command(filepath.Join(s.programs, program), args...)
	command.Dir = s.folder
	return command, leaveRoot(command, s.folder)
}

func (s *Server) run(program string, args ...string) error {
	command, err := s.command(program, args...)
	if err != nil {
		return err
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}
	return nil
}

// Resume starts the server, as after Crash, and waits until it takes connections.
func (s *Server) Resume() error {
	args := []string{"-D", s.folder, "-p", s.port, "-h", "127.0.0.1", "-k", ""}
	for _, setting := range s.settings {
		args = append(args, "-c", setting)
	}
	process, err := s.command("postgres", args...)
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	return awaitText(filepath.Join(s.folder, "postmaster.pid"), "\nready")
}

// awaitText waits up to a minute for a file to contain text, by which a program signals that it has started.
func awaitText(path, text string) error {
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		content, _ := os.ReadFile(path) // It may not exist yet.
		if strings.Contains(string(content), text) {
			return nil
		}
	}
	return fmt.Errorf("%s did not say %q within a minute", path, text)
}

// Promote makes a standby the primary.
func (s *Server) Promote() error { return s.exec("SELECT pg_promote()") }

// Crash stops the server at once, so that it has to recover when it resumes.
func (s *Server) Crash() error { return s.stop(syscall.SIGQUIT) }

func (s *Server) stop(signal os.Signal) error {
	process := s.process
	if process == nil {
		return nil
	}
	s.process = nil
	if err := process.Process.Signal(signal); err != nil {
		return err
	}
	return process.Wait()
}

// Save shuts the server down cleanly, and copies its files to a folder.
func (s *Server) Save(folder string) error {
	if err := s.stop(syscall.SIGINT); err != nil {
		return err
	}
	return copyFolder(s.folder, folder)
}

// Folder returns where the server keeps its files.
func (s *Server) Folder() string { return s.folder }

// Address returns the server's host and port.
func (s *Server) Address() string { return "127.0.0.1:" + s.port }

// Close stops the server and deletes its folder.
func (s *Server) Close() error { return errors.Join(s.Crash(), os.RemoveAll(s.folder)) }

// URL returns the URL of one of the server's databases.
func (s *Server) URL(database string) string {
	return "postgres://arauto@" + s.Address() + "/" + database + "?sslmode=disable"
}

func (s *Server) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.URL("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// NewDatabase makes an empty database and returns its URL.
func (s *Server) NewDatabase() (string, error) { return s.CopyDatabase(s.URL("template0")) }

// CopyDatabase copies the database at url, to which nobody may be connected, and returns the copy's URL.
func (s *Server) CopyDatabase(url string) (string, error) {
	original, err := pgx.ParseConfig(url)
	if err != nil {
		return "", err
	}
	name := fmt.Sprint("scratch_", s.databases.Add(1))
	return s.URL(name), s.exec("CREATE DATABASE " + name + " TEMPLATE " + original.Database)
}

// Dump returns plain SQL that makes the database at url again, without comments or the commands that only psql knows.
func (s *Server) Dump(url string) (string, error) {
	command, err := s.command("pg_dump", "--inserts", "--no-owner", "--no-privileges", "--dbname", url)
	if err != nil {
		return "", err
	}
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("pg_dump: %w", err)
	}
	return notSQL.ReplaceAllString(string(output), ""), nil
}

var notSQL = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|)\n`)
