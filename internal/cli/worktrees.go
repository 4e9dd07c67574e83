package cli

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"lanes-index/internal/helper"
	"lanes-index/internal/query"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
)

type worktreesCmd struct {
	Lane string `arg:"" optional:"" predictor:"lane" help:"Only this lane's."`
	readFlags
}

func (c worktreesCmd) Run(ctx context.Context, a *app) error {
	fromIndex := func(ctx context.Context, snapshot *store.Snapshot) (answer[record.Worktree], string, error) {
		sources, rows, err := snapshot.Inventories(ctx)
		if len(sources) == 0 {
			err = cmp.Or(err, store.NoInventory())
		}
		synced := make([]string, len(sources))
		for i, s := range sources {
			synced[i] = s.Source + " synced " + s.IndexedUTC
		}
		return answer[record.Worktree]{items: rows}, strings.Join(synced, "; "), err
	}
	inventory, err := respond(ctx, a, c.readFlags, fromIndex, func() (answer[record.Worktree], error) {
		rows, err := source.Inventory(ctx, helper.Find())
		return answer[record.Worktree]{items: rows}, err
	})
	if err != nil {
		return err
	}
	trees := query.Worktrees(inventory.items, c.Lane)
	var unknown error
	if len(trees) == 0 && c.Lane != "" {
		// It may be an old name. The inventory needs no workspace, so having none is no failure.
		if directory, err := a.laneDirectory(ctx); err == nil {
			var lane query.Identity
			if lane, unknown = directory.Find(c.Lane); unknown == nil {
				trees = query.Worktrees(inventory.items, lane.Name)
			}
		}
	}
	header := []string{"WORKSTATION", "LANE", "PATH", "BRANCH", "LIFECYCLE", "DIRTY", "UNPUSHED", "SEEN"}
	found := tabulate(trees, "no worktree matches", header, worktreeRow)
	found.nothing = cmp.Or(unknown, found.nothing)
	return found.show(a, c.readFlags)
}

func worktreeRow(tree query.Worktree) []term.Cell {
	row := []term.Cell{term.Plain.Cell(tree.Workstation), term.Cyan.Cell(tree.Lane)}
	if tree.Unread != nil {
		return append(row, term.Red.Cell("UNREAD: "+*tree.Unread))
	}
	count := func(n *int64) term.Cell {
		switch {
		case n == nil:
			return orDash(nil)
		case *n == 0:
			return term.Plain.Cell("0")
		}
		return term.Yellow.Cell(strconv.FormatInt(*n, 10))
	}
	return append(row, orDash(&tree.Path), orDash(tree.Branch), orDash(tree.Lifecycle),
		count(tree.Dirty), count(tree.Unpushed), age(time.Now(), tree.LastSeenUTC))
}

// laneDirectory reads the lanes' names from the sources.
func (a *app) laneDirectory(ctx context.Context) (query.Directory, error) {
	ws, _, err := a.workspace(ctx)
	if err != nil {
		return query.Directory{}, err
	}
	all, err := source.Everything(ctx, ws.Repo(), ws.Branch)
	if err != nil {
		return query.Directory{}, err
	}
	return query.Register{Records: query.InMemory(all)}.Directory(ctx)
}
