package web

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/store"
)

type treeRow struct {
	reads.Worktree
	LaneLink link
}

// trouble ranks a lane that could not be read first, and then work that exists on one machine only.
func (t treeRow) trouble() int {
	switch {
	case t.Unread != nil:
		return 2
	case record.Value(t.Dirty) > 0 || record.Value(t.Unpushed) > 0:
		return 1
	}
	return 0
}

func treeRows(ctx context.Context, v *visit, trees []reads.Worktree) (rows []treeRow, err error) {
	var directory rules.Directory
	if v.register != nil {
		directory, err = v.register.Directory(ctx)
	}
	for _, tree := range trees {
		rows = append(rows, treeRow{tree, v.links.laneIfKnown(directory, tree.Lane)})
	}
	slices.SortStableFunc(rows, func(a, b treeRow) int { return cmp.Compare(b.trouble(), a.trouble()) })
	return rows, err
}

type worktreesPage struct {
	Inventories []store.Provenance
	Listed      int // before any filter
	Text        string
	Choices     []choice
	Trees       paged[treeRow]
}

func loadWorktrees(ctx context.Context, v *visit) (p worktreesPage, _ error) {
	answer, err := reads.Worktrees{}.AskSnapshot(ctx, v.snapshot)
	if err != nil && !errors.Is(err, reads.ErrNoInventory) {
		return p, err
	}
	rows, err := treeRows(ctx, v, answer.Items)
	var workstations []string
	for _, row := range rows {
		workstations = append(workstations, row.Workstation)
	}
	p.Inventories, p.Listed, p.Text = answer.Origin.Inventories, len(rows), v.parameter("q")
	p.Choices = []choice{v.choice("ws", "Workstation", "Any workstation", sortedOnce(workstations)), v.choice("only", "Only", "Every tree", []string{"unsaved"})}
	workstation, onlyUnsaved := v.parameter("ws"), v.parameter("only") == "unsaved"
	p.Trees = paginate(v, slices.DeleteFunc(rows, func(row treeRow) bool {
		return workstation != "" && !rules.SameName(workstation, row.Workstation) || onlyUnsaved && row.trouble() == 0 ||
			!hasAllWords(p.Text, row.Lane, row.Workstation, row.Path, record.Value(row.Branch), record.Value(row.Lifecycle))
	}))
	return p, err
}
