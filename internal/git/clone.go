package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"lanes-index/internal/deadline"
	"lanes-index/internal/lists"
	"lanes-index/internal/proc"
	"lanes-index/internal/quote"
)

// Clone is a copy of a remote's branch that a team's host keeps for itself, with no working tree. It is the only kind
// of repository that this program writes to. It is not safe for concurrent use.
type Clone struct {
	Dir, URL, Branch string
}

// stallDeadline is how long a transfer may go without progress. There is no limit on the transfer's total time.
const stallDeadline = time.Minute

var errStalled = errors.New("the remote made no progress")

// noPromptEnv holds the variables that keep git, ssh and credential helpers from asking a person anything.
var noPromptEnv = []string{"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never", "LC_ALL=C"}

// cloneSettings make git store what it fetches as a pack file, since only then does it report progress. They also turn
// off git's automatic garbage collection, which Tidy runs instead.
var cloneSettings = []string{
	"fetch.unpackLimit=1", "maintenance.auto=false", "core.logAllRefUpdates=false", "core.hooksPath=/dev/null",
	"gc.auto=1000", "gc.autoPackLimit=30", "gc.autoDetach=false", "gc.pruneExpire=now",
}

// Update fetches the branch, and returns its tip. If the fetch fails, Update clones afresh, since the clone may be
// locked, damaged or absent. If cloning fails too, the remote is at fault, and the old clone stays.
func (c Clone) Update(ctx context.Context) (tip string, err error) {
	err = c.transfer(ctx, "--git-dir="+c.gitDir(), "fetch", "--progress", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--",
		c.URL, "+refs/heads/"+c.Branch+":"+originRef(c.Branch))
	if err == nil {
		tip, err = Repo(c.Dir).Tip(ctx, c.Branch)
	}
	if err == nil {
		return tip, nil
	}
	// Find the packs that a failed fetch left behind. A missing folder has none.
	unfinished, _ := filepath.Glob(filepath.Join(c.gitDir(), "objects", "pack", "tmp_*"))
	for _, path := range unfinished {
		_ = os.Remove(path) // If this fails, the next failed fetch tries again.
	}
	if errors.Is(err, errStalled) || ctx.Err() != nil {
		return "", err
	}
	return c.Remake(ctx)
}

// Remake clones the remote afresh, replaces the old clone with the new one, and returns the branch's tip.
func (c Clone) Remake(ctx context.Context) (tip string, err error) {
	draft := c.Dir + ".new"
	defer func() { _ = os.RemoveAll(draft) }() // If this fails, the next Remake removes the draft.
	err = errors.Join(os.RemoveAll(draft), os.MkdirAll(filepath.Dir(draft), 0o700))
	if err == nil {
		err = c.transfer(ctx, "clone", "--progress", "--no-local", "--no-checkout", "--no-tags", "--template=", "--origin=origin",
			"--single-branch", "--branch="+c.Branch, "--", c.URL, draft)
	}
	if err == nil {
		err = os.RemoveAll(c.Dir)
	}
	if err == nil {
		err = os.Rename(draft, c.Dir)
	}
	if err != nil {
		return "", err
	}
	return Repo(c.Dir).Tip(ctx, c.Branch)
}

// Tidy repacks the clone once it has many packs. An error means that the clone is damaged.
func (c Clone) Tidy(ctx context.Context) error {
	const timeLimit = 30 * time.Minute
	result, err := proc.Run(ctx, timeLimit, nil, "git", withCloneSettings("--git-dir="+c.gitDir(), "gc", "--auto", "--quiet", "--force")...)
	if err == nil && result.Exit != 0 {
		err = result.Failure()
	}
	return err
}

// gitDir returns the clone's git folder. A command that writes must be given this folder. Otherwise, if the clone had
// been deleted, git would find a repository in a parent folder and write to that one.
func (c Clone) gitDir() string { return filepath.Join(c.Dir, ".git") }

func withCloneSettings(args ...string) (all []string) {
	for _, setting := range cloneSettings {
		all = append(all, "-c", setting)
	}
	return append(all, args...)
}

// transfer runs a git fetch or clone, and abandons it if git prints nothing for stallDeadline.
func (c Clone) transfer(ctx context.Context, args ...string) error {
	limit := deadline.Or(stallDeadline)
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	output := &progressWriter{limit: limit, watchdog: time.AfterFunc(limit, func() { abandon(fmt.Errorf("%w for %v", errStalled, limit)) })}
	defer output.watchdog.Stop()
	cmd := proc.Command(ctx, noPromptEnv, "git", withCloneSettings(args...)...)
	// In a separate Unix session, ssh has no terminal on which to ask for a passphrase.
	cmd.SysProcAttr, cmd.Stderr = &syscall.SysProcAttr{Setsid: true}, output
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case cmd.ProcessState == nil:
		return fmt.Errorf("cannot start git: %w; install git, or put it on PATH", err)
	case !cmd.ProcessState.Success():
		return fmt.Errorf("git cannot fetch %s from it: %s", c.Branch, output.errorText())
	}
	return nil
}

// progressWriter receives git's stderr. It restarts the watchdog on any output, and keeps the end of the output.
type progressWriter struct {
	watchdog *time.Timer
	limit    time.Duration
	tail     []byte
}

func (p *progressWriter) Write(text []byte) (int, error) {
	const tailSize = 4096
	p.watchdog.Reset(p.limit)
	p.tail = append(p.tail, text...)
	p.tail = bytes.Clone(p.tail[max(len(p.tail)-tailSize, 0):])
	return len(text), nil
}

// errorText returns what git printed apart from its progress. It removes any user and password from URLs, since an
// insteadOf rule in git's settings may have added them.
func (p *progressWriter) errorText() string {
	isProgress := regexp.MustCompile(`^(Cloning into|(remote: )?(Enumerating|Counting|Compressing|Receiving|Resolving|Total) |Please make sure|and the repository exists|\s*$)`)
	lines := lists.Where(strings.FieldsFunc(string(p.tail), func(r rune) bool { return r == '\n' || r == '\r' }), func(line string) bool { return !isProgress.MatchString(line) })
	return quote.Clip(regexp.MustCompile(`://[^/\s]*@`).ReplaceAllString(strings.Join(lines, " "), "://"), 400)
}
