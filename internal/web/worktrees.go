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

type worktreeRow struct {
	reads.Worktree
	LaneLink link
	// Outdated means that the row shows the worktree as it was last seen, because its lane's worktrees could not be
	// listed at the latest sync.
	Outdated bool
	// laneNames holds every name of the worktree's lane, for the filter to match.
	laneNames []string
}

// urgency ranks a worktree's row for sorting. It returns 3 if the lane's worktrees could not be listed, 2 if the
// worktree has work that exists on one machine only, 1 if it may have such work, and otherwise 0.
func (t worktreeRow) urgency() int {
	switch {
	case t.Unread != nil || t.Outdated:
		return 3
	case t.IsUnsaved():
		return 2
	case t.LacksChangeCounts():
		return 1
	}
	return 0
}

// worktreeRows returns the table rows of some worktrees, most urgent first. A row links to the worktree's lane, unless
// the worktree could belong to several lanes or to none.
func worktreeRows(ctx context.Context, v *visit, trees []reads.Worktree) (rows []worktreeRow, err error) {
	roster, err := v.loadLaneLookup(ctx)
	owners := func(reads.Worktree) []ident.Lane { return nil }
	if err == nil && v.view != nil {
		owners, err = v.view.WorktreeOwnerLookup(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, tree := range trees {
		var lane knownLane
		if possible := owners(tree); len(possible) == 1 {
			lane = roster.lanes[possible[0]]
		}
		for n, each := range append([]reads.Worktree{tree}, tree.LastKnown...) {
			rows = append(rows, worktreeRow{each, lane.link(v.links, lane.Register.Label()+tree.Lane), n > 0, append([]string{tree.Lane, lane.String()}, lane.oldNames...)})
		}
	}
	slices.SortStableFunc(rows, func(a, b worktreeRow) int { return cmp.Compare(b.urgency(), a.urgency()) })
	return rows, err
}

type worktreesPage struct {
	Inventories []store.Provenance
	Listed      int // Listed counts the worktrees before any filter is applied.
	Text        string
	Choices     []dropDown
	Trees       paged[worktreeRow]
}

func loadWorktrees(ctx context.Context, v *visit) (p worktreesPage, _ error) {
	answer, origin, err := v.snapshot.Worktrees(ctx, reads.Worktrees{})
	if err != nil && !errors.Is(err, open.ErrNoInventory) {
		return p, err
	}
	rows, err := worktreeRows(ctx, v, answer.Items)
	var workstations []string
	for _, row := range rows {
		workstations = append(workstations, row.Workstation)
	}
	p.Inventories, p.Listed, p.Text = origin.Inventories, len(rows), v.parameter("q")
	p.Choices = []dropDown{v.newDropDown("ws", "Workstation", "Any workstation", distinctWorkstations(workstations, v.parameter("ws"))), v.newDropDown("only", "Only", "Every tree", []string{"unsaved"})}
	workstation, onlyUnsaved := v.parameter("ws"), v.parameter("only") == "unsaved"
	words := slices.Collect(slices.Chunk(strings.Fields(p.Text), 1))
	p.Trees = paginate(v, slices.DeleteFunc(rows, func(row worktreeRow) bool {
		return workstation != "" && !sameWorkstation(workstation, row.Workstation) || onlyUnsaved && row.urgency() == 0 ||
			len(words) > 0 && !hasEachWord(words, append([]string{row.Workstation, row.Path, record.Value(row.Branch), record.Value(row.Lifecycle)}, row.laneNames...))
	}))
	return p, err
}
