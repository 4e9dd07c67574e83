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

// LastFetch returns when any worktree of the checkout last fetched the branch from origin. A fetch counts only if the
// commit that it got is now in the history of origin/<branch>. The time is zero if no such fetch is on record.
func (r Repo) LastFetch(ctx context.Context, branch string) (last time.Time) {
	dir := r.commonDir(ctx)
	if dir == "" {
		return last
	}
	folders := []string{dir}
	worktrees, _ := os.ReadDir(filepath.Join(dir, "worktrees")) // The folder is usually absent.
	for _, worktree := range worktrees {
		folders = append(folders, filepath.Join(dir, "worktrees", worktree.Name()))
	}
	for _, folder := range folders {
		path := filepath.Join(folder, "FETCH_HEAD")
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last) && r.showsFetchOfBranch(ctx, dir, fileText(path), branch) {
			last = info.ModTime()
		}
	}
	// A later fetch of something else overwrites FETCH_HEAD, but a fetch that moved the branch is also in the reflog.
	return latest(last, r.lastInReflog(ctx, dir, branch, "fetch", "pull"))
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// fileText returns a file's text. A file that cannot be read gives the empty string, and so is no evidence of a fetch.
func fileText(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// showsFetchOfBranch reports whether the text of a FETCH_HEAD records a fetch, from origin, of a commit that is in the
// history of origin/<branch>. A line of that file has a commit, an optional "not-for-merge", and "branch 'main' of
// URL", separated by tabs.
func (r Repo) showsFetchOfBranch(ctx context.Context, dir, fetchHead, branch string) bool {
	for line := range strings.SplitSeq(fetchHead, "\n") {
		before, url, isOfBranch := strings.Cut(line, "\tbranch '"+branch+"' of ")
		if commit, _, _ := strings.Cut(before, "\t"); isOfBranch && r.isOnOriginBranch(ctx, dir, commit, branch) && r.isOrigin(ctx, dir, url) {
			return true
		}
	}
	return false
}

// isOnOriginBranch reports whether a commit is the tip of origin/<branch>, or an earlier commit of that branch. It is
// called often, so it looks in the ref's file and reflog first, and runs git only if neither has the commit.
func (r Repo) isOnOriginBranch(ctx context.Context, dir, commit, branch string) bool {
	reflog, _ := reflogTail(filepath.Join(dir, "logs", originRef(branch)))
	switch {
	case !isObjectID(commit):
		return false
	case strings.Contains(fileText(filepath.Join(dir, originRef(branch)))+reflog, commit):
		return true
	}
	_, isAncestor, _ := r.runGit(ctx, "merge-base", "--is-ancestor", commit, originRef(branch))
	return isAncestor
}

// isOrigin reports whether url, which is taken from FETCH_HEAD, is origin's URL. FETCH_HEAD drops the user and the
// final .git, so git@host:acme/wip.git is there host:acme/wip. To save running git, it first tries the url line that
// follows [remote "origin"] in the config file.
func (r Repo) isOrigin(ctx context.Context, dir, url string) bool {
	matchesURL := func(origin string) bool {
		origin = strings.TrimSuffix(strings.TrimRight(origin, "/"), ".git")
		_, address, hasScheme := strings.Cut(origin, "://")
		if !hasScheme {
			address = origin
		}
		return origin == url || origin[:len(origin)-len(address)]+address[strings.Index(address, "@")+1:] == url
	}
	_, setting, _ := strings.Cut(fileText(filepath.Join(dir, "config")), "[remote \"origin\"]\n\turl = ")
	if usual, _, _ := strings.Cut(setting, "\n"); matchesURL(usual) {
		return true
	}
	origin, _, _ := r.OriginURL(ctx)
	return matchesURL(origin)
}

// LastContact returns when the checkout's origin/<branch> is last known to have matched the remote, through a fetch, a
// push or being cloned. If git has no record of those, it returns the time of the branch's latest commit, since the
// last contact cannot have been before that. The time is zero if git cannot say.
func (r Repo) LastContact(ctx context.Context, branch string) time.Time {
	dir := r.commonDir(ctx)
	last := latest(r.LastFetch(ctx, branch), r.lastInReflog(ctx, dir, branch, "update by push"), r.lastInReflog(ctx, dir, "HEAD", "clone"))
	if last.IsZero() {
		tip, _ := r.Landed(ctx, branch)
		return tip.Time
	}
	return last
}

// lastInReflog returns the time of the last reflog entry of origin/<name> that starts with one of the actions, such as
// "fetch". The time is zero if there is no such entry. It reads only the end of the reflog.
func (r Repo) lastInReflog(ctx context.Context, dir, name string, actions ...string) time.Time {
	tables, err := os.Stat(filepath.Join(dir, "reftable"))
	if err != nil {
		return lastInReflogFile(filepath.Join(dir, "logs", originRef(name)), actions)
	}
	// A reftable's logs are not in a plain file, so git must read them. A ref with no log is no evidence of contact.
	entries, _, _ := r.runGit(ctx, "log", "--walk-reflogs", "--max-count=20", "--date=unix", "--format=%gd%x09%gs", originRef(name), "--")
	for line := range strings.SplitSeq(entries, "\n") {
		entry, action, _ := strings.Cut(line, "\t")
		if at, found := timeOfReflogEntry(strings.TrimSuffix(entry[strings.LastIndex(entry, "{")+1:], "}"), action, actions, tables); found {
			return at
		}
	}
	return time.Time{}
}

// timeOfReflogEntry returns the time of a reflog entry, and whether its action is wanted. It takes the earlier of the
// entry's stamp and the file's time, since either can be too late: the stamp follows GIT_COMMITTER_DATE, and gc
// rewrites the file.
func timeOfReflogEntry(stamp, action string, wanted []string, file os.FileInfo) (_ time.Time, isWanted bool) {
	var seconds int64
	_, err := fmt.Sscan(stamp, &seconds)
	isWanted = slices.ContainsFunc(wanted, func(word string) bool { return strings.HasPrefix(action, word) })
	return time.Unix(min(seconds, file.ModTime().Unix()), 0), isWanted && err == nil
}

// reflogTail returns the end of a reflog file and the file's details, or "" and nil if the file cannot be read.
func reflogTail(reflog string) (string, os.FileInfo) {
	const tailSize = 4096
	file, err := os.Open(reflog)
	if err != nil {
		return "", nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", nil
	}
	tail := make([]byte, min(info.Size(), tailSize))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // An entry that cannot be read counts as absent.
	return string(tail), info
}

// lastInReflogFile is lastInReflog for a repository that keeps its reflogs in plain files.
func lastInReflogFile(reflog string, actions []string) time.Time {
	tail, info := reflogTail(reflog)
	if info == nil {
		return time.Time{}
	}
	for _, line := range slices.Backward(strings.Split(tail, "\n")) {
		entry, action, _ := strings.Cut(line, "\t")
		if at, found := timeOfReflogEntry(entry[strings.LastIndex(entry, ">")+1:], action, actions, info); found {
			return at
		}
	}
	return time.Time{}
}
