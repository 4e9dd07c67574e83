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

// untilSignalled returns a context that a signal ends, with that as its cause. The programs that we
// start have their own process groups, so a signal reaches them only through it.
func untilSignalled() context.Context {
	ctx, interrupt := context.WithCancelCause(context.Background())
	names := map[os.Signal]string{os.Interrupt: "SIGINT", syscall.SIGTERM: "SIGTERM", syscall.SIGHUP: "SIGHUP"}
	signals := make(chan os.Signal, 1)
	for each := range names {
		// A shell starts a background job with SIGINT ignored, so that Ctrl-C is not for it. nohup does the same.
		if !signal.Ignored(each) {
			signal.Notify(signals, each)
		}
	}
	go func() {
		received := <-signals
		signal.Stop(signals) // a second one kills at once
		interrupt(fmt.Errorf("interrupted by %s; nothing is half-written, so run it again when you like", names[received]))
	}()
	return ctx
}

// exitSoonAfter is for a command that runs until it is signalled. If its pipe is full it is stuck in a write, where it cannot notice that.
func exitSoonAfter(signalled context.Context, grace time.Duration) {
	context.AfterFunc(signalled, func() { time.AfterFunc(grace, func() { os.Exit(0) }) })
}

// whileReadBySomeone ends when standard output is a pipe that has lost its reader. A write would tell too, but the next may be hours away.
func whileReadBySomeone(ctx context.Context) context.Context {
	exitSoonAfter(ctx, time.Second)
	ctx, end := context.WithCancel(ctx)
	go func() {
		defer end()
		// macOS reports a lost reader only to one who asks about writing.
		stdout := []unix.PollFd{{Fd: int32(syscall.Stdout), Events: unix.POLLOUT}}
		for ctx.Err() == nil && stdout[0].Revents&(unix.POLLERR|unix.POLLHUP) == 0 {
			time.Sleep(400 * time.Millisecond)
			_, _ = unix.Poll(stdout, 0) // if it cannot tell, the next write does
		}
	}()
	return ctx
}
