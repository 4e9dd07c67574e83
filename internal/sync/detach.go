package sync

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Detach starts this program again with args, in a session of its own and with
// none of our descriptors, and does not wait for it. A timeout that kills the
// writer's process group then misses it, and it holds no pipe or mutex open.
func Detach(args []string) error {
	self, err := os.Executable()
	if err == nil {
		closeInheritedOnExec()
		cmd := exec.Command(self, args...) //nolint:noctx // it is meant to outlive us
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the detached sync: %w; run `lanes-index sync` instead", err)
	}
	return nil
}

// closeInheritedOnExec covers the descriptors that our parent left open, which Go would pass on.
func closeInheritedOnExec() {
	const firstInherited, usualLimit = 3, 1024
	for fd := firstInherited; fd < usualLimit; fd++ {
		syscall.CloseOnExec(fd)
	}
	open, _ := os.ReadDir("/dev/fd") // finds any above that, where /dev/fd exists
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd >= usualLimit {
			syscall.CloseOnExec(fd)
		}
	}
}
