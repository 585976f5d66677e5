package harness

import (
	"os"
	"path/filepath"
	"testing"
)

func ReadFile(t testing.TB, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)
	return content
}

func WriteTempFile(t testing.TB, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	Must(t, os.WriteFile(path, content, 0o600))
	return path
}
