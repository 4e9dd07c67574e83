package query

import (
	"cmp"
	"slices"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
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
}

// Worktrees lists the trees of one lane, or of all if lane is empty. An unread lane
// shows as that alone: the rows that the index keeps for it may no longer be true.
func Worktrees(rows []record.Worktree, lane string) (trees []Worktree) {
	type laneAt struct{ workstation, lane string }
	unread := map[laneAt]bool{}
	rows = slices.SortedFunc(slices.Values(rows), func(a, b record.Worktree) int { return cmp.Compare(a.RecordID, b.RecordID) })
	for _, row := range rows {
		tree := Worktree{
			Workstation: record.Value(row.Workstation), Lane: record.Value(row.Lane), Path: record.Value(row.Path),
			Branch: row.Branch, Owner: row.Owner, Lifecycle: row.Lifecycle, WriterLive: record.Value(row.WriterLive) != 0,
			LastSeenUTC: row.LastSeenUTC, LastCommit: row.LastCommit, Dirty: row.DirtyCount, Unpushed: row.UnpushedCount,
			PRNumber: row.PRNumber, PRState: row.PRState,
		}
		if why, ok := row.Unread(); ok {
			tree.Unread, tree.Branch, unread[laneAt{tree.Workstation, tree.Lane}] = &why, nil, true
		}
		if lane == "" || sameName(tree.Lane, lane) {
			trees = append(trees, tree)
		}
	}
	slices.SortStableFunc(trees, func(a, b Worktree) int {
		return cmp.Or(cmp.Compare(a.Workstation, b.Workstation), cmp.Compare(register.Fold(a.Lane), register.Fold(b.Lane)))
	})
	return slices.DeleteFunc(trees, func(tree Worktree) bool { return tree.Unread == nil && unread[laneAt{tree.Workstation, tree.Lane}] })
}
