// Package git reads a checkout by running git. It never reads the working tree, and a failed read is an error, not an absence.
// Only a Clone, which is a host's own, is ever fetched into or written.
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

const callDeadline = 20 * time.Second

// The empty protocol list stops a partial clone from fetching on a git that is
// too old for GIT_NO_LAZY_FETCH.
var environment = []string{
	"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
	// A replace ref or a graft is one clone's own, and would pass other content off under a commit's id.
	"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=/dev/null/none",
}

// Repo is the path of a checkout, or of a folder inside one.
type Repo string

func (r Repo) failed(command string, cause error) error {
	if strings.Contains(cause.Error(), "safe.directory") {
		return fault.Unread.Errorf("git distrusts %s, because another user owns it; if you trust that user, run: "+
			"git config --global --add safe.directory %s", string(r), quote.Shell(string(r)))
	}
	return fault.Unread.Errorf("git %s failed in %s: %w; check that checkout with `git fsck`, or name another with --workspace",
		command, string(r), cause)
}

// ask runs a command for which exit 1 means "no".
func (r Repo) ask(ctx context.Context, args ...string) (answer string, yes bool, err error) {
	result, err := proc.Run(ctx, callDeadline, environment, "git", append([]string{"-C", string(r)}, args...)...)
	if err == nil && result.Exit > 1 {
		err = result.Failure()
	}
	if err != nil {
		return "", false, r.failed(args[0], err)
	}
	return strings.TrimSuffix(result.Stdout, "\n"), result.Exit == 0, nil
}

func landedRef(branch string) string { return "refs/remotes/origin/" + branch }

// Tip returns the commit that has landed on a branch, as far as this checkout knows.
func (r Repo) Tip(ctx context.Context, branch string) (string, error) {
	commit, found, err := r.ask(ctx, "rev-parse", "--verify", "--quiet", landedRef(branch)+"^{commit}")
	if err == nil && !found {
		err = r.noBranch(branch)
	}
	return commit, err
}

func (r Repo) noBranch(branch string) error {
	return fault.Unread.Errorf("%s has no origin/%s; run `git fetch origin` there, or set LANES_BRANCH", string(r), branch)
}

// Ancestry is how a checkout's tip stands to an indexed commit.
type Ancestry int

// The ancestries.
const (
	Descends Ancestry = iota // the tip is the indexed commit or comes after it
	Behind                   // the indexed commit comes after the tip
	Absent                   // this clone lacks the indexed commit
	Diverged
	Unprovable // a shallow clone lacks the history that would tell
)

// AncestryOf compares tip with indexed.
func (r Repo) AncestryOf(ctx context.Context, tip, indexed string) (Ancestry, error) {
	present, err := r.has(ctx, indexed)
	if err != nil {
		return 0, err
	}
	verdict := Absent
	if present {
		if _, yes, err := r.ask(ctx, "merge-base", "--is-ancestor", indexed, tip); yes || err != nil {
			return Descends, err
		}
		if _, yes, err := r.ask(ctx, "merge-base", "--is-ancestor", tip, indexed); yes || err != nil {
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

// isObjectID keeps a hand-edited provenance from reaching git as an option or a ref.
func isObjectID(text string) bool {
	id, err := hex.DecodeString(text)
	return err == nil && (len(id) == 20 || len(id) == 32)
}

func (r Repo) has(ctx context.Context, commit string) (bool, error) {
	if !isObjectID(commit) {
		return false, nil
	}
	id, err := r.Resolve(ctx, commit)
	return id != "", err
}

// Resolve returns the commit that a person's name for it means, or nothing if this clone has no such commit.
func (r Repo) Resolve(ctx context.Context, name string) (string, error) {
	// These would make it an option, a range or a reflog entry.
	if name == "" || strings.ContainsAny(name[:1], "-^:") || strings.Contains(name, "..") || strings.Contains(name, "@{") {
		return "", nil
	}
	id, found, err := r.ask(ctx, "rev-parse", "--verify", "--quiet", name+"^{commit}")
	if !found {
		return "", err
	}
	return id, err
}

// IsShallow reports whether the clone lacks the oldest part of its history.
func (r Repo) IsShallow(ctx context.Context) (bool, error) {
	answer, _, err := r.ask(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true", err
}

// AsOf returns the first commit, from tip back along first parents, that is not later than when. It is empty if all are.
func (r Repo) AsOf(ctx context.Context, tip string, when time.Time) (string, error) {
	id, _, err := r.ask(ctx, "rev-list", "-1", "--first-parent", fmt.Sprint("--min-age=", max(when.Unix(), 0)), tip, "--")
	return id, err
}

// Landed is Tip with the commit's time, and with no other field.
func (r Repo) Landed(ctx context.Context, branch string) (Commit, error) {
	answer, _, err := r.ask(ctx, "rev-list", "-1", "--timestamp", landedRef(branch), "--")
	if err != nil {
		return Commit{}, err
	}
	var seconds int64
	var id string
	_, err = fmt.Sscan(answer, &seconds, &id)
	return Commit{ID: id, Time: time.Unix(seconds, 0)}, err
}

// Distance is how far an index is from a checkout.
type Distance struct {
	// Lag counts the landed commits that the index lacks. It is nil when the clone cannot tell.
	Lag *int
	// Diverged means that the index will never get to the tip.
	Diverged bool
	// TooShallow stands in its place in a clone whose depth may be all that hides the way there.
	TooShallow bool
}

// DistanceFrom compares a tip with the commit that an index was written at, and when.
func (r Repo) DistanceFrom(ctx context.Context, tip Commit, indexed string, written time.Time) Distance {
	if indexed == tip.ID {
		return Distance{Lag: new(0)}
	}
	if !isObjectID(indexed) {
		return Distance{}
	}
	answer, _, _ := r.ask(ctx, "rev-list", "--count", "--left-right", indexed+"..."+tip.ID, "--")
	var ahead, behind int
	_, unknown := fmt.Sscan(answer, &ahead, &behind)
	switch {
	case unknown != nil && !tip.CommittedWellAfter(written):
		return Distance{}
	case unknown == nil && (ahead == 0 || behind == 0):
		return Distance{Lag: &behind}
	}
	shallow, _ := r.IsShallow(ctx) // the index has stopped either way
	return Distance{Diverged: !shallow, TooShallow: shallow}
}

// FirstMerge returns a merge on the first-parent line between a commit and tip, or nothing.
func (r Repo) FirstMerge(ctx context.Context, after, tip string) (string, error) {
	id, _, err := r.ask(ctx, "rev-list", "-1", "--first-parent", "--merges", after+".."+tip, "--")
	return id, err
}

// Between lists the commits of tip's first-parent line that descend from another, oldest first.
func (r Repo) Between(ctx context.Context, after, tip string) ([]string, error) {
	ids, _, err := r.ask(ctx, "rev-list", "--reverse", "--first-parent", "--ancestry-path", after+".."+tip, "--")
	return strings.Fields(ids), err
}
