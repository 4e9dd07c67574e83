package sync

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Detach starts this program again with args, and does not wait for it. The child has a process session of its own, so
// it survives a timeout that kills the caller's process group. It inherits no file descriptor, so it holds none of the
// caller's pipes or locks open.
func Detach(args []string) error {
	self, err := os.Executable()
	if err == nil {
		closeInheritedOnExec()
		cmd := exec.Command(self, args...) //nolint:noctx // The child must outlive this process.
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the detached sync: %w; run `lanes-index sync` instead", err)
	}
	return nil
}

// closeInheritedOnExec sets close-on-exec on the descriptors that our parent left open, which Go would otherwise pass
// on to a child.
func closeInheritedOnExec() {
	const firstInherited, usualLimit = 3, 1024
	for fd := firstInherited; fd < usualLimit; fd++ {
		syscall.CloseOnExec(fd)
	}
	open, _ := os.ReadDir("/dev/fd") // Where /dev/fd exists, it lists any descriptors above usualLimit.
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd >= usualLimit {
			syscall.CloseOnExec(fd)
		}
	}
}
