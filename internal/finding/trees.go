package finding

import (
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// UnsavedWorktree is a git worktree with uncommitted changes or unpushed commits.
type UnsavedWorktree struct {
	Lane              ident.Lane
	Workstation, Path string
	Dirty, Unpushed   int64
}

// HasEndedOrPausedLong reports whether a lane has ended, or has been paused for so long that the work in its worktrees
// is at risk.
func (f *Facts) HasEndedOrPausedLong(lane ident.Lane) bool {
	return f.States.HasEnded(lane) || f.States.IsPaused(lane) && f.AgeOf(record.Value(f.States.Of(lane).StateUTC), f.Silence) == Old
}

// UnsavedWork maps each lane that has ended, or has been paused for long, to its worktrees with unsaved work.
func (f *Facts) UnsavedWork() map[ident.Lane][]UnsavedWorktree {
	return lists.GroupBy(lists.Where(f.Unsaved, func(tree UnsavedWorktree) bool { return f.HasEndedOrPausedLong(tree.Lane) }), func(tree UnsavedWorktree) ident.Lane { return tree.Lane })
}

// WorktreeLanes finds the lane that a worktree belongs to, since several registers can each have a lane of the same
// name.
// The lane is in the register that the worktree's inventory was made for. If that register is not known and several are
// possible, only those with a lane on the worktree's workstation are considered.
type WorktreeLanes struct {
	registers   ident.Registers
	directories ident.Directories
	states      States
	// storeHasOthers means that the store has other registers besides those in registers.
	storeHasOthers bool
	hasLaneOn      map[registerOnWorkstation]bool
}

// registerOnWorkstation is a map key that pairs a register with a workstation on which it has a lane.
type registerOnWorkstation struct {
	register    *ident.Register
	workstation string
}

// NewWorktreeLanes indexes the lanes of some registers by workstation. storeHasOthers says whether the store has other
// registers too.
func NewWorktreeLanes(registers ident.Registers, directories ident.Directories, states States, storeHasOthers bool) WorktreeLanes {
	hasLaneOn := map[registerOnWorkstation]bool{}
	for lane, state := range states {
		hasLaneOn[registerOnWorkstation{lane.Register, register.WorkstationKey(record.Value(state.Workstation))}] = true
	}
	return WorktreeLanes{registers, directories, states, storeHasOthers, hasLaneOn}
}

// Of returns the lanes that a worktree may belong to. source identifies the register of the worktree's inventory, and
// is empty if that register is not known.
func (t WorktreeLanes) Of(source, workstation, lane string) []ident.Lane {
	owners := lists.Map(t.registers, func(r *ident.Register) ident.Lane { return t.directories.Present(r, lane) })
	if source != "" {
		return lists.Where(owners, func(owner ident.Lane) bool { return owner.Register.Source == source })
	}
	if listed := lists.Where(owners, func(owner ident.Lane) bool { return t.states[owner] != nil }); len(listed) > 0 {
		owners = listed
	}
	if len(owners) == 1 && !t.storeHasOthers {
		return owners
	}
	return lists.Where(owners, func(owner ident.Lane) bool {
		return t.hasLaneOn[registerOnWorkstation{owner.Register, register.WorkstationKey(workstation)}]
	})
}
