// Package git reads a checkout by running git. It never fetches, never reads the
// working tree and never writes; a failed read is an error, not an absence.
package git

import (
	"context"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/proc"
)

const callDeadline = 20 * time.Second

// The empty protocol list stops a partial clone from fetching on a git that is
// too old for GIT_NO_LAZY_FETCH.
var environment = []string{
	"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
}

// Repo is the path of a checkout, or of a folder inside one.
type Repo string

func (r Repo) failed(command string, cause error) error {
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

// Relate compares tip with indexed.
func (r Repo) Relate(ctx context.Context, tip, indexed string) (Ancestry, error) {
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
	shallow, _, err := r.ask(ctx, "rev-parse", "--is-shallow-repository")
	if shallow == "true" {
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
	_, found, err := r.ask(ctx, "rev-parse", "--verify", "--quiet", commit+"^{commit}")
	return found, err
}

// Lag counts the landed commits that indexed lacks. It is nil when this clone cannot tell.
func (r Repo) Lag(ctx context.Context, branch, indexed string) *int {
	if !isObjectID(indexed) {
		return nil
	}
	answer, _, _ := r.ask(ctx, "rev-list", "--count", indexed+".."+landedRef(branch), "--")
	count, err := strconv.Atoi(answer)
	if err != nil {
		return nil
	}
	return &count
}

// Origin returns the origin remote as a repository name, or "" if there is none.
// onGitHub means that the name is owner/repo there.
func (r Repo) Origin(ctx context.Context) (name string, onGitHub bool, err error) {
	url, _, err := r.Config(ctx, "remote.origin.url")
	name, onGitHub = RepositoryName(url)
	return name, onGitHub, err
}

// Config returns one setting, and whether it is set.
func (r Repo) Config(ctx context.Context, key string) (string, bool, error) {
	return r.ask(ctx, "config", "--get", key)
}

// RepositoryName strips from a remote URL its credentials, .git, and a GitHub prefix.
func RepositoryName(url string) (name string, onGitHub bool) {
	name = strings.TrimSpace(url)
	if scheme, rest, ok := strings.Cut(name, "://"); ok {
		// The last @, because a password may hold one, or a slash.
		rest = rest[strings.LastIndex(rest, "@")+1:]
		rest, _, _ = strings.Cut(rest, "?")
		name = scheme + "://" + rest
	} else if user, rest, ok := strings.Cut(name, "@"); ok && user != "git" && !strings.Contains(user, "/") {
		name = rest
	}
	name = strings.TrimSuffix(strings.TrimRight(name, "/"), ".git")
	if !strings.Contains(strings.ToLower(name), "github.com") {
		return name, false
	}
	prefix := regexp.MustCompile(`(?i)^((https?|ssh|git)://(www\.|ssh\.)?github\.com(:\d+)?/|(git@)?github\.com:/?)`).FindString(name)
	return name[len(prefix):], prefix != ""
}

// HookDirs returns where git looks for hooks, and the repository's own folder.
func (r Repo) HookDirs(ctx context.Context) (hooks, gitDir string, err error) {
	answer, _, err := r.ask(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks", "--git-common-dir")
	hooks, gitDir, _ = strings.Cut(answer, "\n")
	return hooks, gitDir, err
}
