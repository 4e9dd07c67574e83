package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"lanes-index/internal/deadline"
	"lanes-index/internal/git"
	"lanes-index/internal/helper"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/store"
)

func (j *job) inventory(ctx context.Context) error {
	state, err := j.openStore(ctx)
	if err != nil {
		return err
	}
	stored, err := j.store.Rows(ctx, j.Source, record.Worktrees)
	if err != nil {
		return err
	}
	j.Progress.Step("listing the worktrees")
	listed, err := source.Inventory(ctx, j.Helper)
	if err != nil {
		return err
	}
	j.setPullRequests(ctx, listed, stored.Worktrees)
	trees := j.mergeLanes(ctx, groupByLane(listed), groupByLane(stored.Worktrees))
	slices.SortFunc(trees, func(a, b record.Worktree) int { return cmp.Compare(a.RecordID, b.RecordID) })

	digests := record.Digests{}
	digests.AddRows(stored)
	return j.apply(ctx, change{
		memo: func() string { return "" }, from: state, stored: digests, derived: slices.Values([]record.Set{{Worktrees: trees}}),
		next: store.Advance{Stamp: record.Stamp{Commit: record.Fingerprint(trees)}, Generation: new(state.Generation + 1)},
	})
}

// laneTrees is one lane's part of an inventory.
type laneTrees struct {
	trees      []record.Worktree
	marker     *record.Worktree
	generation int64
}

func groupByLane(rows []record.Worktree) map[string]laneTrees {
	lanes := map[string]laneTrees{}
	for _, row := range rows {
		lane := lanes[record.Value(row.Lane)]
		if _, unread := row.Unread(); unread {
			lane.marker = &row
		} else {
			lane.trees, lane.generation = append(lane.trees, row), max(lane.generation, record.Value(row.Generation))
		}
		lanes[record.Value(row.Lane)] = lane
	}
	return lanes
}

// mergeLanes decides, lane by lane, whether the listed rows or the stored ones stand.
func (j *job) mergeLanes(ctx context.Context, listed, stored map[string]laneTrees) (rows []record.Worktree) {
	j.askVanishedLanes(ctx, listed, stored)
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		now, before := listed[name], stored[name]
		switch {
		case now.marker != nil:
			why, _ := now.marker.Unread()
			j.notef("lane %s is unread (%s); its rows are kept as they are", name, why)
			for _, kept := range before.trees {
				if !slices.ContainsFunc(now.trees, func(tree record.Worktree) bool { return tree.RecordID == kept.RecordID }) {
					rows = append(rows, kept)
				}
			}
			rows = append(rows, *now.marker)
		case now.generation >= before.generation:
		case j.Verify:
			j.notef("lane %s: generation went back from %d to %d", name, before.generation, now.generation)
		default:
			j.notef("lane %s is at generation %d, below the indexed %d; its rows are kept as they are "+
				"(`lanes-index reconcile --source inventory` accepts it)", name, now.generation, before.generation)
			now = before
		}
		rows = append(rows, now.trees...)
	}
	return rows
}

// askVanishedLanes adds to listed the lanes that had trees and now list none,
// each with the generation that lane-state gives, or as unread.
func (j *job) askVanishedLanes(ctx context.Context, listed, stored map[string]laneTrees) {
	var hung error
	for name, before := range stored {
		if _, ok := listed[name]; ok || len(before.trees) == 0 || name == "" {
			continue
		}
		var lane laneTrees
		err := hung // one timeout is enough to wait for
		if hung == nil {
			lane.generation, err = j.Helper.Generation(ctx, name)
		}
		if errors.Is(err, deadline.ErrPassed) {
			hung = err
		}
		if err != nil {
			lane.marker = new(record.UnreadMarker(record.Value(before.trees[0].Workstation), name, err.Error()))
		}
		listed[name] = lane
	}
}

func (j *job) notef(format string, args ...any) {
	j.outcome.Notes = append(j.outcome.Notes, fmt.Sprintf(format, args...))
}

// setPullRequests is best effort: when gh cannot say, what was known of the same branch stays.
func (j *job) setPullRequests(ctx context.Context, listed, stored []record.Worktree) {
	known := make(map[string]record.Worktree, len(stored))
	for _, tree := range stored {
		known[tree.RecordID] = tree
	}
	canAsk := helper.CanAskGitHub()
	// One deadline for all the trees, or a hung gh would cost one each.
	limit := deadline.Or(20 * time.Second)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, deadline.Passed(limit))
	defer cancel()
	var calls errgroup.Group
	calls.SetLimit(4)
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
		if canAsk && (j.Verify || !settled) {
			calls.Go(func() error { return askPullRequest(ctx, tree) })
		}
	}
	if err := calls.Wait(); err != nil {
		j.outcome.Warnings = append(j.outcome.Warnings, fmt.Sprintf("some pull requests were not refreshed: gh: %v; see `gh auth status`", err))
	}
}

func onRealBranch(tree *record.Worktree) bool {
	branch := record.Value(tree.Branch)
	// No ref holds a space, which rules out "detached <sha>" and the marker of an unread lane.
	return record.Value(tree.Path) != "" && !strings.Contains(branch, " ") && !strings.HasPrefix(branch, "-") &&
		!slices.Contains([]string{"", "HEAD", "detached"}, branch)
}

func askPullRequest(ctx context.Context, tree *record.Worktree) error {
	_, url, _ := git.Repo(*tree.Path).OriginURL(ctx) // the tree may be gone
	repo, onGitHub := git.RepositoryName(url)
	if !onGitHub {
		return nil
	}
	found, err := helper.FindPullRequest(ctx, repo, *tree.Branch)
	if err != nil {
		return err
	}
	if tree.PRNumber, tree.PRState = nil, nil; found.Number != 0 {
		tree.PRNumber, tree.PRState = &found.Number, &found.State
	}
	return nil
}
