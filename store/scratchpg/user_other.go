//go:build !linux

package scratchpg

import "os/exec"

// leaveRoot does nothing here: outside Linux containers, tests are not run as root.
func leaveRoot(*exec.Cmd, string) error { return nil }
