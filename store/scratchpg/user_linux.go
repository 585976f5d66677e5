package scratchpg

import (
	"os"
	"os/exec"
	"syscall"
)

// leaveRoot makes command run as nobody if this process is root, since PostgreSQL refuses to run as root. It also stops
// command when this process dies, as it does on a test's timeout.
func leaveRoot(command *exec.Cmd, folder string) error {
	const nobody = 65534
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(folder, nobody, nobody)
}
