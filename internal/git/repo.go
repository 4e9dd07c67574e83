// Package git reads a checkout by running git. It never reads the working tree, and it reports a failed read as an
// error, never as a missing file. It fetches and writes only in a Clone, which a team's host keeps for itself.
package git

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/proc"
	"lanes-index/internal/quote"
)

const gitCallTimeLimit = 20 * time.Second

// readOnlyEnv keeps git from fetching, prompting or taking optional locks. The empty protocol list stops a partial
// clone from fetching when git is too old for GIT_NO_LAZY_FETCH.
var readOnlyEnv = []string{
	"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
	// A replace ref or a graft exists in only one clone, and would show different content under a commit's id.
	"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=/dev/null/none",
}

// Repo is the path of a checkout, or of a folder inside one.
type Repo string

// commandError wraps the failure of a git command in an error that says what to do about it.
func (r Repo) commandError(command string, cause error) error {
	if strings.Contains(cause.Error(), "safe.directory") {
		return fault.Unread.Errorf("git distrusts %s, because another user owns it; if you trust that user, run: "+
			"git config --global --add safe.directory %s", string(r), quote.Shell(string(r)))
	}
	return fault.Unread.Errorf("git %s failed in %s: %w; check that checkout with `git fsck`, or name another with --workspace",
		command, string(r), cause)
}

// runGit runs a git command and returns its output. Exit code 1 is not an error: it means "no", and makes yes false.
func (r Repo) runGit(ctx context.Context, args ...string) (answer string, yes bool, err error) {
	result, err := proc.Run(ctx, gitCallTimeLimit, readOnlyEnv, "git", append([]string{"-C", string(r)}, args...)...)
	if err == nil && result.Exit > 1 {
		err = result.Failure()
	}
	if err != nil {
		return "", false, r.commandError(args[0], err)
	}
	return strings.TrimSuffix(result.Stdout, "\n"), result.Exit == 0, nil
}

// originRef returns the full name of the ref that tracks a branch of origin.
func originRef(branch string) string { return "refs/remotes/origin/" + branch }

// Tip returns the id of the latest commit of origin/<branch>, as the checkout last saw it.
func (r Repo) Tip(ctx context.Context, branch string) (string, error) {
	commit, found, err := r.runGit(ctx, "rev-parse", "--verify", "--quiet", originRef(branch)+"^{commit}")
	if err == nil && !found {
		err = r.noBranchError(branch)
	}
	return commit, err
}

func (r Repo) noBranchError(branch string) error {
	return fault.Unread.Errorf("%s has no origin/%s; run `git fetch origin` there, or set LANES_BRANCH", string(r), branch)
}

// Ancestry says how a checkout's tip is related to an indexed commit.
type Ancestry int

// These are the ways in which a tip can be related to an indexed commit.
const (
	Descends Ancestry = iota // The tip is the indexed commit, or comes after it.
	Behind                   // The indexed commit comes after the tip.
	Absent                   // This clone lacks the indexed commit.
	Diverged
	Unprovable // The clone is shallow, and lacks the history that would tell.
)

// AncestryOf returns how a tip is related to an indexed commit.
func (r Repo) AncestryOf(ctx context.Context, tip, indexed string) (Ancestry, error) {
	present, err := r.hasCommit(ctx, indexed)
	if err != nil {
		return 0, err
	}
	verdict := Absent
	if present {
		if _, yes, err := r.runGit(ctx, "merge-base", "--is-ancestor", indexed, tip); yes || err != nil {
			return Descends, err
		}
		if _, yes, err := r.runGit(ctx, "merge-base", "--is-ancestor", tip, indexed); yes || err != nil {
			return Behind, err
		}
		verdict = Diverged
	}
	shallow, err := r.IsShallow(ctx)
	if shallow {
		verdict = Unprovable
	}
	return verdict, err
}

// isObjectID reports whether text is a full SHA-1 or SHA-256 id. A commit id from the store is tested with it before
// going to git, which could take a damaged value for an option or a ref.
func isObjectID(text string) bool {
	id, err := hex.DecodeString(text)
	return err == nil && (len(id) == 20 || len(id) == 32)
}

