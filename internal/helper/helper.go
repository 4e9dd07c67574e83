// Package helper runs the toolkit's lanes-edit.sh, and gh, to learn what the register's files do not say. The toolkit
// is optional. If it fails to give an answer, this package never guesses one.
package helper

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/proc"
	"lanes-index/internal/quote"
	"lanes-index/internal/register"
)

const (
	scriptName = "lanes-edit.sh"
	// exitNothingFound is the exit code with which the script says that it has nothing to report.
	exitNothingFound = 8
	// The toolkit's script is very large and slow, so these time limits are long. They match the Python indexer's.
	laneQueryDeadline = 120 * time.Second
	callDeadline      = 60 * time.Second
	inventoryDeadline = 600 * time.Second
)

var errScriptNotFound = errors.New("the toolkit's " + scriptName + " was not found beside lanes-index or on PATH; set LANES_EDIT to it")

// Helper is the path of lanes-edit.sh, or empty when there is none.
type Helper string

// Find returns the absolute path of lanes-edit.sh, which another process can use too. It tries LANES_EDIT if that is
// set, and otherwise this program's folder and then PATH. The result is empty if the script is not found.
func Find() Helper {
	candidates := []string{scriptName}
	if chosen := os.Getenv("LANES_EDIT"); chosen != "" {
		candidates = []string{chosen}
	} else if self, err := os.Executable(); err == nil {
		candidates = []string{filepath.Join(filepath.Dir(self), scriptName), scriptName}
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			found, _ = filepath.Abs(found)
			return Helper(found)
		}
	}
	return ""
}

// WhyMissing returns an error that explains why lanes-edit.sh was not found, or nil if it was found.
func (h Helper) WhyMissing() error {
	if h != "" {
		return nil
	}
	if chosen := os.Getenv("LANES_EDIT"); chosen != "" {
		return fmt.Errorf("the toolkit in LANES_EDIT, %s, is missing or not executable; correct or unset LANES_EDIT", chosen)
	}
	return errScriptNotFound
}

func (h Helper) run(ctx context.Context, deadline time.Duration, env []string, args ...string) (proc.Result, error) {
	if err := h.WhyMissing(); err != nil {
		return proc.Result{}, err
	}
	env = append([]string{"LANES_NO_FETCH=1", "LANES_NO_GITHUB=1", "LANES_INDEX=off"}, env...)
	result, err := proc.Run(ctx, deadline, env, string(h), args...)
	result.Stdout = register.Sanitize(result.Stdout)
	return result, err
}

// answer runs a subcommand that must succeed, and returns the first line of its output.
func (h Helper) answer(ctx context.Context, call string) (string, error) {
	result, err := h.run(ctx, callDeadline, nil, call)
	line, err := firstLine(result, err)
	if err != nil {
		return "", h.callError(call, err)
	}
	return line, nil
}

// firstLine returns the first line of a call's output, or an error if the call failed or printed nothing.
func firstLine(result proc.Result, err error) (string, error) {
	line, _, _ := strings.Cut(result.Stdout, "\n")
	line = strings.Trim(line, " \r")
	switch {
	case err != nil:
		return "", err
	case result.Exit != 0:
		return "", result.Failure()
	case strings.TrimSpace(line) == "":
		return "", errors.New("it printed nothing")
	}
	return line, nil
}

func (h Helper) callError(call string, cause error) error {
	if h == "" {
		return fault.Unread.Errorf("%w", cause)
	}
	return fault.Unread.Errorf("the toolkit failed: `%s %s`: %w; run that by hand to see why", string(h), call, cause)
}

// WorkspaceRoot returns the checkout that the toolkit writes to.
func (h Helper) WorkspaceRoot(ctx context.Context) (string, error) {
	return h.answer(ctx, "workspace-root")
}

// Workstation returns this machine's name in the register.
func (h Helper) Workstation(ctx context.Context) (string, error) {
	line, err := h.answer(ctx, "workstation")
	if err != nil {
		return "", err
	}
	name, how, _ := strings.Cut(line, "\t")
	if strings.Contains(how, "container-unset") {
		return "", fault.Refused.Errorf("this container has no workstation name (container-unset), so its inventory " +
			"belongs to no source; give the toolkit the name, or run this on the host")
	}
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '\uFFFD' }) {
		return "", h.callError("workstation", fmt.Errorf("%q is not a name", quote.Excerpt(name)))
	}
	return name, nil
}

// Inventory returns the lines that describe this workstation's worktrees. The text is empty if there are no worktrees.
func (h Helper) Inventory(ctx context.Context) (string, error) {
	result, err := h.run(ctx, inventoryDeadline, nil, "worktrees", "--all")
	switch {
	case err == nil && result.Exit == 0:
		return result.Stdout, nil
	case err == nil && result.Exit == exitNothingFound:
		return "", nil
	case err == nil:
		err = result.Failure()
	}
	return "", h.callError("worktrees --all", err)
}

// Generation asks the toolkit for a lane's generation, a counter that normally only grows. It is needed for a lane that
// has no worktree in the inventory to give the number. It returns 0 if the toolkit has no number for the lane.
func (h Helper) Generation(ctx context.Context, lane string) (int64, error) {
	result, err := h.run(ctx, laneQueryDeadline, nil, "lane-state", lane)
	switch {
	case err != nil:
		return 0, fmt.Errorf("lane-state: %w", err)
	case result.Exit == 1 || result.Exit == exitNothingFound:
		return 0, nil
	case result.Exit != 0:
		return 0, fmt.Errorf("lane-state: %w", result.Failure())
	}
	var generation int64
	for line := range strings.Lines(result.Stdout) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if key == "state" && value == "UNKNOWN-SCHEMA" {
			return 0, errors.New("lane-state: UNKNOWN-SCHEMA")
		} else if key == "generation" {
			generation, _ = strconv.ParseInt(value, 10, 64) // A value that is not a number counts as no generation.
		}
	}
	return generation, nil
}

// Owner asks the toolkit who manages a lane of the checkout at root. It returns "managed <owner>", or "legacy" for a
// lane that nobody manages. The error wraps deadline.ErrPassed if the toolkit never answered.
func (h Helper) Owner(ctx context.Context, root, branch, lane string) (string, error) {
	// The sync may be for a workspace other than this process's own, so the toolkit is told which one to read.
	// LANES_REPO is set too, because a lane's shell exports it and it overrides LANES_WORKSPACE_ROOT.
	env := []string{"LANES_REPO=" + root, "LANES_WORKSPACE_ROOT=" + root, "LANES_BRANCH=" + branch}
	result, err := h.run(ctx, laneQueryDeadline, env, "managed-projection", lane)
	if err == nil && result.Exit == exitNothingFound {
		return "legacy", nil
	}
	owner, err := firstLine(result, err)
	if err != nil {
		return "", h.callError("managed-projection "+quote.Excerpt(lane), err)
	}
	return "managed " + owner, nil
}
