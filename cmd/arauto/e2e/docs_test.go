package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arauto-webhooks/arauto/cmd/arauto/internal/harness"
	"github.com/arauto-webhooks/arauto/delivery/deliverytest"
)

func docsPage(t *testing.T, name string) string {
	return string(harness.ReadFile(t, harness.RepoRoot, "docs", name))
}

// section returns the part of a page under a second-level heading.
func section(t *testing.T, page, heading string) string {
	t.Helper()
	_, rest, isFound := strings.Cut(page, "\n## "+heading+"\n")
	if !isFound {
		t.Fatalf("the page has no section %q", heading)
	}
	text, _, _ := strings.Cut(rest, "\n## ")
	return text
}

func eachCodeBlock(page, language string) (blocks []string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

func codeBlocks(page, language string) string { return strings.Join(eachCodeBlock(page, language), "") }

// runStrictly runs a page's commands in a folder, stopping at the first that fails, and returns their output.
func runStrictly(in *harness.Installation, folder, commands string, env ...string) string {
	in.T.Helper()
	output, err := strictShell(in, folder, commands, env...).CombinedOutput()
	if err != nil {
		in.T.Fatalf("%v\n%s", err, output)
	}
	return string(output)
}

// strictShell has arauto on its PATH, and before that the programs in the folder's bin.
func strictShell(in *harness.Installation, folder, commands string, env ...string) *exec.Cmd {
	t := in.T
	deliverytest.RequireProgram(t, "install it", "bash")
	deliverytest.RequireProgram(t, "install it", "curl")
	const strictly = `trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT; curl() { command curl -sS --fail "$@"; }` + "\n"
	shell := exec.CommandContext(t.Context(), "bash", "-euc", strictly+commands)
	shell.Dir = folder
	shell.Stdin = strings.NewReader(harness.OwnerPassword + "\n")
	path := "PATH=" + filepath.Join(folder, "bin") + ":" + filepath.Dir(harness.Binary(t)) + ":" + os.Getenv("PATH")
	shell.Env = slices.Concat(in.Env, []string{path, "no_proxy=127.0.0.1"}, env)
	return shell
}

// linkProgram makes a program the one that commands in the folder find under a name.
func linkProgram(t *testing.T, folder, name, program string) {
	harness.Must(t, os.MkdirAll(filepath.Join(folder, "bin"), 0o700))
	harness.Must(t, os.Symlink(program, filepath.Join(folder, "bin", name)))
}

func expectInOutput(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %s:\n%s", want, output)
		}
	}
}
