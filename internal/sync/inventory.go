package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/store"
)

// syncInventory indexes this workstation's worktrees. plainName is inventory:<Workstation>, with no register after it.
// The store is closed while the toolkit and gh work, which can take minutes.
func (j *job) syncInventory(ctx context.Context, plainName string) error {
	var from store.Checkpoint
	var stored record.Set
	register := j.Workspace.Source
	j.Source, j.Workstation = plainName, strings.TrimPrefix(plainName, record.InventorySource)
	err := j.withStore(ctx, func(plain store.Checkpoint) (err error) {
		register = j.storedName(register)
		from, err = j.chooseInventoryName(ctx, plain, register)
		if err != nil {
			return err
		}
		stored, err = j.store.Rows(ctx, j.Source, record.Worktrees)
		return err
	})
	if err != nil {
		return err
	}
	j.startStep("listing the worktrees")
	listed, err := source.Inventory(ctx, j.Helper)
	if err != nil {
		return err
	}
	j.startStep("asking about pull requests")
	j.setPullRequests(ctx, listed, stored.Worktrees)
	trees := j.mergeWorktreesByLane(ctx, groupByLane(listed), groupByLane(stored.Worktrees))
	slices.SortFunc(trees, func(a, b record.Worktree) int { return cmp.Compare(a.RecordID, b.RecordID) })

	digests := record.Digests{}
	digests.AddRows(stored)
	return j.withStore(ctx, func(store.Checkpoint) error {
		return j.apply(ctx, pendingWrite{
			from: from, storedDigests: digests, derived: slices.Values([]record.Set{{Worktrees: trees}}), resumeState: func() string { return "" },
			next: store.NextProvenance{
				WriteStamp: record.WriteStamp{Commit: record.InventoryFingerprint(trees)}, Generation: new(from.Generation + 1),
				Register: register, Writer: store.Writer{Workstation: j.Workstation, Version: j.Version},
			},
		})
	})
}

// chooseInventoryName picks the source name for this workstation's inventory, sets j.Source to it, and returns its
// checkpoint. Two people whose workstations share a name must not remove each other's worktrees. So the first to sync
// gets inventory:<Workstation>, and the other gets inventory:<Workstation>@<register>. plain is the checkpoint of the
// first of those names.
func (j *job) chooseInventoryName(ctx context.Context, plain store.Checkpoint, register string) (store.Checkpoint, error) {
	ourName := qualifiedInventoryName(j.Source, register)
	if register == "" { // With no workspace, only this machine's journal can tell which inventory it writes.
		ourName = j.lastWrittenSource
	}
	if ourName == j.Source {
		return plain, nil
	}
	var qualified store.Checkpoint
	var err error
	if strings.HasPrefix(ourName, j.Source+"@") {
		qualified, err = j.store.Checkpoint(ctx, ourName)
	}
	mayUsePlain := plain.Register == "" || plain.Register == register
	if err == nil && !mayUsePlain && !qualified.Indexed {
		mayUsePlain, err = j.isSameRegister(ctx, plain.Register, register)
	}
	switch {
	case err != nil:
		return qualified, err
	case !qualified.Indexed && mayUsePlain:
		return plain, nil
	case !qualified.Indexed && register == "":
		return plain, fault.Refused.Errorf("%s belongs to %s, and with no workspace this may be another person's workstation of that name; "+
			"name your register's checkout with --workspace", j.Source, plain.Register)
	}
	j.Source = ourName
	return qualified, nil
}

// isSameRegister reports whether two names belong to the same register, from before and after it was moved.
func (j *job) isSameRegister(ctx context.Context, a, b string) (bool, error) {
	sources, err := j.store.Sources(ctx)
	if err != nil {
		return false, err
	}
	successors, err := j.store.Successors(ctx, sources)
	return successors.Of(a) == successors.Of(b), err
}

// qualifiedInventoryName returns inventory:<Workstation>@<register>. An inventory gets that name if another person's
// workstation already has inventory:<Workstation>.
func qualifiedInventoryName(plainName, register string) string {
	return record.ID(plainName + "@" + strings.TrimPrefix(register, record.RegisterSource))
}

// laneWorktrees is one lane's part of an inventory.
type laneWorktrees struct {
	trees []record.Worktree
	// unreadMarker is the placeholder row which says that the lane's worktrees could not be read, or is nil.
	unreadMarker *record.Worktree
	// generation is the highest value among the lane's worktrees of the toolkit's counter for the lane, which normally
	// only grows.
	generation int64
}

func groupByLane(rows []record.Worktree) map[string]laneWorktrees {
	lanes := map[string]laneWorktrees{}
	for _, row := range rows {
		lane := lanes[record.Value(row.Lane)]
		if _, unread := row.Unread(); unread {
			lane.unreadMarker = &row
		} else {
			lane.trees, lane.generation = append(lane.trees, row), max(lane.generation, record.Value(row.Generation))
		}
		lanes[record.Value(row.Lane)] = lane
	}
	return lanes
}

// mergeWorktreesByLane returns the inventory's new rows. The rows that the toolkit listed replace the stored rows, lane
// by lane.
// A lane keeps its stored rows if the toolkit could not read it. Except in a reconcile, it also keeps them if its
// generation counter is lower than the stored one.
func (j *job) mergeWorktreesByLane(ctx context.Context, listed, stored map[string]laneWorktrees) (rows []record.Worktree) {
	j.addVanishedLanes(ctx, listed, stored)
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		now, before := listed[name], stored[name]
		switch {
		case now.unreadMarker != nil:
			why, _ := now.unreadMarker.Unread()
			j.notef("lane %s is unread (%s); its rows are kept as they are", name, why)
			for _, kept := range before.trees {
				if !slices.ContainsFunc(now.trees, func(tree record.Worktree) bool { return tree.RecordID == kept.RecordID }) {
					rows = append(rows, kept)
				}
			}
			rows = append(rows, *now.unreadMarker)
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

// addVanishedLanes adds to listed each lane that has stored worktrees but that the toolkit no longer lists. The lane
// gets the generation counter that `lanes-edit.sh lane-state` gives, or is marked as unread if that command fails.
func (j *job) addVanishedLanes(ctx context.Context, listed, stored map[string]laneWorktrees) {
	var timeoutErr error
	for name, before := range stored {
		if _, ok := listed[name]; ok || len(before.trees) == 0 || name == "" {
			continue
		}
		var lane laneWorktrees
		err := timeoutErr // After one timeout, the toolkit is not asked again.
		if timeoutErr == nil {
			lane.generation, err = j.Helper.Generation(ctx, name)
		}
		if errors.Is(err, deadline.ErrPassed) {
			timeoutErr = err
		}
		if err != nil {
			lane.unreadMarker = new(record.UnreadWorktreesRow(record.Value(before.trees[0].Workstation), name, err.Error()))
		}
		listed[name] = lane
	}
}

func (j *job) notef(format string, args ...any) {
	j.passOutcome.Notes = append(j.passOutcome.Notes, fmt.Sprintf(format, args...))
}
