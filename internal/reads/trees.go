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

// Trees is the worktrees, or why they could not be read. A nil one means that they were not asked for.
type Trees struct {
	Items []Worktree
	// Workstations are those whose trees were listed, though there may have been none.
	Workstations []string
	Err          error
}

// UnlistedWorkstation gives back a lane's workstation, if the trees were read and those there are not among them.
func (t *Trees) UnlistedWorkstation(ofLane *string) string {
	workstation := record.Value(ofLane)
	isIt := func(listed string) bool {
		return register.WorkstationKey(listed) == register.WorkstationKey(workstation)
	}
	if t.Err != nil || slices.ContainsFunc(t.Workstations, isIt) {
		return ""
	}
	return workstation
}

// failure is empty unless the trees were asked for, and could not be read.
func (t *Trees) failure() []string {
	if t == nil || t.Err == nil {
		return nil
	}
	return []string{"the worktrees: " + t.Err.Error()}
}

// ownedTree is a worktree, and a lane that it may be of.
type ownedTree struct {
	Worktree
	owner ident.Lane
}

// owned pairs each of some trees with each lane that it may be of.
func (v *View) owned(trees []Worktree, directories ident.Directories, states finding.States) (owned []ownedTree) {
	owners := finding.NewTreeOwners(v.Registers, directories, states, v.AmongOthers)
	for _, tree := range trees {
		for _, lane := range owners.Of(tree.Register, tree.Workstation, tree.Lane) {
			owned = append(owned, ownedTree{tree, lane})
		}
	}
	return owned
}

// TreeOwners returns a function that gives the lanes that a tree may be of.
func (v *View) TreeOwners(ctx context.Context) (func(Worktree) []ident.Lane, error) {
	directories, directoriesErr := v.Directories(ctx)
	states, statesErr := v.States(ctx)
	owners := finding.NewTreeOwners(v.Registers, directories, states, v.AmongOthers)
	return func(tree Worktree) []ident.Lane { return owners.Of(tree.Register, tree.Workstation, tree.Lane) }, cmp.Or(directoriesErr, statesErr)
}

// TreesOf keeps one lane's.
func (v *View) TreesOf(ctx context.Context, lane ident.Lane, trees []Worktree) ([]Worktree, error) {
	owners, err := v.TreeOwners(ctx)
	return lists.Where(trees, func(tree Worktree) bool { return slices.Contains(owners(tree), lane) }), err
}
func (v *View) unsaved(trees *Trees, facts finding.Facts) []finding.Tree {
	if trees == nil {
		return nil
	}
	return lists.Map(v.owned(lists.Where(trees.Items, Worktree.IsUnsaved), facts.Directories, facts.States), func(tree ownedTree) finding.Tree {
		return finding.Tree{Lane: tree.owner, Workstation: tree.Workstation, Path: tree.Path, Dirty: record.Value(tree.Dirty), Unpushed: record.Value(tree.Unpushed)}
	})
}

// treesInDoubt has the lanes that have left, and of whose trees it is not known whether they hold unsaved work.
// A tree's Lane is the name that its inventory has, since that is what `worktrees` shows.
func (v *View) treesInDoubt(trees *Trees, facts finding.Facts) []ownedTree {
	if trees == nil {
		return nil
	}
	unknown := v.owned(lists.Where(trees.Items, Worktree.IsUnknown), facts.Directories, facts.States)
	for _, lane := range slices.SortedFunc(maps.Keys(facts.States), ident.Lane.Compare) {
		if trees.UnlistedWorkstation(facts.States[lane].Workstation) != "" {
			unknown = append(unknown, ownedTree{Worktree{Lane: lane.Name}, lane})
		}
	}
	return lists.Where(unknown, func(tree ownedTree) bool { return facts.HasEndedOrPausedLong(tree.owner) })
}

func (v *View) doubtTrees(trees *Trees, facts finding.Facts) []Note {
	lanes := lists.Distinct(v.treesInDoubt(trees, facts), func(tree ownedTree) ident.Lane { return tree.owner.Register.Lane(tree.Lane) })
	if len(lanes) == 0 {
		return nil
	}
	return []Note{{Kind: UnsavedWorkNotKnown, About: ident.Join(lanes)}}
}
