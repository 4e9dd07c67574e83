// Package proc starts the programs that we read from. Each runs with stdin closed
// and under a deadline, and takes its own children with it when it is killed.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"lanes-index/internal/deadline"
	"lanes-index/internal/quote"
	"lanes-index/internal/steps"
)

// repositoryVariables are set for a git hook, and would override `git -C` in our children.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_CONFIG",
	"GIT_CONFIG_PARAMETERS", "GIT_REPLACE_REF_BASE",
}

// Command prepares a program that dies with ctx, with env added to our environment.
func Command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	}), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A grandchild that keeps the pipes open must not keep us waiting.
	cmd.WaitDelay = time.Second
	return cmd
}

// Result is what a program that ran to its end left behind.
type Result struct {
	Exit           int
	Stdout, Stderr string
}

// Failure describes an exit code that the caller did not expect.
func (r Result) Failure() error {
	if said := quote.Excerpt(r.Stderr); said != "" {
		return fmt.Errorf("exit %d: %s", r.Exit, said)
	}
	return fmt.Errorf("exit %d", r.Exit)
}

// Run waits for a program. A non-zero exit is a Result, not an error.
func Run(ctx context.Context, usual time.Duration, env []string, program string, args ...string) (Result, error) {
	defer steps.Start("run", slog.String("command", filepath.Base(program)+" "+quote.Excerpt(strings.Join(args, " "))))()
	limit := deadline.Or(usual)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, deadline.Passed(limit))
	defer cancel()
	var stdout, stderr cappedBuffer
	cmd := Command(ctx, env, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	switch {
	case err != nil && ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case stdout.overflowed:
		return Result{}, errTooMuchOutput
	case cmd.ProcessState == nil || !cmd.ProcessState.Exited():
		return Result{}, err
	}
	return Result{cmd.ProcessState.ExitCode(), stdout.kept.String(), stderr.kept.String()}, nil
}

var errTooMuchOutput = errors.New("more than 64 MiB of output")

// cappedBuffer keeps a runaway program from filling our memory.
type cappedBuffer struct {
	kept       bytes.Buffer
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.kept.Len()+len(p) > 64<<20 {
		b.overflowed = true
		return 0, errTooMuchOutput
	}
	return b.kept.Write(p)
}
