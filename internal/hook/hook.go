// Package hook installs the git hook that nudges the index whenever the landed
// branch moves. It writes only inside the repository's own git folder, and only
// over a hook that it wrote.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/quote"
	"lanes-index/internal/workspace"
	"lanes-index/shell"
)

const (
	fileName  = "reference-transaction"
	signature = "#!/bin/sh\n# Written by `lanes-index hook install`; `lanes-index hook remove` takes it away.\n"
)

// script always exits 0, since git aborts a transaction whose hook fails.
func script(ws workspace.Workspace, binDir string) string {
	return signature + `[ "${1:-}" = committed ] || exit 0

` + shell.Nudge + `
# A fetch from an editor may have a shorter PATH than the shell that installed this.
PATH=$PATH:` + quote.Shell(binDir) + `
export LANES_BRANCH=` + quote.Shell(ws.Branch) + `
while read -r _ _ ref; do
	if [ "$ref" = "refs/remotes/origin/$LANES_BRANCH" ]; then
		lanes_index_nudge --workspace ` + quote.Shell(ws.Root) + `
	fi
done
exit 0
`
}

// instead is the line for a hook that someone else keeps. It leaves that hook's
// stdin alone, and so nudges on any ref; a sync with nothing new is cheap.
func instead(ws workspace.Workspace, path string) string {
	return fmt.Sprintf(`add this line to %s instead: [ "$1" != committed ] || (lanes-index sync --detach --workspace %s </dev/null >/dev/null 2>&1 &)`,
		path, quote.Shell(ws.Root))
}

// owner says who wrote the hook at a path.
type owner int

const (
	nobody owner = iota
	us
	someoneElse
)

func ownerOf(path string) owner {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nobody
	}
	if text, _ := os.ReadFile(path); strings.HasPrefix(string(text), signature) {
		return us
	}
	return someoneElse
}

// Install writes the hook, and says what it did.
func Install(ctx context.Context, ws workspace.Workspace) (string, error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, fileName)
	switch {
	case config.Within(dir, gitDir):
	case config.Within(dir, ws.Root):
		return "", fault.Refused.Errorf("the hooks folder %s (core.hooksPath) is inside the work tree, where the hook would be committed; %s",
			dir, instead(ws, path))
	default:
		return "", fault.Refused.Errorf("the hooks folder %s (core.hooksPath) may be shared with other repositories; %s", dir, instead(ws, path))
	}
	if ownerOf(path) == someoneElse {
		return "", fault.Refused.Errorf("%s is someone else's hook; %s", path, instead(ws, "it"))
	}
	self, err := os.Executable()
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil {
		// Atomically, since git may run the hook at any moment.
		err = renameio.WriteFile(path, []byte(script(ws, filepath.Dir(self))), 0o755, renameio.WithTempDir(dir))
	}
	if err != nil {
		return "", fmt.Errorf("cannot write the hook: %w; check the permissions of %s", err, dir)
	}
	return fmt.Sprintf("installed %s; it nudges the index whenever origin/%s moves", path, ws.Branch), nil
}

// Remove deletes the hook, and says what it did.
func Remove(ctx context.Context, ws workspace.Workspace) (string, error) {
	dir, gitDir, err := ws.Repo().HookDirs(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, fileName)
	// core.hooksPath may have been set since the hook was installed.
	if usual := filepath.Join(gitDir, "hooks", fileName); ownerOf(usual) == us {
		path = usual
	}
	switch ownerOf(path) {
	case nobody:
		return "not installed; nothing to remove", nil
	case someoneElse:
		return "", fault.Refused.Errorf("%s is someone else's hook, so it stays; take any lanes-index line out of it by hand", path)
	case us:
	}
	if err := os.Remove(path); err != nil {
		return "", fmt.Errorf("cannot remove the hook: %w; check the permissions of its folder", err)
	}
	return "removed " + path, nil
}
