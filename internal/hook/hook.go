// Package hook installs the git hook that nudges the index whenever the landed
// branch moves. It writes only inside the repository's own git folder, and only
// over a hook that it wrote and that nobody has edited.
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
	fileName = "reference-transaction"
	// keptBinary is where in the git folder a copy of this program waits, in case the one on PATH is replaced.
	keptBinary = "lanes-index/lanes-index"
)

// instead is the line for a hook that someone else keeps. It leaves that hook's
// stdin alone, and so nudges on any ref; a sync with nothing new is cheap.
func instead(ws workspace.Workspace, path string) string {
	return fmt.Sprintf(`add this line to %s instead: [ "$1" != committed ] || (lanes-index sync --detach --workspace %s </dev/null >/dev/null 2>&1 &)`,
		path, quote.Shell(ws.Root))
}

// author says who wrote the hook at a path.
type author int

const (
	nobody author = iota
	us
	usAndOthers
	someoneElse
)

func authorOf(path string) author {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nobody
	}
	text, _ := os.ReadFile(path) // one that cannot be read is not ours
	switch {
	case !strings.HasPrefix(string(text), signature):
		return someoneElse
	case isUnedited(string(text)):
		return us
	}
	return usAndOthers
}

func refuseEdited(path string) error {
	return fault.Refused.Errorf("%s has been edited since lanes-index wrote it, or has no checksum to show otherwise, so it stays as it is; "+
		"move any lines of yours elsewhere and delete it, or change it by hand", path)
}

// hooksAreOff recognises core.hooksPath=/dev/null and its like.
func hooksAreOff(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && !info.IsDir()
}

// Install writes the hook, and says what it did.
func Install(ctx context.Context, ws workspace.Workspace) (string, error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, fileName)
	switch {
	case hooksAreOff(dir):
		return "", fault.Refused.Errorf("hooks are off in this checkout, because core.hooksPath is %s; turn them on with "+
			"`git config core.hooksPath .git/hooks`, or run `lanes-index sync` on a timer", dir)
	case config.Within(dir, gitDir):
	case config.Within(dir, ws.Root):
		return "", fault.Refused.Errorf("the hooks folder %s (core.hooksPath) is inside the work tree, where the hook would be committed; %s",
			dir, instead(ws, path))
	default:
		return "", fault.Refused.Errorf("the hooks folder %s (core.hooksPath) may be shared with other repositories; %s", dir, instead(ws, path))
	}
	switch authorOf(path) {
	case someoneElse:
		return "", fault.Refused.Errorf("%s is someone else's hook; %s", path, instead(ws, "it"))
	case usAndOthers:
		return "", refuseEdited(path)
	case nobody, us:
	}
	if err := write(path, filepath.Join(gitDir, keptBinary), ws.Branch); err != nil {
		return "", fmt.Errorf("cannot write the hook: %w; check the permissions of %s", err, gitDir)
	}
	return fmt.Sprintf("installed %s; it nudges the index whenever origin/%s moves", path, ws.Branch), nil
}

func write(hookPath, keptPath, branch string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A copy, since an installer that writes in place would change a link too.
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := writeProgram(keptPath, program); err != nil {
		return err
	}
	return writeProgram(hookPath, []byte(script(branch, filepath.Dir(self))))
}

// writeProgram is atomic, since git may run the hook at any moment.
func writeProgram(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := renameio.WriteFile(path, content, 0o755, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return err
	}
	return os.Chmod(path, 0o755) // the file has kept the mode of the one that it replaced
}

// Remove deletes the hook, and says what it did.
func Remove(ctx context.Context, ws workspace.Workspace) (string, error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, fileName)
	// core.hooksPath may have been set since the hook was installed.
	if usual := filepath.Join(gitDir, "hooks", fileName); isOurs(usual) {
		path = usual
	}
	switch authorOf(path) {
	case nobody:
		return "not installed; nothing to remove", nil
	case someoneElse:
		return "", fault.Refused.Errorf("%s is someone else's hook, so it stays; take any lanes-index line out of it by hand", path)
	case usAndOthers:
		return "", refuseEdited(path)
	case us:
	}
	if err := errors.Join(os.Remove(path), os.RemoveAll(filepath.Join(gitDir, filepath.Dir(keptBinary)))); err != nil {
		return "", fmt.Errorf("cannot remove the hook: %w; check the permissions of its folder", err)
	}
	return "removed " + path, nil
}

func isOurs(path string) bool {
	who := authorOf(path)
	return who == us || who == usAndOthers
}

// Standing says whether a fetch will nudge the index.
type Standing string

// The standings.
const (
	Installed    Standing = "installed"
	NotInstalled Standing = "not installed"
	// Bypassed means that it is installed, and that core.hooksPath has git look elsewhere.
	Bypassed Standing = "bypassed"
)

// Check finds the hook's standing. Somebody else's hook that runs lanes-index counts as installed.
func Check(ctx context.Context, ws workspace.Workspace) (Standing, error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	path, usual := filepath.Join(dir, fileName), filepath.Join(gitDir, "hooks", fileName)
	_, notRunnable := exec.LookPath(path)
	text, _ := os.ReadFile(path) // usually not there
	switch {
	case notRunnable == nil && strings.Contains(string(text), "lanes-index"):
		return Installed, err
	case path != usual && isOurs(usual):
		return Bypassed, err
	}
	return NotInstalled, err
}
