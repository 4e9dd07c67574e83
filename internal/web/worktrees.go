package web

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
)

type treeRow struct {
	reads.Worktree
	LaneLink link
	// names are all by which its lane is known.
	names []string
}

// trouble ranks a lane that could not be read first, then work that exists on one machine only, then trees that may have some.
func (t treeRow) trouble() int {
	switch {
	case t.Unread != nil:
		return 3
	case t.IsUnsaved():
		return 2
	case t.IsUnknown():
		return 1
	}
	return 0
}

func treeRows(ctx context.Context, v *visit, trees []reads.Worktree) (rows []treeRow, err error) {
	known, err := v.roll(ctx)
	for _, tree := range trees {
		lane := known.find(tree.Lane, func(lane knownLane) bool { return sameWorkstation(lane.workstation, tree.Workstation) })
		rows = append(rows, treeRow{tree, lane.link(v.links, tree.Lane), append([]string{tree.Lane, lane.String()}, lane.oldNames...)})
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
	answer, origin, err := v.snapshot.Worktrees(ctx, reads.Worktrees{})
	if err != nil && !errors.Is(err, open.ErrNoInventory) {
		return p, err
	}
	rows, err := treeRows(ctx, v, answer.Items)
	var workstations []string
	for _, row := range rows {
		workstations = append(workstations, row.Workstation)
	}
	p.Inventories, p.Listed, p.Text = origin.Inventories, len(rows), v.parameter("q")
	p.Choices = []choice{v.choice("ws", "Workstation", "Any workstation", workstationsOnce(workstations, v.parameter("ws"))), v.choice("only", "Only", "Every tree", []string{"unsaved"})}
	workstation, onlyUnsaved := v.parameter("ws"), v.parameter("only") == "unsaved"
	p.Trees = paginate(v, slices.DeleteFunc(rows, func(row treeRow) bool {
		return workstation != "" && !sameWorkstation(workstation, row.Workstation) || onlyUnsaved && row.trouble() == 0 ||
			!hasAllWords(p.Text, strings.Join(row.names, " "), row.Workstation, row.Path, record.Value(row.Branch), record.Value(row.Lifecycle))
	}))
	return p, err
}
