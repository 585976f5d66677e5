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
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNotInstalled tells that the machine has no PostgreSQL server.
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
	s := &Server{settings: append([]string{"listen_addresses=127.0.0.1", "unix_socket_directories="}, settings...)}
	if err := s.create(parent); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) create(parent string) (err error) {
	s.programs, err = findPrograms()
	if err != nil {
		return err
	}
	s.folder, err = os.MkdirTemp(parent, "arauto-postgres-")
	if err != nil {
		return err
	}
	initdb, err := s.command("initdb", "--pgdata", s.folder, "--username", "arauto",
		"--auth", "trust", "--encoding", "UTF8", "--no-locale", "--no-sync")
	if err != nil {
		return err
	}
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, output)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	_, s.port, _ = net.SplitHostPort(listener.Addr().String())
	if err := listener.Close(); err != nil {
		return err
	}
	return s.Resume()
}

// findPrograms knows that Debian keeps the server's programs off PATH.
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

// Resume starts the server, as after Crash, and waits until it takes connections.
func (s *Server) Resume() error {
	args := []string{"-D", s.folder, "-p", s.port}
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
	giveUp := time.Now().Add(time.Minute)
	for {
		if err := s.exec("SELECT 1"); err == nil || time.Now().After(giveUp) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Crash stops the server at once, so that it has to recover when it resumes.
func (s *Server) Crash() error {
	process := s.process
	if process == nil {
		return nil
	}
	s.process = nil
	if err := process.Process.Signal(syscall.SIGQUIT); err != nil {
		return err
	}
	return process.Wait()
}

// Close stops the server and deletes its folder.
func (s *Server) Close() error { return errors.Join(s.Crash(), os.RemoveAll(s.folder)) }

func (s *Server) url(database string) string {
	return "postgres://arauto@127.0.0.1:" + s.port + "/" + database + "?sslmode=disable"
}

func (s *Server) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// NewDatabase makes an empty database and returns its URL.
func (s *Server) NewDatabase() (string, error) { return s.CopyDatabase(s.url("template0")) }

// CopyDatabase copies the database at url, to which nobody may be connected, and returns the copy's URL.
func (s *Server) CopyDatabase(url string) (string, error) {
	original, err := pgx.ParseConfig(url)
	if err != nil {
		return "", err
	}
	name := fmt.Sprint("scratch_", s.databases.Add(1))
	return s.url(name), s.exec("CREATE DATABASE " + name + " TEMPLATE " + original.Database)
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
