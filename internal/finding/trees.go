package finding

import (
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Tree is a worktree with work that exists nowhere else.
type Tree struct {
	Lane              ident.Lane
	Workstation, Path string
	Dirty, Unpushed   int64
}

// HasEndedOrPausedLong reports whether a lane has ended, or has been paused for so long that its trees are at risk.
func (f *Facts) HasEndedOrPausedLong(lane ident.Lane) bool {
	return f.States.HasEnded(lane) || f.States.IsPaused(lane) && f.AgeOf(record.Value(f.States.Of(lane).StateUTC), f.Silence) == Old
}

// UnsavedWork has the trees of each lane that has left.
func (f *Facts) UnsavedWork() map[ident.Lane][]Tree {
	return lists.GroupBy(lists.Where(f.Unsaved, func(tree Tree) bool { return f.HasEndedOrPausedLong(tree.Lane) }), func(tree Tree) ident.Lane { return tree.Lane })
}

// TreeOwners finds the lanes of worktrees. Two people can each have a lane of one name, so a tree is of its inventory's register.
// Where that is not known and the tree could be another's, it is of a register only if that has a lane on its workstation.
type TreeOwners struct {
	registers   ident.Registers
	directories ident.Directories
	states      States
	// amongOthers means that the store has more registers than these.
	amongOthers bool
	present     map[presence]bool
}

// presence says that a register has a lane on a workstation.
type presence struct {
	of          *ident.Register
	workstation string
}

// NewTreeOwners takes the lanes of some registers, and whether the store has other registers too.
func NewTreeOwners(registers ident.Registers, directories ident.Directories, states States, amongOthers bool) TreeOwners {
	present := map[presence]bool{}
	for lane, state := range states {
		present[presence{lane.Register, register.WorkstationKey(record.Value(state.Workstation))}] = true
	}
	return TreeOwners{registers, directories, states, amongOthers, present}
}

// Of returns the lanes that a tree may be of. The source is that of its inventory's register, or is empty if that is not known.
func (t TreeOwners) Of(source, workstation, lane string) []ident.Lane {
	owners := lists.Map(t.registers, func(r *ident.Register) ident.Lane { return t.directories.Present(r, lane) })
	if source != "" {
		return lists.Where(owners, func(owner ident.Lane) bool { return owner.Register.Source == source })
	}
	if listed := lists.Where(owners, func(owner ident.Lane) bool { return t.states[owner] != nil }); len(listed) > 0 {
		owners = listed
	}
	if len(owners) == 1 && !t.amongOthers {
		return owners
	}
	return lists.Where(owners, func(owner ident.Lane) bool {
		return t.present[presence{owner.Register, register.WorkstationKey(workstation)}]
	})
}
