package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"lanes-index/internal/deadline"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// maxParallelGitHubCalls is how many calls to gh may run at once, and also how many timeouts in a row end the lookups.
const maxParallelGitHubCalls = 4

// branchLookup is one branch whose pull request is to be looked up, with every worktree that is on the branch.
type branchLookup struct {
	repo, branch string
	trees        []*record.Worktree
}

// setPullRequests fills in the pull request of each listed worktree. If gh cannot answer, a worktree that is still on
// the same branch keeps its stored pull request.
func (j *job) setPullRequests(ctx context.Context, listed, stored []record.Worktree) {
	due := carryOverPullRequests(listed, stored, j.Verify)
	if j.NoGitHub || !helper.HasGitHubCLI() {
		return
	}
	if err := askGitHub(ctx, branchLookupsFor(ctx, due)); err != nil {
		j.passOutcome.Warnings = append(j.passOutcome.Warnings, fmt.Sprintf("some pull requests were not refreshed: gh: %v; see `gh auth status`", err))
	}
}

// carryOverPullRequests copies the stored pull request to each listed worktree that is still on the same branch. It
// returns the worktrees whose pull requests may have changed. If all is set, it returns every worktree that is on a
// branch.
func carryOverPullRequests(listed, stored []record.Worktree, all bool) (due []*record.Worktree) {
	known := make(map[string]record.Worktree, len(stored))
	for _, tree := range stored {
		known[tree.RecordID] = tree
	}
	for i := range listed {
		tree := &listed[i]
		if !onRealBranch(tree) {
			continue
		}
		before := known[tree.RecordID]
		if record.Value(before.Branch) == *tree.Branch {
			tree.PRNumber, tree.PRState = before.PRNumber, before.PRState
		}
		state := record.Value(tree.PRState)
		settled := (state == "MERGED" || state == "CLOSED") && record.Value(before.LastCommit) == record.Value(tree.LastCommit)
		if all || !settled {
			due = append(due, tree)
		}
	}
	return due
}

func onRealBranch(tree *record.Worktree) bool {
	branch := record.Value(tree.Branch)
	// The column may hold "detached <sha>" or "unreadable inventory (<why>)", but no real branch's name has a space.
	return record.Value(tree.Path) != "" && !strings.Contains(branch, " ") && !strings.HasPrefix(branch, "-") &&
		!slices.Contains([]string{"", "HEAD", "detached"}, branch)
}

// branchLookupsFor returns one lookup for each GitHub branch that the worktrees are on. Branches with no known pull
// request come first. The order is otherwise random, so that a run which is cut short does not miss the same branches
// every time.
func branchLookupsFor(ctx context.Context, trees []*record.Worktree) []*branchLookup {
	rand.Shuffle(len(trees), func(i, j int) { trees[i], trees[j] = trees[j], trees[i] })
	slices.SortStableFunc(trees, func(a, b *record.Worktree) int {
		return cmp.Compare(record.Flag(a.PRNumber != nil), record.Flag(b.PRNumber != nil))
	})
	var lookups []*branchLookup
	byBranch := map[[2]string]*branchLookup{}
	for _, tree := range trees {
		url, configured, _ := git.Repo(*tree.Path).OriginURL(ctx) // The worktree may have been deleted.
		repo, onGitHub := git.RepositoryName(configured)
		if !onGitHub {
			repo, onGitHub = git.RepositoryName(url)
		}
		if !onGitHub {
			continue
		}
		key := [2]string{register.Fold(repo), *tree.Branch}
		if byBranch[key] == nil {
			byBranch[key] = &branchLookup{repo: repo, branch: *tree.Branch}
			lookups = append(lookups, byBranch[key])
		}
		byBranch[key].trees = append(byBranch[key].trees, tree)
	}
	return lookups
}

// askGitHub looks up each branch's pull request with gh, and returns the first error. It stops at a rate-limit error,
// or once gh has timed out several times in a row.
func askGitHub(ctx context.Context, lookups []*branchLookup) error {
	var rateLimited atomic.Bool
	var timeouts atomic.Int32
	var calls errgroup.Group
	calls.SetLimit(maxParallelGitHubCalls)
	for i, lookup := range lookups {
		calls.Go(func() error {
			if rateLimited.Load() || timeouts.Load() >= maxParallelGitHubCalls {
				return nil
			}
			found, err := helper.FindPullRequest(ctx, lookup.repo, lookup.branch)
			switch {
			case errors.Is(err, helper.ErrRateLimit):
				rateLimited.Store(true)
			case errors.Is(err, deadline.ErrPassed):
				timeouts.Add(1)
			case err == nil:
				timeouts.Store(0)
				lookup.setPullRequest(found)
			}
			return err
		})
		if i == 0 {
			// The first call runs alone, so that a rate limit that is already reached costs only one call. Its error is
			// not lost, because the last calls.Wait returns it again.
			_ = calls.Wait()
		}
	}
	return calls.Wait()
}

// setPullRequest records a pull request on every worktree of the branch. A number of 0 means that the branch has none.
func (l *branchLookup) setPullRequest(found helper.PullRequest) {
	for _, tree := range l.trees {
		tree.PRNumber, tree.PRState = nil, nil
		if found.Number != 0 {
			tree.PRNumber, tree.PRState = &found.Number, &found.State
		}
	}
}
