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

const parallelLookUps = 4

// lookUp is one branch of one repository, and every tree that is on it.
type lookUp struct {
	repo, branch string
	trees        []*record.Worktree
}

// setPullRequests is best effort: when gh cannot say, what was known of the same branch stays.
func (j *job) setPullRequests(ctx context.Context, listed, stored []record.Worktree) {
	due := carryOverPullRequests(listed, stored, j.Verify)
	if j.NoGitHub || !helper.HasGitHubCLI() {
		return
	}
	if err := askGitHub(ctx, lookUpsFor(ctx, due)); err != nil {
		j.pass.Warnings = append(j.pass.Warnings, fmt.Sprintf("some pull requests were not refreshed: gh: %v; see `gh auth status`", err))
	}
}

// carryOverPullRequests returns the trees whose pull requests may have changed.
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
	// No ref holds a space, which rules out "detached <sha>" and the marker of an unread lane.
	return record.Value(tree.Path) != "" && !strings.Contains(branch, " ") && !strings.HasPrefix(branch, "-") &&
		!slices.Contains([]string{"", "HEAD", "detached"}, branch)
}

// lookUpsFor lists each branch once. Those with no known pull request come first, in no
// fixed order, so that a run which is cut short does not leave out the same ones every time.
func lookUpsFor(ctx context.Context, trees []*record.Worktree) []*lookUp {
	rand.Shuffle(len(trees), func(i, j int) { trees[i], trees[j] = trees[j], trees[i] })
	slices.SortStableFunc(trees, func(a, b *record.Worktree) int {
		return cmp.Compare(record.Flag(a.PRNumber != nil), record.Flag(b.PRNumber != nil))
	})
	var lookUps []*lookUp
	byBranch := map[[2]string]*lookUp{}
	for _, tree := range trees {
		url, configured, _ := git.Repo(*tree.Path).OriginURL(ctx) // the tree may be gone
		repo, onGitHub := git.RepositoryName(configured)
		if !onGitHub {
			repo, onGitHub = git.RepositoryName(url)
		}
		if !onGitHub {
			continue
		}
		key := [2]string{register.Fold(repo), *tree.Branch}
		if byBranch[key] == nil {
			byBranch[key] = &lookUp{repo: repo, branch: *tree.Branch}
			lookUps = append(lookUps, byBranch[key])
		}
		byBranch[key].trees = append(byBranch[key].trees, tree)
	}
	return lookUps
}

// askGitHub stops at the first rate-limit error, and once gh has hung several times in a row.
func askGitHub(ctx context.Context, lookUps []*lookUp) error {
	var limited atomic.Bool
	var timeouts atomic.Int32
	var calls errgroup.Group
	calls.SetLimit(parallelLookUps)
	for i, l := range lookUps {
		calls.Go(func() error {
			if limited.Load() || timeouts.Load() >= parallelLookUps {
				return nil
			}
			found, err := helper.FindPullRequest(ctx, l.repo, l.branch)
			switch {
			case errors.Is(err, helper.ErrRateLimit):
				limited.Store(true)
			case errors.Is(err, deadline.ErrPassed):
				timeouts.Add(1)
			case err == nil:
				timeouts.Store(0)
				l.set(found)
			}
			return err
		})
		if i == 0 {
			_ = calls.Wait() // alone, so that a limit that is already reached costs one call; the group keeps the error
		}
	}
	return calls.Wait()
}

func (l *lookUp) set(found helper.PullRequest) {
	for _, tree := range l.trees {
		tree.PRNumber, tree.PRState = nil, nil
		if found.Number != 0 {
			tree.PRNumber, tree.PRState = &found.Number, &found.State
		}
	}
}
