package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// OriginURL returns the URL that git fetches origin from, or the empty string if there is no such remote. It also
// returns the last of origin's configured URLs, before any insteadOf rewriting, as lastListed.
func (r Repo) OriginURL(ctx context.Context) (url, lastListed string, err error) {
	settings, _, err := r.runGit(ctx, "config", "--get-regexp", `^(remote\.origin\.url|url\..*\.insteadof)$`)
	for line := range strings.SplitSeq(settings, "\n") {
		if value, ok := strings.CutPrefix(line, "remote.origin.url "); ok {
			lastListed = value
		}
	}
	switch {
	case err != nil:
		return "", "", err
	case lastListed == "":
		// If another user owns the checkout, `git config` answers as if there were no settings. rev-parse fails there
		// instead, which gives the error to report.
		_, _, err = r.runGit(ctx, "rev-parse", "--git-dir")
		return "", "", err
	case !strings.Contains(settings, "\n"):
		return lastListed, lastListed, nil
	}
	url, _, err = r.runGit(ctx, "ls-remote", "--get-url", "origin") // With --get-url, ls-remote contacts no remote.
	return url, lastListed, err
}

// commonDir returns the git folder that all of a repository's worktrees share, or the empty string if git cannot say.
func (r Repo) commonDir(ctx context.Context) string {
	// In an ordinary checkout the answer is .git, so looking there first saves starting a git process.
	if dotGit := filepath.Join(string(r), ".git"); isDir(filepath.Join(dotGit, "objects")) {
		resolved, _ := filepath.EvalSymlinks(dotGit)
		return resolved
	}
	dir, _, _ := r.runGit(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	return dir
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// SharesRepositoryWith reports whether two folders are worktrees of one repository.
func (r Repo) SharesRepositoryWith(ctx context.Context, other Repo) bool {
	dir := r.commonDir(ctx)
	return dir != "" && dir == other.commonDir(ctx)
}

func (r Repo) isPartialClone(ctx context.Context) bool {
	_, partial, _ := r.runGit(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return partial
}

// RepositoryName returns a remote URL without its credentials and its final .git. A GitHub URL is cut down to
// owner/repo.
func RepositoryName(url string) (name string, onGitHub bool) {
	name = strings.TrimSpace(url)
	if scheme, rest, ok := strings.Cut(name, "://"); ok {
		// Cut at the last @, because a password may itself hold an @ or a slash.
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

// HookDirs returns the folder in which git looks for hooks, and the repository's git folder.
func (r Repo) HookDirs(ctx context.Context) (hooks, gitDir string, err error) {
	answer, _, err := r.runGit(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks", "--git-common-dir")
	hooks, gitDir, _ = strings.Cut(answer, "\n")
	return hooks, gitDir, err
}
