package command

import (
	"context"
	"strconv"
	"time"

	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

type worktreesFlags struct {
	Lane string `arg:"" optional:"" predictor:"lane" help:"Only this lane."`
}

func (c worktreesFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	answer, origin, err := asker.Worktrees(ctx, reads.Worktrees(c))
	header := []string{"WORKSTATION", "LANE", "PATH", "BRANCH", "LIFECYCLE", "DIRTY", "UNPUSHED", "SEEN"}
	reply := listReply(answer, tableRenderer(header, worktreeRow))
	reply.Origin = origin
	return reply, err
}

func worktreeRow(tree reads.Worktree, now time.Time) []term.Cell {
	row := []term.Cell{term.Plain.Cell(tree.Workstation), term.Cyan.Cell(tree.Lane)}
	if tree.Unread != nil {
		return append(row, term.Red.Cell("UNREAD: "+*tree.Unread))
	}
	count := func(n *int64) term.Cell {
		switch {
		case n == nil:
			return textOrDash(nil)
		case *n == 0:
			return term.Plain.Cell("0")
		}
		return term.Yellow.Cell(strconv.FormatInt(*n, 10))
	}
	return append(row, textOrDash(&tree.Path), textOrDash(tree.Branch), textOrDash(tree.Lifecycle),
		count(tree.Dirty), count(tree.Unpushed), ageCell(now, tree.LastSeenUTC))
}
