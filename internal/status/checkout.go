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

func (r *Report) addWorkspace(ctx context.Context, ws workspace.Workspace) error {
	r.Workspace, r.branch = &ws.Root, ws.Branch
	s := r.source(ws.Source)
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
	r.Mirror, _ = source.IsMirror(objects, tip) // a sync says why a commit is no register
	if fetched := ws.Repo().LastFetch(ctx, ws.Branch); !fetched.IsZero() {
		r.LastFetchUTC = new(register.Stamp(fetched))
	}
	standing, err := hook.Check(ctx, ws)
	r.Hook = &standing
	return err
}

// otherIndexer returns a lanes-index that the toolkit would run and that is not this program.
// The toolkit prefers the one beside its helper, and nudges the one on PATH.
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
