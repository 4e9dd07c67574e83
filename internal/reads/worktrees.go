package reads

import (
	"cmp"
	"slices"
	"time"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Worktree is one git worktree on a workstation. If Unread is set, the value is instead a placeholder for a lane whose
// worktrees could not be read.
type Worktree struct {
	Workstation string  `json:"workstation"`
	Lane        string  `json:"lane"`
	Path        string  `json:"path"`
	Branch      *string `json:"branch"`
	Owner       *string `json:"owner"`
	Lifecycle   *string `json:"lifecycle"`
	WriterLive  bool    `json:"writer_live"`
	LastSeenUTC *string `json:"last_seen_utc"`
	LastCommit  *string `json:"last_commit"`
	Dirty       *int64  `json:"dirty_count"`
	Unpushed    *int64  `json:"unpushed_count"`
	Unread      *string `json:"unread"` // Unread says why the lane's worktrees could not be read.
	// PRNumber and PRState come from GitHub, which only a sync asks. The JSON leaves them out, so that the command
	// gives the same answer from the sources as from the index.
	PRNumber *int64  `json:"-"`
	PRState  *string `json:"-"`
	// LastKnown is set on the item that stands for a lane whose worktrees could not be read. It lists the worktrees
	// that had unsaved work when the lane was last read, which only the index remembers.
	LastKnown []Worktree `json:"-"`
	// Inventory is the source that lists the worktree, and Register is the register that the inventory belongs to. Each
	// is empty if it is not known.
	Inventory string `json:"-"`
	Register  string `json:"-"`
}

// IsUnsaved reports whether the tree is known to have work that exists nowhere else.
func (t Worktree) IsUnsaved() bool { return record.Value(t.Dirty) > 0 || record.Value(t.Unpushed) > 0 }

// LacksChangeCounts reports whether the inventory lacks the counts to tell if the worktree has unsaved work.
func (t Worktree) LacksChangeCounts() bool {
	return !t.IsUnsaved() && (t.Dirty == nil || t.Unpushed == nil)
}

// Worktrees asks for one lane's worktrees, under any of the lane's names. An empty Lane asks for every worktree.
type Worktrees struct{ Lane string }

// Among answers the question from the given inventory rows. If q.Lane is set, it calls loadDirectory to learn the
// lane's other names. loadDirectory may return nil, if there is no register to ask.
func (q Worktrees) Among(rows []record.Worktree, loadDirectory func() *rules.Directory) (Answer[Worktree], error) {
	answer := Answer[Worktree]{Items: worktreesOf(rows), EmptyMessage: "no worktree matches", Now: time.Now()}
	if q.Lane == "" {
		return answer, nil
	}
	directory := loadDirectory()
	known := cmp.Or(directory, &rules.Directory{})
	answer.Items = lists.Where(answer.Items, func(tree Worktree) bool { return known.Present(tree.Lane) == known.Present(q.Lane) })
	if _, found := known.Find(q.Lane); !found && directory != nil && len(answer.Items) == 0 {
		return answer, unknownLaneError(q.Lane, directory.All())
	}
	return answer, nil
}

// worktreesOf converts inventory rows to worktrees, sorted by workstation and lane. A lane that could not be read
// becomes a single item, since the rows that the index keeps for that lane may no longer be true.
func worktreesOf(rows []record.Worktree) (trees []Worktree) {
	type laneKey struct{ inventory, workstation, lane string }
	unread := map[laneKey]bool{}
	rows = slices.SortedFunc(slices.Values(rows), func(a, b record.Worktree) int {
		return cmp.Or(cmp.Compare(a.RecordID, b.RecordID), cmp.Compare(a.Source, b.Source))
	})
	for _, row := range rows {
		tree := Worktree{
			Workstation: record.Value(row.Workstation), Lane: record.Value(row.Lane), Path: record.Value(row.Path),
			Branch: row.Branch, Owner: row.Owner, Lifecycle: row.Lifecycle, WriterLive: record.Value(row.WriterLive) != 0,
			LastSeenUTC: row.LastSeenUTC, LastCommit: row.LastCommit, Dirty: row.DirtyCount, Unpushed: row.UnpushedCount,
			PRNumber: row.PRNumber, PRState: row.PRState, Inventory: row.Source,
		}
		if why, ok := row.Unread(); ok {
			tree.Unread, tree.Branch, unread[laneKey{tree.Inventory, tree.Workstation, tree.Lane}] = &why, nil, true
		}
		trees = append(trees, tree)
	}
	slices.SortStableFunc(trees, func(a, b Worktree) int {
		return cmp.Or(cmp.Compare(a.Workstation, b.Workstation), cmp.Compare(register.Fold(a.Lane), register.Fold(b.Lane)))
	})
	keyOf := func(tree Worktree) laneKey { return laneKey{tree.Inventory, tree.Workstation, tree.Lane} }
	unsaved := lists.GroupBy(lists.Where(trees, Worktree.IsUnsaved), keyOf)
	for i, tree := range trees {
		if tree.Unread != nil {
			trees[i].LastKnown = unsaved[keyOf(tree)]
		}
	}
	return slices.DeleteFunc(trees, func(tree Worktree) bool { return tree.Unread == nil && unread[keyOf(tree)] })
}
