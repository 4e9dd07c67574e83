package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// untilSignalled returns a context that SIGINT, SIGTERM or SIGHUP cancels, with an error that names the signal as its
// cause. Child programs run in process groups of their own, so a signal stops them only through this context.
func untilSignalled() context.Context {
	ctx, interrupt := context.WithCancelCause(context.Background())
	names := map[os.Signal]string{os.Interrupt: "SIGINT", syscall.SIGTERM: "SIGTERM", syscall.SIGHUP: "SIGHUP"}
	signals := make(chan os.Signal, 1)
	for each := range names {
		// An ignored signal stays ignored. A shell starts a background job with SIGINT ignored, so that Ctrl-C does not
		// stop the job, and nohup does the same with SIGHUP.
		if !signal.Ignored(each) {
			signal.Notify(signals, each)
		}
	}
	go func() {
		received := <-signals
		signal.Stop(signals) // A second signal kills the process at once.
		interrupt(fmt.Errorf("interrupted by %s; nothing is half-written, so run it again when you like", names[received]))
	}()
	return ctx
}

// exitSoonAfter arranges for the process to exit with code 0 one grace period after a signal cancels the context. A
// command that runs until it is signalled needs this, since it cannot notice the signal while it is stuck writing to a
// full pipe.
func exitSoonAfter(signalled context.Context, grace time.Duration) {
	context.AfterFunc(signalled, func() { time.AfterFunc(grace, func() { os.Exit(0) }) })
}

// untilStdoutCloses returns a context that ends with ctx, or when stdout is a pipe that has lost its reader. A failed
// write would show the loss too, but the next write may be hours away. It also makes the process exit a second after
// ctx ends.
func untilStdoutCloses(ctx context.Context) context.Context {
	exitSoonAfter(ctx, time.Second)
	ctx, end := context.WithCancel(ctx)
	go func() {
		defer end()
		// macOS reports a lost reader only if the poll asks about writing.
		stdout := []unix.PollFd{{Fd: int32(syscall.Stdout), Events: unix.POLLOUT}}
		for ctx.Err() == nil && stdout[0].Revents&(unix.POLLERR|unix.POLLHUP) == 0 {
			time.Sleep(400 * time.Millisecond)
			_, _ = unix.Poll(stdout, 0) // If the poll fails, the next write shows the lost reader.
		}
	}()
	return ctx
}
