// Package proc starts the programs that we read from. Each program runs under a deadline and without our stdin. When a
// program is killed, its children are killed with it.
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

// gitRepositoryEnvVars lists the environment variables that git sets for a hook. They would override `git -C` in the
// programs that we start.
var gitRepositoryEnvVars = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_CONFIG",
	"GIT_CONFIG_PARAMETERS", "GIT_REPLACE_REF_BASE",
}

// Command prepares a program that is killed when ctx ends. The program gets our environment with env added, and without
// the variables that tie git to one repository, such as GIT_DIR.
func Command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(gitRepositoryEnvVars, name)
	}), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// A grandchild that keeps the pipes open must not keep us waiting.
	cmd.WaitDelay = time.Second
	return cmd
}

// Result holds the exit code and output of a program that ran to its end.
type Result struct {
	Exit           int
	Stdout, Stderr string
}

// Failure returns an error with the exit code and an excerpt of stderr, for an exit that the caller did not expect.
func (r Result) Failure() error {
	if stderr := quote.Excerpt(r.Stderr); stderr != "" {
		return fmt.Errorf("exit %d: %s", r.Exit, stderr)
	}
	return fmt.Errorf("exit %d", r.Exit)
}

// Run runs a program and waits for it, for at most usualLimit unless LANES_INDEX_TIMEOUT overrides that. A non-zero
// exit is a Result, not an error.
func Run(ctx context.Context, usualLimit time.Duration, env []string, program string, args ...string) (Result, error) {
	defer steps.Start("run", slog.String("command", filepath.Base(program)+" "+quote.Excerpt(strings.Join(args, " "))))()
	limit := deadline.Or(usualLimit)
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

// cappedBuffer collects a program's output up to 64 MiB, so that a runaway program cannot fill our memory.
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