func (r Repo) hasCommit(ctx context.Context, commit string) (bool, error) {
	if !isObjectID(commit) {
		return false, nil
	}
	id, err := r.Resolve(ctx, commit)
	return id != "", err
}

// Resolve returns the id of the commit that a typed name, such as HEAD~2, refers to. It returns the empty string if
// this clone has no such commit.
func (r Repo) Resolve(ctx context.Context, name string) (string, error) {
	// Git would take such a name for an option, a range or a reflog entry.
	if name == "" || strings.ContainsAny(name[:1], "-^:") || strings.Contains(name, "..") || strings.Contains(name, "@{") {
		return "", nil
	}
	id, found, err := r.runGit(ctx, "rev-parse", "--verify", "--quiet", name+"^{commit}")
	if !found {
		return "", err
	}
	return id, err
}

// IsShallow reports whether the clone lacks the oldest part of its history.
func (r Repo) IsShallow(ctx context.Context) (bool, error) {
	answer, _, err := r.runGit(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true", err
}

// CommitAsOf follows first parents back from tip, and returns the first commit that is not later than when. It returns
// the empty string if every commit is later.
func (r Repo) CommitAsOf(ctx context.Context, tip string, when time.Time) (string, error) {
	id, _, err := r.runGit(ctx, "rev-list", "-1", "--first-parent", fmt.Sprint("--min-age=", max(when.Unix(), 0)), tip, "--")
	return id, err
}

// Landed returns the tip of origin's branch as a Commit in which only ID and Time are set.
func (r Repo) Landed(ctx context.Context, branch string) (Commit, error) {
	answer, _, err := r.runGit(ctx, "rev-list", "-1", "--timestamp", originRef(branch), "--")
	if err != nil {
		return Commit{}, err
	}
	var seconds int64
	var id string
	_, err = fmt.Sscan(answer, &seconds, &id)
	return Commit{ID: id, Time: time.Unix(seconds, 0)}, err
}

// Distance says how far an index lags behind a checkout.
type Distance struct {
	// Lag counts the landed commits that the index lacks. It is nil when the clone cannot tell.
	Lag *int
	// Diverged means that the indexed commit does not lead to the tip, so the index will never catch up.
	Diverged bool
	// TooShallow is set instead of Diverged in a shallow clone, whose missing history may hold a path to the tip.
	TooShallow bool
}

// DistanceFrom returns how far an index is behind tip, given the commit that it indexed and when it was written.
func (r Repo) DistanceFrom(ctx context.Context, tip Commit, indexed string, written time.Time) Distance {
	if indexed == tip.ID {
		return Distance{Lag: new(0)}
	}
	if !isObjectID(indexed) {
		return Distance{}
	}
	answer, _, _ := r.runGit(ctx, "rev-list", "--count", "--left-right", indexed+"..."+tip.ID, "--")
	var ahead, behind int
	_, countErr := fmt.Sscan(answer, &ahead, &behind)
	switch {
	case countErr != nil && !tip.CommittedWellAfter(written):
		return Distance{}
	case countErr == nil && (ahead == 0 || behind == 0):
		return Distance{Lag: &behind}
	}
	// The error is ignored, since the index has stopped advancing whether or not the clone is shallow.
	shallow, _ := r.IsShallow(ctx)
	return Distance{Diverged: !shallow, TooShallow: shallow}
}

// NewestMergeBetween returns the newest merge commit on the first-parent line between after and tip, or the empty
// string if there is none.
func (r Repo) NewestMergeBetween(ctx context.Context, after, tip string) (string, error) {
	id, _, err := r.runGit(ctx, "rev-list", "-1", "--first-parent", "--merges", after+".."+tip, "--")
	return id, err
}

// CommitsBetween returns the commits on tip's first-parent line that descend from the commit after, oldest first.
func (r Repo) CommitsBetween(ctx context.Context, after, tip string) ([]string, error) {
	ids, _, err := r.runGit(ctx, "rev-list", "--reverse", "--first-parent", "--ancestry-path", after+".."+tip, "--")
	return strings.Fields(ids), err
}
