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

// inventory lets go of the store while the toolkit and gh work, which can take minutes.
func (j *job) inventory(ctx context.Context, plainName string) error {
	var from store.Checkpoint
	var stored record.Set
	register := j.Workspace.Source
	j.Source, j.Workstation = plainName, strings.TrimPrefix(plainName, record.InventorySource)
	err := j.withStore(ctx, func(plain store.Checkpoint) (err error) {
		register = j.storedName(register)
		from, err = j.chooseInventory(ctx, plain, register)
		if err != nil {
			return err
		}
		stored, err = j.store.Rows(ctx, j.Source, record.Worktrees)
		return err
	})
	if err != nil {
		return err
	}
	j.step("listing the worktrees")
	listed, err := source.Inventory(ctx, j.Helper)
	if err != nil {
		return err
	}
	j.step("asking about pull requests")
	j.setPullRequests(ctx, listed, stored.Worktrees)
	trees := j.mergeLanes(ctx, groupByLane(listed), groupByLane(stored.Worktrees))
	slices.SortFunc(trees, func(a, b record.Worktree) int { return cmp.Compare(a.RecordID, b.RecordID) })

	digests := record.Digests{}
	digests.AddRows(stored)
	return j.withStore(ctx, func(store.Checkpoint) error {
		return j.apply(ctx, change{
			from: from, stored: digests, derived: slices.Values([]record.Set{{Worktrees: trees}}), resumeState: func() string { return "" },
			next: store.Advance{
				Stamp: record.Stamp{Commit: record.Fingerprint(trees)}, Generation: new(from.Generation + 1),
				Register: register, Writer: store.Writer{Workstation: j.Workstation, Version: j.Version},
			},
		})
	})
}

// chooseInventory keeps two people whose workstations have one name from removing each other's trees. It is given the checkpoint
// of the source with the plain name, which is the first's, and returns that of the source that it has made the job's.
func (j *job) chooseInventory(ctx context.Context, plain store.Checkpoint, register string) (store.Checkpoint, error) {
	own := inventoryOf(j.Source, register)
	if register == "" { // with no workspace, only this machine's own record can tell
		own = j.lastWritten
	}
	if own == j.Source {
		return plain, nil
	}
	var apart store.Checkpoint
	var err error
	if strings.HasPrefix(own, j.Source+"@") {
		apart, err = j.store.Checkpoint(ctx, own)
	}
	isFree := plain.Register == "" || plain.Register == register
	if err == nil && !isFree && !apart.Indexed {
		isFree, err = j.isOneRegister(ctx, plain.Register, register)
	}
	switch {
	case err != nil:
		return apart, err
	case !apart.Indexed && isFree:
		return plain, nil
	case !apart.Indexed && register == "":
		return plain, fault.Refused.Errorf("%s belongs to %s, and with no workspace this may be another person's workstation of that name; "+
			"name your register's checkout with --workspace", j.Source, plain.Register)
	}
	j.Source = own
	return apart, nil
}

// isOneRegister reports whether two names are one register's, from before and after a move.
func (j *job) isOneRegister(ctx context.Context, a, b string) (bool, error) {
	sources, err := j.store.Sources(ctx)
	if err != nil {
		return false, err
	}
	successors, err := j.store.Successors(ctx, sources)
	return successors.Of(a) == successors.Of(b), err
}

// inventoryOf names the inventory of a register that was not the first to have a workstation's name.
func inventoryOf(plainName, register string) string {
	return record.ID(plainName + "@" + strings.TrimPrefix(register, record.RegisterSource))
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
	j.pass.Notes = append(j.pass.Notes, fmt.Sprintf(format, args...))
}
