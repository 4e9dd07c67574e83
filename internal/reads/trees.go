package reads

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Trees holds the worktrees, or the error that kept them from being read. A nil *Trees means that they were not asked
// for.
type Trees struct {
	Items []Worktree
	// Workstations names the workstations whose worktrees were listed, including any that had no worktrees.
	Workstations []string
	Err          error
}

// UnlistedWorkstation returns the name of a lane's workstation if t lacks that workstation's worktrees. It returns ""
// if t covers the workstation, or if reading the worktrees failed altogether.
func (t *Trees) UnlistedWorkstation(laneWorkstation *string) string {
	workstation := record.Value(laneWorkstation)
	isSameWorkstation := func(listed string) bool {
		return register.WorkstationKey(listed) == register.WorkstationKey(workstation)
	}
	if t.Err != nil || slices.ContainsFunc(t.Workstations, isSameWorkstation) {
		return ""
	}
	return workstation
}

// readFailure returns a line for a brief's Unread list if the worktrees were asked for and could not be read. Otherwise
// it returns nil.
func (t *Trees) readFailure() []string {
	if t == nil || t.Err == nil {
		return nil
	}
	return []string{"the worktrees: " + t.Err.Error()}
}

// worktreeWithOwner is a worktree, paired with a lane that may own it.
type worktreeWithOwner struct {
	Worktree
	owner ident.Lane
}

// treesWithOwners pairs each worktree with each lane that may own it.
func (v *View) treesWithOwners(trees []Worktree, directories ident.Directories, states finding.States) (treesWithOwners []worktreeWithOwner) {
	owners := finding.NewWorktreeLanes(v.Registers, directories, states, v.StoreHasOtherRegisters)
	for _, tree := range trees {
		for _, lane := range owners.Of(tree.Register, tree.Workstation, tree.Lane) {
			treesWithOwners = append(treesWithOwners, worktreeWithOwner{tree, lane})
		}
	}
	return treesWithOwners
}

// WorktreeOwnerLookup returns a function that lists the lanes that may own a worktree.
func (v *View) WorktreeOwnerLookup(ctx context.Context) (func(Worktree) []ident.Lane, error) {
	directories, directoriesErr := v.Directories(ctx)
	states, statesErr := v.States(ctx)
	owners := finding.NewWorktreeLanes(v.Registers, directories, states, v.StoreHasOtherRegisters)
	return func(tree Worktree) []ident.Lane { return owners.Of(tree.Register, tree.Workstation, tree.Lane) }, cmp.Or(directoriesErr, statesErr)
}

// WorktreesOfLane returns the worktrees among trees that may belong to the given lane.
func (v *View) WorktreesOfLane(ctx context.Context, lane ident.Lane, trees []Worktree) ([]Worktree, error) {
	owners, err := v.WorktreeOwnerLookup(ctx)
	return lists.Where(trees, func(tree Worktree) bool { return slices.Contains(owners(tree), lane) }), err
}

// unsavedTrees returns each worktree that has unsaved work, once for each lane that may own it.
func (v *View) unsavedTrees(trees *Trees, facts finding.Facts) []finding.UnsavedWorktree {
	if trees == nil {
		return nil
	}
	return lists.Map(v.treesWithOwners(lists.Where(trees.Items, Worktree.IsUnsaved), facts.Directories, facts.States), func(tree worktreeWithOwner) finding.UnsavedWorktree {
		return finding.UnsavedWorktree{Lane: tree.owner, Workstation: tree.Workstation, Path: tree.Path, Dirty: record.Value(tree.Dirty), Unpushed: record.Value(tree.Unpushed)}
	})
}

// uncheckedWorktrees returns the worktrees that could not be checked for unsaved work, of the lanes that have ended or
// have been paused for long. If no worktrees were listed for such a lane's workstation, the lane gets one item with no
// path.
// A listed worktree keeps the lane name from its inventory, since `worktrees` shows that name.
func (v *View) uncheckedWorktrees(trees *Trees, facts finding.Facts) []worktreeWithOwner {
	if trees == nil {
		return nil
	}
	inDoubt := v.treesWithOwners(lists.Where(trees.Items, Worktree.LacksChangeCounts), facts.Directories, facts.States)
	for _, lane := range slices.SortedFunc(maps.Keys(facts.States), ident.Lane.Compare) {
		if trees.UnlistedWorkstation(facts.States[lane].Workstation) != "" {
			inDoubt = append(inDoubt, worktreeWithOwner{Worktree{Lane: lane.Name}, lane})
		}
	}
	return lists.Where(inDoubt, func(tree worktreeWithOwner) bool { return facts.HasEndedOrPausedLong(tree.owner) })
}

// uncheckedWorktreeNotes returns a note that names the ended or long-paused lanes whose worktrees could not be checked
// for unsaved work, or nil if there are none.
func (v *View) uncheckedWorktreeNotes(trees *Trees, facts finding.Facts) []Note {
	lanes := lists.Distinct(v.uncheckedWorktrees(trees, facts), func(tree worktreeWithOwner) ident.Lane { return tree.owner.Register.Lane(tree.Lane) })
	if len(lanes) == 0 {
		return nil
	}
	return []Note{{Kind: UnsavedWorkNotKnown, About: ident.Join(lanes)}}
}
