package open

import (
	"context"
	"errors"

	"lanes-index/internal/fault"
	"lanes-index/internal/helper"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/source"
	"lanes-index/internal/store"
)

// Worktrees lists this workstation's worktrees by asking the toolkit or, if the session uses the index, every
// workstation's worktrees from the indexed inventories. It needs no register, and reads one only to follow a lane's
// renames.
func (s Session) Worktrees(ctx context.Context, q reads.Worktrees) (reads.Answer[reads.Worktree], Origin, error) {
	rs := s.withoutWorkspace()
	// Source may name a register that only the store has, which implies --index.
	if s.Source != "" {
		resolved, err := s.resolve(ctx)
		rs.Index = s.Index || err == nil && resolved.Index
	}
	checkoutDirectory := func() *rules.Directory {
		directory, err := Session{Workspace: s.Workspace}.LaneDirectory(ctx)
		if err != nil {
			return nil
		}
		return &directory
	}
	fromIndex := func(ctx context.Context, snapshot *Snapshot) askResult[reads.Answer[reads.Worktree]] {
		return snapshot.askWorktrees(ctx, q, checkoutDirectory)
	}
	r := askWithFallback(ctx, rs, fromIndex, func() (r askResult[reads.Answer[reads.Worktree]]) {
		var rows []record.Worktree
		rows, r.err = source.Inventory(ctx, rs.helper)
		if r.err == nil {
			r.value, r.err = q.Among(rows, checkoutDirectory)
		}
		return r
	})
	return r.value, r.origin, r.err
}

// Worktrees lists every workstation's worktrees from the inventories in this snapshot.
func (s *Snapshot) Worktrees(ctx context.Context, q reads.Worktrees) (reads.Answer[reads.Worktree], Origin, error) {
	r := s.askWorktrees(ctx, q, func() *rules.Directory { return nil })
	return r.value, r.origin, r.err
}

// askWorktrees answers q from the indexed inventories. It looks up a lane's former names in the chosen register, or in
// fallbackDirectory if that register's rows cannot be read.
func (s *Snapshot) askWorktrees(ctx context.Context, q reads.Worktrees, fallbackDirectory func() *rules.Directory) askResult[reads.Answer[reads.Worktree]] {
	inventories, rows, err := s.Inventories(ctx)
	if err != nil {
		return askResult[reads.Answer[reads.Worktree]]{err: err}
	}
	answer, err := q.Among(rows, func() *rules.Directory {
		provenance, err := s.MemberProvenance()
		if err != nil || s.Check(provenance) != nil {
			return fallbackDirectory()
		}
		directory, err := s.Records(provenance.Source).Directory(ctx)
		if err != nil {
			return fallbackDirectory()
		}
		return &directory
	})
	for i, tree := range answer.Items {
		inventory, _ := s.Find(tree.Inventory)
		// A worktree's Register is set only if the store has that register. Otherwise the register has been renamed,
		// and its old name would tell the reader nothing.
		if _, err := s.Find(inventory.Register); err == nil {
			answer.Items[i].Register = s.listedName(inventory.Register)
		}
	}
	return askResult[reads.Answer[reads.Worktree]]{answer, Origin{Engine: s.Engine, Inventories: inventories}, err}
}

// Inventories returns the inventories that have no rows missing, and all their worktrees. It fails with ErrNoInventory
// if there is no such inventory.
func (s *Snapshot) Inventories(ctx context.Context) ([]store.Provenance, []record.Worktree, error) {
	sources := lists.Where(s.Sources, func(p store.Provenance) bool { return p.IsInventory() && !p.RowsMissing })
	if len(sources) == 0 {
		return nil, nil, fault.Wiped.Errorf("%w; run `lanes-index sync --source inventory`", ErrNoInventory)
	}
	var trees []record.Worktree
	for _, inventory := range sources {
		rows, err := s.Records(inventory.Source).Tables(ctx, record.Worktrees)
		if err != nil {
			return nil, nil, err
		}
		trees = append(trees, rows.Worktrees...)
	}
	return sources, trees, nil
}

// ErrNoInventory means that no workstation's worktrees have been indexed, which differs from the workstations having no
// worktrees.
var ErrNoInventory = errors.New("the index holds no inventory")

// AllWorktrees returns all the worktrees that Worktrees would list, with the names of the workstations that the list
// covers.
func (s Session) AllWorktrees(ctx context.Context) (*reads.Trees, Origin) {
	answer, origin, err := s.Worktrees(ctx, reads.Worktrees{})
	trees := worktreesWithWorkstations(answer, origin, err)
	// An empty listing does not name its workstation, so the toolkit is asked for the name.
	if err == nil && len(trees.Workstations) == 0 {
		var workstation string
		workstation, trees.Err = helper.Find().Workstation(ctx)
		trees.Workstations = []string{workstation}
	}
	return trees, origin
}

// AllWorktrees returns the worktrees of every inventory in the snapshot, with the names of their workstations.
func (s *Snapshot) AllWorktrees(ctx context.Context) *reads.Trees {
	return worktreesWithWorkstations(s.Worktrees(ctx, reads.Worktrees{}))
}

func worktreesWithWorkstations(answer reads.Answer[reads.Worktree], origin Origin, err error) *reads.Trees {
	workstations := lists.Distinct(answer.Items, func(tree reads.Worktree) string { return tree.Workstation })
	return &reads.Trees{Items: answer.Items, Workstations: append(workstations, lists.Map(origin.Inventories, store.Provenance.InventoryWorkstation)...), Err: err}
}
