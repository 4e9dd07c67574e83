// Package helper asks the toolkit's lanes-edit.sh what only it knows.
// The toolkit is optional, and an answer that it fails to give is never guessed.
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
	fileName    = "lanes-edit.sh"
	exitNothing = 8
	// The real helper is a very large shell script. These are the Python indexer's deadlines for it.
	laneDeadline      = 120 * time.Second
	callDeadline      = 60 * time.Second
	inventoryDeadline = 600 * time.Second
)

var errAbsent = errors.New("the toolkit's " + fileName + " was not found beside lanes-index or on PATH; set LANES_EDIT to it")

// Helper is the path of lanes-edit.sh, or empty when there is none.
type Helper string

// Find locates the toolkit. The path is absolute, so another process can use it.
func Find() Helper {
	candidates := []string{fileName}
	if chosen := os.Getenv("LANES_EDIT"); chosen != "" {
		candidates = []string{chosen}
	} else if self, err := os.Executable(); err == nil {
		candidates = []string{filepath.Join(filepath.Dir(self), fileName), fileName}
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			found, _ = filepath.Abs(found)
			return Helper(found)
		}
	}
	return ""
}

// WhyMissing says why there is no helper, or is nil if there is one.
func (h Helper) WhyMissing() error {
	if h != "" {
		return nil
	}
	if chosen := os.Getenv("LANES_EDIT"); chosen != "" {
		return fmt.Errorf("the toolkit in LANES_EDIT, %s, is missing or not executable; correct or unset LANES_EDIT", chosen)
	}
	return errAbsent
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

// answer returns the first line of a call that has to succeed.
func (h Helper) answer(ctx context.Context, call string) (string, error) {
	result, err := h.run(ctx, callDeadline, nil, call)
	line, err := firstLine(result, err)
	if err != nil {
		return "", h.failed(call, err)
	}
	return line, nil
}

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

func (h Helper) failed(call string, cause error) error {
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
		return "", h.failed("workstation", fmt.Errorf("%q is not a name", quote.Excerpt(name)))
	}
	return name, nil
}

// Inventory returns the lines that describe this workstation's worktrees.
func (h Helper) Inventory(ctx context.Context) (string, error) {
	result, err := h.run(ctx, inventoryDeadline, nil, "worktrees", "--all")
	switch {
	case err == nil && result.Exit == 0:
		return result.Stdout, nil
	case err == nil && result.Exit == exitNothing:
		return "", nil
	case err == nil:
		err = result.Failure()
	}
	return "", h.failed("worktrees --all", err)
}

// Generation returns the generation of a lane that lists no tree.
func (h Helper) Generation(ctx context.Context, lane string) (int64, error) {
	result, err := h.run(ctx, laneDeadline, nil, "lane-state", lane)
	switch {
	case err != nil:
		return 0, fmt.Errorf("lane-state: %w", err)
	case result.Exit == 1 || result.Exit == exitNothing:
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
			generation, _ = strconv.ParseInt(value, 10, 64) // not digits: none
		}
	}
	return generation, nil
}

// Owner asks who manages a lane of a checkout. The error wraps deadline.ErrPassed if the toolkit never answered.
func (h Helper) Owner(ctx context.Context, root, branch, lane string) (string, error) {
	// A mark from another workspace must not be answered from ours. LANES_REPO, which lanes export, would beat the root.
	env := []string{"LANES_REPO=" + root, "LANES_WORKSPACE_ROOT=" + root, "LANES_BRANCH=" + branch}
	result, err := h.run(ctx, laneDeadline, env, "managed-projection", lane)
	if err == nil && result.Exit == exitNothing {
		return "legacy", nil
	}
	owner, err := firstLine(result, err)
	if err != nil {
		return "", h.failed("managed-projection "+quote.Excerpt(lane), err)
	}
	return "managed " + owner, nil
}
