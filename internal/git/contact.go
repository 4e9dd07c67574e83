package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// LastFetch returns when any worktree of the checkout last fetched with success. It is zero if none is on record.
func (r Repo) LastFetch(ctx context.Context) (last time.Time) {
	dir := r.commonDir(ctx)
	if dir == "" {
		return last
	}
	folders := []string{dir}
	worktrees, _ := os.ReadDir(filepath.Join(dir, "worktrees")) // usually none
	for _, worktree := range worktrees {
		folders = append(folders, filepath.Join(dir, "worktrees", worktree.Name()))
	}
	for _, folder := range folders {
		info, err := os.Stat(filepath.Join(folder, "FETCH_HEAD"))
		// A fetch that fails leaves the file empty.
		if err == nil && info.Size() > 0 && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// LastContact returns when the checkout is last known to have had origin's branch: by a fetch, a push or its cloning.
// Where git has no record of those, it was no earlier than the landed commit was made. It is zero if git cannot say.
func (r Repo) LastContact(ctx context.Context, branch string) time.Time {
	dir, fetched := r.commonDir(ctx), r.LastFetch(ctx)
	logged := func(name string, actions ...string) time.Time {
		return lastLogged(filepath.Join(dir, "logs", landedRef(name)), actions)
	}
	times := []time.Time{fetched, logged(branch, "update by push")}
	if fetched.IsZero() {
		times = append(times, logged(branch, "fetch", "pull"), logged("HEAD", "clone"))
	}
	// A reftable keeps its logs in no file that could be read here.
	if slices.MaxFunc(times, time.Time.Compare).IsZero() || isDir(filepath.Join(dir, "reftable")) {
		tip, _ := r.Landed(ctx, branch)
		times = append(times, tip.Time)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// lastLogged finds one of some actions near the end of a reflog. Both its line's time and its file's can be too late: the one follows GIT_COMMITTER_DATE, and gc rewrites the other.
func lastLogged(reflog string, actions []string) time.Time {
	const enough = 4096
	file, err := os.Open(reflog)
	if err != nil {
		return time.Time{}
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return time.Time{}
	}
	tail := make([]byte, min(info.Size(), enough))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // what cannot be read is not on record
	for _, line := range slices.Backward(strings.Split(string(tail), "\n")) {
		entry, action, _ := strings.Cut(line, "\t")
		isWanted := slices.ContainsFunc(actions, func(word string) bool { return strings.HasPrefix(action, word) })
		var seconds int64
		if _, err := fmt.Sscan(entry[strings.LastIndex(entry, ">")+1:], &seconds); err == nil && isWanted {
			return time.Unix(min(seconds, info.ModTime().Unix()), 0)
		}
	}
	return time.Time{}
}
