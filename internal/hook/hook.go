// Package hook installs the git hook that starts a background sync, or "nudges" the index, whenever origin's branch
// moves. It writes only inside the repository's git folder, and overwrites only a hook that it wrote and that nobody
// has edited.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/quote"
	"lanes-index/internal/workspace"
)

const (
	hookName = "reference-transaction"
	// fallbackBinaryPath is the path, within the git folder, of a copy of this program. The hook runs the copy if the
	// lanes-index on PATH has been replaced.
	fallbackBinaryPath = "lanes-index/lanes-index"
)

// adviceToAddLine returns advice on which line to add to a hook that someone else maintains. That hook may need its
// stdin, where git lists the refs that moved. So the line does not read stdin, and starts a sync whichever ref moved. A
// sync with nothing new is cheap.
func adviceToAddLine(ws workspace.Workspace, path string) string {
	return fmt.Sprintf(`add this line to %s instead: [ "$1" != committed ] || (lanes-index sync --detach --workspace %s </dev/null >/dev/null 2>&1 &)`,
		path, quote.Shell(ws.Root))
}

// author says who wrote an existing hook file, if there is one.
type author int

const (
	writtenByNobody author = iota
	writtenByUs
	editedByOthers
	writtenByOthers
)

func authorOf(path string) author {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return writtenByNobody
	}
	text, _ := os.ReadFile(path) // A hook that cannot be read counts as someone else's.
	switch {
	case !strings.HasPrefix(string(text), signature):
		return writtenByOthers
	case isUnedited(string(text)):
		return writtenByUs
	}
	return editedByOthers
}

func editedHookError(path string) error {
	return fault.Refused.Errorf("%s has been edited since lanes-index wrote it, or has no checksum to show otherwise, so it stays as it is; "+
		"move any lines of yours elsewhere and delete it, or change it by hand", path)
}

// hooksAreOff reports whether the hooks path is not a folder, as with core.hooksPath=/dev/null.
func hooksAreOff(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && !info.IsDir()
}

// Install writes the hook, and returns a message that says what it did.
func Install(ctx context.Context, ws workspace.Workspace) (message string, _ error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, hookName)
	switch {
	case hooksAreOff(dir):
		return "", fault.Refused.Errorf("hooks are off in this checkout, because core.hooksPath is %s; turn them on with "+
			"`git config core.hooksPath .git/hooks`, or run `lanes-index sync` on a timer", dir)
	case config.IsWithin(dir, gitDir):
	case config.IsWithin(dir, ws.Root):
		return "", fault.Refused.Errorf("the hooks folder %s (core.hooksPath) is inside the work tree, where the hook would be committed; %s",
			dir, adviceToAddLine(ws, path))
	default:
		return "", fault.Refused.Errorf("the hooks folder %s (core.hooksPath) may be shared with other repositories; %s", dir, adviceToAddLine(ws, path))
	}
	switch authorOf(path) {
	case writtenByOthers:
		return "", fault.Refused.Errorf("%s is someone else's hook; %s", path, adviceToAddLine(ws, "it"))
	case editedByOthers:
		return "", editedHookError(path)
	case writtenByNobody, writtenByUs:
	}
	if err := writeHookAndBinary(path, filepath.Join(gitDir, fallbackBinaryPath), ws.Branch); err != nil {
		return "", fmt.Errorf("cannot write the hook: %w; check the permissions of %s", err, gitDir)
	}
	return fmt.Sprintf("installed %s; it nudges the index whenever origin/%s moves", path, ws.Branch), nil
}

func writeHookAndBinary(hookPath, fallbackPath, branch string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The program is copied and not linked, since an installer that overwrites it in place would change a link too.
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := writeProgram(fallbackPath, program); err != nil {
		return err
	}
	return writeProgram(hookPath, []byte(hookScript(branch, filepath.Dir(self))))
}

// writeProgram writes an executable file atomically, since git may run the hook at any moment.
func writeProgram(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := renameio.WriteFile(path, content, 0o755, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return err
	}
	return os.Chmod(path, 0o755) // The new file has inherited the mode of the file that it replaced.
}

// Remove deletes the hook and its copy of this program, and returns a message that says what it did.
func Remove(ctx context.Context, ws workspace.Workspace) (string, error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, hookName)
	// core.hooksPath may have been set since the hook was installed.
	if usual := filepath.Join(gitDir, "hooks", hookName); wasInstalledByUs(usual) {
		path = usual
	}
	switch authorOf(path) {
	case writtenByNobody:
		return "not installed; nothing to remove", nil
	case writtenByOthers:
		return "", fault.Refused.Errorf("%s is someone else's hook, so it stays; take any lanes-index line out of it by hand", path)
	case editedByOthers:
		return "", editedHookError(path)
	case writtenByUs:
	}
	if err := errors.Join(os.Remove(path), os.RemoveAll(filepath.Join(gitDir, filepath.Dir(fallbackBinaryPath)))); err != nil {
		return "", fmt.Errorf("cannot remove the hook: %w; check the permissions of its folder", err)
	}
	return "removed " + path, nil
}

func wasInstalledByUs(path string) bool {
	who := authorOf(path)
	return who == writtenByUs || who == editedByOthers
}

// Installation says whether the hook is in effect, and so whether a fetch will start a sync.
type Installation string

// These are the states that the hook can be in.
const (
	Installed    Installation = "installed"
	NotInstalled Installation = "not installed"
	// Bypassed means that the hook is installed, but core.hooksPath makes git look for hooks elsewhere.
	Bypassed Installation = "bypassed"
)

// Check returns whether the hook is installed. Somebody else's hook that runs lanes-index counts as installed.
func Check(ctx context.Context, ws workspace.Workspace) (Installation, error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	path, usual := filepath.Join(dir, hookName), filepath.Join(gitDir, "hooks", hookName)
	_, notRunnable := exec.LookPath(path)
	text, _ := os.ReadFile(path) // The file is often absent.
	switch {
	case notRunnable == nil && strings.Contains(string(text), "lanes-index"):
		return Installed, err
	case path != usual && wasInstalledByUs(usual):
		return Bypassed, err
	}
	return NotInstalled, err
}
