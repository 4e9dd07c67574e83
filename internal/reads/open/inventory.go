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

// Worktrees answers from this workstation's helper or, if the session says so, from every workstation's indexed inventory.
// It needs no register, and uses one only to follow a lane's names.
func (s Session) Worktrees(ctx context.Context, q reads.Worktrees) (reads.Answer[reads.Worktree], Origin, error) {
	p := s.withoutWorkspace()
	if s.Source != "" { // The register that it names may be one that only the store has.
		resolved, err := s.resolve(ctx)
		p.Index = s.Index || err == nil && resolved.Index
	}
	inCheckout := func() *rules.Directory {
		directory, err := Session{Workspace: s.Workspace}.Directory(ctx)
		if err != nil {
			return nil
		}
		return &directory
	}
	fromIndex := func(ctx context.Context, snapshot *Snapshot) result[reads.Answer[reads.Worktree]] {
		return snapshot.worktrees(ctx, q, inCheckout)
	}
	r := fallingBack(ctx, p, fromIndex, func() (r result[reads.Answer[reads.Worktree]]) {
		var rows []record.Worktree
		rows, r.err = source.Inventory(ctx, p.helper)
		if r.err == nil {
			r.value, r.err = q.Among(rows, inCheckout)
		}
		return r
	})
	return r.value, r.origin, r.err
}

// Worktrees answers from a snapshot of the index that is open already.
func (s *Snapshot) Worktrees(ctx context.Context, q reads.Worktrees) (reads.Answer[reads.Worktree], Origin, error) {
	r := s.worktrees(ctx, q, func() *rules.Directory { return nil })
	return r.value, r.origin, r.err
}

func (s *Snapshot) worktrees(ctx context.Context, q reads.Worktrees, otherwise func() *rules.Directory) result[reads.Answer[reads.Worktree]] {
	inventories, rows, err := s.Inventories(ctx)
	if err != nil {
		return result[reads.Answer[reads.Worktree]]{err: err}
	}
	answer, err := q.Among(rows, func() *rules.Directory {
		provenance, err := s.MemberProvenance()
		if err != nil || s.Check(provenance) != nil {
			return otherwise()
		}
		directory, err := s.Records(provenance.Source).Directory(ctx)
		if err != nil {
			return otherwise()
		}
		return &directory
	})
	for i, tree := range answer.Items {
		inventory, _ := s.Find(tree.Inventory)
		if _, err := s.Find(inventory.Register); err == nil { // or it has been renamed, and the name says nothing
			answer.Items[i].Register = s.standingFor(inventory.Register)
		}
	}
	return result[reads.Answer[reads.Worktree]]{answer, Origin{Engine: s.Engine, Inventories: inventories}, err}
}

// Inventories returns the inventories whose rows are whole, and all their rows. It fails if there is none.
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

// ErrNoInventory tells an index that knows of no worktrees from workstations that have none.
var ErrNoInventory = errors.New("the index holds no inventory")

// Trees has all the worktrees that Worktrees would list, and says of which workstations.
func (s Session) Trees(ctx context.Context) (*reads.Trees, Origin) {
	answer, origin, err := s.Worktrees(ctx, reads.Worktrees{})
	trees := treesOf(answer, origin, err)
	if err == nil && len(trees.Workstations) == 0 { // a listing with no line does not say whose it is
		var here string
		here, trees.Err = helper.Find().Workstation(ctx)
		trees.Workstations = []string{here}
	}
	return trees, origin
}

// Trees has those of every inventory.
func (s *Snapshot) Trees(ctx context.Context) *reads.Trees {
	return treesOf(s.Worktrees(ctx, reads.Worktrees{}))
}

func treesOf(answer reads.Answer[reads.Worktree], origin Origin, err error) *reads.Trees {
	workstations := lists.Distinct(answer.Items, func(tree reads.Worktree) string { return tree.Workstation })
	return &reads.Trees{Items: answer.Items, Workstations: append(workstations, lists.Map(origin.Inventories, store.Provenance.InventoryWorkstation)...), Err: err}
}
