package status

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"lanes-index/internal/helper"
	"lanes-index/internal/hook"
	"lanes-index/internal/register"
	"lanes-index/internal/source"
	"lanes-index/internal/workspace"
)

// addWorkspace adds the checkout's facts to the report: its tip, its last fetch, whether the hook is installed, and
// whether its files only mirror the toolkit's SQL register.
func (r *Report) addWorkspace(ctx context.Context, ws workspace.Workspace) error {
	r.Workspace, r.branch = &ws.Root, ws.Branch
	s := r.findOrAddSource(ws.Source)
	objects, err := ws.Repo().Objects(ctx)
	if err != nil {
		return err
	}
	defer objects.Close()
	tip, err := objects.Tip(ws.Branch)
	if err != nil {
		return err
	}
	s.Tip = &tip.ID
	r.Mirror, _ = source.IsMirror(objects, tip) // A commit that is not a register is left for a sync to report.
	if fetched := ws.Repo().LastFetch(ctx, ws.Branch); !fetched.IsZero() {
		r.LastFetchUTC = new(register.Stamp(fetched))
	}
	standing, err := hook.Check(ctx, ws)
	r.Hook = &standing
	return err
}

// otherIndexer returns the path of a different lanes-index that the toolkit would run, or the empty string if there is
// none. It looks beside lanes-edit.sh, which is where the toolkit looks first, and on PATH, which the toolkit uses to
// start a sync.
func otherIndexer(h helper.Helper) string {
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	candidates := []string{"lanes-index"}
	if h != "" {
		candidates = []string{filepath.Join(filepath.Dir(string(h)), "lanes-index"), "lanes-index"}
	}
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err == nil && !sameProgram(self, path) {
			return path
		}
	}
	return ""
}

// sameProgram reports whether two paths are the same file, or files with the same content.
func sameProgram(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Size() != infoB.Size() {
		return false
	}
	if os.SameFile(infoA, infoB) {
		return true
	}
	contentA, errA := os.ReadFile(a)
	contentB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(contentA, contentB)
}
