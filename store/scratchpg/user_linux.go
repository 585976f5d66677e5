package scratchpg

import (
	"os"
	"os/exec"
	"syscall"
)

// leaveRoot makes command run as nobody, since PostgreSQL refuses to run as
// root, and ties its life to this process, which a test's timeout may end.
func leaveRoot(command *exec.Cmd, folder string) error {
	const nobody = 65534
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	return os.Chown(folder, nobody, nobody)
}
