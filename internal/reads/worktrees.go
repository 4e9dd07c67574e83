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

// Worktree is one tree of a workstation, or a lane whose trees could not be read.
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
	Unread      *string `json:"unread"` // why the lane could not be read
	// Only a sync asks GitHub, so the command leaves these out to answer alike from the sources.
	PRNumber *int64  `json:"-"`
	PRState  *string `json:"-"`
	// LastKnown has the unsaved work of a lane that could not be read, from when it last could. Only the index has that.
	LastKnown []Worktree `json:"-"`
	// Inventory is the source that lists it, and Register the one that that belongs to. Each is empty if it is not known.
	Inventory string `json:"-"`
	Register  string `json:"-"`
}

// IsUnsaved reports whether the tree is known to have work that exists nowhere else.
func (t Worktree) IsUnsaved() bool { return record.Value(t.Dirty) > 0 || record.Value(t.Unpushed) > 0 }

// IsUnknown reports whether it may have such work, for all that the inventory says.
func (t Worktree) IsUnknown() bool { return !t.IsUnsaved() && (t.Dirty == nil || t.Unpushed == nil) }

// Worktrees asks for one lane's trees, under any of its names, or for all.
type Worktrees struct{ Lane string }

// Among calls names only if it has a lane to look for. That gives nil if there is no register to ask.
func (q Worktrees) Among(rows []record.Worktree, names func() *rules.Directory) (Answer[Worktree], error) {
	answer := Answer[Worktree]{Items: worktreesOf(rows), Nothing: "no worktree matches", Now: time.Now()}
	if q.Lane == "" {
		return answer, nil
	}
	directory := names()
	known := cmp.Or(directory, &rules.Directory{})
	answer.Items = lists.Where(answer.Items, func(tree Worktree) bool { return known.Present(tree.Lane) == known.Present(q.Lane) })
	if _, found := known.Find(q.Lane); !found && directory != nil && len(answer.Items) == 0 {
		return answer, unknownLane(q.Lane, directory.All())
	}
	return answer, nil
}

// worktreesOf lists trees by workstation and lane. An unread lane
// is one item: the rows that the index keeps for it may no longer be true.
func worktreesOf(rows []record.Worktree) (trees []Worktree) {
	type laneAt struct{ inventory, workstation, lane string }
	unread := map[laneAt]bool{}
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
			tree.Unread, tree.Branch, unread[laneAt{tree.Inventory, tree.Workstation, tree.Lane}] = &why, nil, true
		}
		trees = append(trees, tree)
	}
	slices.SortStableFunc(trees, func(a, b Worktree) int {
		return cmp.Or(cmp.Compare(a.Workstation, b.Workstation), cmp.Compare(register.Fold(a.Lane), register.Fold(b.Lane)))
	})
	laneOf := func(tree Worktree) laneAt { return laneAt{tree.Inventory, tree.Workstation, tree.Lane} }
	unsaved := lists.GroupBy(lists.Where(trees, Worktree.IsUnsaved), laneOf)
	for i, tree := range trees {
		if tree.Unread != nil {
			trees[i].LastKnown = unsaved[laneOf(tree)]
		}
	}
	return slices.DeleteFunc(trees, func(tree Worktree) bool { return tree.Unread == nil && unread[laneOf(tree)] })
}
