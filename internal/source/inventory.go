package source

import (
	"context"
	"strconv"
	"strings"

	"lanes-index/internal/fault"
	"lanes-index/internal/helper"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Inventory asks the toolkit for this workstation's worktrees. For a lane whose worktrees the toolkit could not read,
// it returns a placeholder row that gives the reason.
func Inventory(ctx context.Context, h helper.Helper) ([]record.Worktree, error) {
	text, err := h.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	return ParseInventory(text)
}

// ParseInventory parses the output of `lanes-edit.sh worktrees --all`. It rejects output that is partial or has a bad
// line, because a worktree that was left out would look as if it had been removed.
func ParseInventory(text string) ([]record.Worktree, error) {
	const treeFields, unreadFields = 16, 4
	var trees []record.Worktree
	timesSeen := map[string]int{}
	for line := range register.Lines(text, 1) {
		fields := strings.Split(line.Clean(), record.UnitSeparator)
		switch {
		case line.Blank():
		case fields[0] == "TREE" && len(fields) == treeFields && fields[2] != "":
			id := fields[2] + ":" + fields[4]
			timesSeen[id]++
			if timesSeen[id] > 1 {
				id += record.UnitSeparator + strconv.Itoa(timesSeen[id])
			}
			trees = append(trees, parseWorktree(record.ID(id), fields))
		case fields[0] == "UNREAD" && len(fields) == unreadFields && fields[2] != "":
			marker := record.UnreadWorktreesRow(fields[1], fields[2], fields[3])
			timesSeen[marker.RecordID]++
			if timesSeen[marker.RecordID] == 1 {
				trees = append(trees, marker)
			}
		case fields[0] == "PARTIAL":
			return nil, fault.Unread.Errorf("the inventory was not whole (%s), so none of it is used; mend that and try again",
				quote.Excerpt(fields[len(fields)-1]))
		default:
			return nil, fault.Unread.Errorf("line %d of the toolkit's inventory is not a TREE or UNREAD line (%q), so none of it "+
				"is used; run `lanes-edit.sh worktrees --all` to see it", line.Ordinal, quote.Excerpt(line.Raw))
		}
	}
	return trees, nil
}

// parseWorktree makes a row from the fields of a TREE line. An empty field, or a count that is not a number, is NULL.
func parseWorktree(id string, fields []string) record.Worktree {
	text := func(n int) *string { return record.NullIfEmpty(fields[n]) }
	count := func(n int) *int64 {
		value, err := strconv.ParseUint(fields[n], 10, 63)
		if err != nil {
			return nil
		}
		return new(int64(value))
	}
	return record.Worktree{
		RecordID: id, Workstation: text(1), Lane: text(2), Owner: text(3), Path: text(4), Branch: text(5), Base: text(6),
		Lifecycle: text(7), Generation: count(8), Operation: text(9), WriterLive: count(10), LastSeenUTC: text(11),
		LastCommit: text(12), DirtyCount: count(13), UnpushedCount: count(14), Provenance: text(15),
	}
}

// InventoryLine formats a row of worktrees as the TREE or UNREAD line that it was parsed from.
func InventoryLine(tree *record.Worktree) string {
	text := record.Value[string]
	count := func(n *int64) string {
		if n == nil {
			return ""
		}
		return strconv.FormatInt(*n, 10)
	}
	if why, unread := tree.Unread(); unread {
		return strings.Join([]string{"UNREAD", text(tree.Workstation), text(tree.Lane), why}, record.UnitSeparator)
	}
	return strings.Join([]string{
		"TREE", text(tree.Workstation), text(tree.Lane), text(tree.Owner), text(tree.Path), text(tree.Branch), text(tree.Base),
		text(tree.Lifecycle), count(tree.Generation), text(tree.Operation), count(tree.WriterLive), text(tree.LastSeenUTC),
		text(tree.LastCommit), count(tree.DirtyCount), count(tree.UnpushedCount), text(tree.Provenance),
	}, record.UnitSeparator)
}
