package harness

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// RepoRoot is the checkout's root, as seen from a package directly below cmd/arauto.
const RepoRoot = "../../.."

var givenBinary = flag.String("binary", "", "test the binary at this absolute path, instead of building one")

// buildDir is made and removed by Main.
var buildDir string

// Binary returns the path of the binary under test, and builds it at the first call.
func Binary(t testing.TB) string {
	t.Helper()
	if *givenBinary != "" {
		return *givenBinary
	}
	path, err := buildOnce()
	Must(t, err)
	return path
}

var buildOnce = sync.OnceValues(build)

func build() (path string, err error) {
	if err := dependOnSources(); err != nil {
		return "", err
	}
	path = filepath.Join(buildDir, "arauto")
	race, cgo := "-race=false", "CGO_ENABLED=0"
	if raceEnabled {
		race, cgo = "-race", "CGO_ENABLED=1"
	}
	command := exec.Command("go", "build", race, "-o", path, "./cmd/arauto")
	command.Dir = RepoRoot
	command.Env = append(os.Environ(), cgo)
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
}

// dependOnSources stops go test from replaying a cached pass after the program has changed. The tests do not import the
// program, but the cache also watches the files in every directory that is read while they run.
func dependOnSources() error {
	return filepath.WalkDir(RepoRoot, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != RepoRoot && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
}
