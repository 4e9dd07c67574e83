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

// LastFetch returns when any worktree of the checkout last fetched a branch from origin, and got a commit that has landed here.
// A fetch of another branch, or from elsewhere, says nothing of that. It is zero if none is on record.
func (r Repo) LastFetch(ctx context.Context, branch string) (last time.Time) {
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
		path := filepath.Join(folder, "FETCH_HEAD")
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last) && r.recordsLanded(ctx, dir, textOf(path), branch) {
			last = info.ModTime()
		}
	}
	// A later fetch of something else overwrites that file, but one that moved the branch is in its log too.
	return later(last, r.lastLogged(ctx, dir, branch, "fetch", "pull"))
}

func later(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// textOf is empty for a file that cannot be read, which is then no evidence.
func textOf(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// recordsLanded reads a FETCH_HEAD, whose lines are a commit, a mark, and "branch 'main' of URL".
func (r Repo) recordsLanded(ctx context.Context, dir, fetchHead, branch string) bool {
	for line := range strings.SplitSeq(fetchHead, "\n") {
		before, url, isOfBranch := strings.Cut(line, "\tbranch '"+branch+"' of ")
		if commit, _, _ := strings.Cut(before, "\t"); isOfBranch && r.hasLanded(ctx, dir, commit, branch) && r.isOrigin(ctx, dir, url) {
			return true
		}
	}
	return false
}

// hasLanded reports whether a commit is the landed one, or was until a push. It asks git only if the ref's files do not tell, since every read comes here.
func (r Repo) hasLanded(ctx context.Context, dir, commit, branch string) bool {
	reflog, _ := tailOf(filepath.Join(dir, "logs", landedRef(branch)))
	switch {
	case !isObjectID(commit):
		return false
	case strings.Contains(textOf(filepath.Join(dir, landedRef(branch)))+reflog, commit):
		return true
	}
	_, isAncestor, _ := r.ask(ctx, "merge-base", "--is-ancestor", commit, landedRef(branch))
	return isAncestor
}

// isOrigin takes a URL as FETCH_HEAD has it, without its user and its .git. It asks git only if the usual setting does not match.
func (r Repo) isOrigin(ctx context.Context, dir, url string) bool {
	isIt := func(origin string) bool {
		origin = strings.TrimSuffix(strings.TrimRight(origin, "/"), ".git")
		_, place, hasScheme := strings.Cut(origin, "://")
		if !hasScheme {
			place = origin
		}
		return origin == url || origin[:len(origin)-len(place)]+place[strings.Index(place, "@")+1:] == url
	}
	_, setting, _ := strings.Cut(textOf(filepath.Join(dir, "config")), "[remote \"origin\"]\n\turl = ")
	if usual, _, _ := strings.Cut(setting, "\n"); isIt(usual) {
		return true
	}
	origin, _, _ := r.OriginURL(ctx)
	return isIt(origin)
}

// LastContact returns when the checkout is last known to have been level with origin's branch: by a fetch, a push or its cloning.
// Where git has no record of those, it was no earlier than the landed commit was made. It is zero if git cannot say.
func (r Repo) LastContact(ctx context.Context, branch string) time.Time {
	dir := r.commonDir(ctx)
	last := later(r.LastFetch(ctx, branch), r.lastLogged(ctx, dir, branch, "update by push"), r.lastLogged(ctx, dir, "HEAD", "clone"))
	if last.IsZero() {
		tip, _ := r.Landed(ctx, branch)
		return tip.Time
	}
	return last
}

// lastLogged finds one of some actions near the end of the reflog of one of origin's refs.
func (r Repo) lastLogged(ctx context.Context, dir, name string, actions ...string) time.Time {
	tables, err := os.Stat(filepath.Join(dir, "reftable"))
	if err != nil {
		return lastInFile(filepath.Join(dir, "logs", landedRef(name)), actions)
	}
	// A reftable keeps its logs in no file that could be read here. A ref with no log is no evidence.
	entries, _, _ := r.ask(ctx, "log", "--walk-reflogs", "--max-count=20", "--date=unix", "--format=%gd%x09%gs", landedRef(name), "--")
	for line := range strings.SplitSeq(entries, "\n") {
		entry, action, _ := strings.Cut(line, "\t")
		if at, found := timeOfEntry(strings.TrimSuffix(entry[strings.LastIndex(entry, "{")+1:], "}"), action, actions, tables); found {
			return at
		}
	}
	return time.Time{}
}

// timeOfEntry takes the earlier of a log entry's time and its file's. Both can be too late: the one follows GIT_COMMITTER_DATE, and gc rewrites the other.
func timeOfEntry(stamp, action string, wanted []string, file os.FileInfo) (_ time.Time, isWanted bool) {
	var seconds int64
	_, err := fmt.Sscan(stamp, &seconds)
	isWanted = slices.ContainsFunc(wanted, func(word string) bool { return strings.HasPrefix(action, word) })
	return time.Unix(min(seconds, file.ModTime().Unix()), 0), isWanted && err == nil
}

// tailOf is empty for a reflog that cannot be read.
func tailOf(reflog string) (string, os.FileInfo) {
	const enough = 4096
	file, err := os.Open(reflog)
	if err != nil {
		return "", nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", nil
	}
	tail := make([]byte, min(info.Size(), enough))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // what cannot be read is not on record
	return string(tail), info
}

func lastInFile(reflog string, actions []string) time.Time {
	tail, info := tailOf(reflog)
	if info == nil {
		return time.Time{}
	}
	for _, line := range slices.Backward(strings.Split(tail, "\n")) {
		entry, action, _ := strings.Cut(line, "\t")
		if at, found := timeOfEntry(entry[strings.LastIndex(entry, ">")+1:], action, actions, info); found {
			return at
		}
	}
	return time.Time{}
}
