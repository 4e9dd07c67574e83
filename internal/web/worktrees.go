package web

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/store"
)

type treeRow struct {
	reads.Worktree
	LaneLink link
	// Outdated marks what was last known of a lane that could not be read since.
	Outdated bool
	// names are all by which its lane is known.
	names []string
}

// trouble ranks a lane that could not be read first, then work that exists on one machine only, then trees that may have some.
func (t treeRow) trouble() int {
	switch {
	case t.Unread != nil || t.Outdated:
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
	owners := func(reads.Worktree) []ident.Lane { return nil }
	if err == nil && v.view != nil {
		owners, err = v.view.TreeOwners(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, tree := range trees {
		var lane knownLane
		if possible := owners(tree); len(possible) == 1 {
			lane = known.lanes[possible[0]]
		}
		for n, each := range append([]reads.Worktree{tree}, tree.LastKnown...) {
			rows = append(rows, treeRow{each, lane.link(v.links, lane.Register.Label()+tree.Lane), n > 0, append([]string{tree.Lane, lane.String()}, lane.oldNames...)})
		}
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
	words := slices.Collect(slices.Chunk(strings.Fields(p.Text), 1))
	p.Trees = paginate(v, slices.DeleteFunc(rows, func(row treeRow) bool {
		return workstation != "" && !sameWorkstation(workstation, row.Workstation) || onlyUnsaved && row.trouble() == 0 ||
			len(words) > 0 && !hasEachWord(words, append([]string{row.Workstation, row.Path, record.Value(row.Branch), record.Value(row.Lifecycle)}, row.names...))
	}))
	return p, err
}
