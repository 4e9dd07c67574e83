package web

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"lanes-index/internal/query"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/store"
)

// firstFew is a list on a page whose paging belongs to another list.
type firstFew[T any] struct {
	Items       []T
	Total, More int
}

func few[T any](all []T, limit int) firstFew[T] {
	shown := min(len(all), limit)
	return firstFew[T]{all[:shown], len(all), len(all) - shown}
}

type lanePage struct {
	query.Lane
	OldNames  []string
	Holds     firstFew[query.Position]
	Worktrees firstFew[query.Worktree]
	Pointers  firstFew[record.TranscriptPointer]
	Warnings  firstFew[string]
	Timeline  paged[query.HistoryLine]
}

func (s *site) lane(ctx context.Context, v *visit) (p lanePage, err error) {
	identity, err := v.register.FindLane(ctx, v.request.PathValue("lane"))
	if err != nil {
		return p, err
	}
	o, err := s.overview(ctx, v)
	if err != nil {
		return p, err
	}
	other := func(lane string) bool { return register.Fold(lane) != register.Fold(identity.Name) }
	for _, lane := range o.lanes {
		if !other(lane.Lane) {
			p.Lane = lane
		}
	}
	_ = json.Unmarshal([]byte(record.Value(p.Record.Aliases)), &p.OldNames) // a damaged list shows as none
	p.Holds = few(slices.DeleteFunc(slices.Clone(o.holds), func(hold query.Position) bool { return other(hold.Lane) }), pageSize)

	history, warnings, err := v.register.Timeline(ctx, identity)
	if err != nil {
		return p, err
	}
	slices.Reverse(history)
	p.Timeline, p.Warnings = paginate(v, history), few(warnings, 10)

	pointers, err := pointersOf(ctx, v.records, identity)
	if err != nil {
		return p, err
	}
	_, trees, err := v.snapshot.Inventories(ctx)
	p.Pointers, p.Worktrees = few(pointers, 20), few(query.Worktrees(trees, identity.Name), pageSize)
	return p, err
}

// pointersOf lists the row's sessions and then the log's, each latest first. A session that paused many times is listed once.
func pointersOf(ctx context.Context, records *store.Indexed, lane query.Identity) (all []record.TranscriptPointer, _ error) {
	for _, spelling := range distinct(append([]string{lane.Name}, lane.Logs...)) {
		pointers, err := records.PointersOfLane(ctx, spelling)
		if err != nil {
			return nil, err
		}
		all = append(all, pointers...)
	}
	slices.SortFunc(all, func(a, b record.TranscriptPointer) int {
		return cmp.Or(cmp.Compare(record.Value(b.Kind), record.Value(a.Kind)), cmp.Compare(record.Value(b.Position), record.Value(a.Position)))
	})
	return slices.CompactFunc(all, func(a, b record.TranscriptPointer) bool {
		return record.Value(a.Kind) == record.Value(b.Kind) && record.Value(a.TranscriptID) == record.Value(b.TranscriptID)
	}), nil
}

type ownershipPage struct {
	Object    string
	Holders   firstFew[string]
	Positions firstFew[query.Position]
	Lines     paged[query.Event]
}

func objectPage(ctx context.Context, v *visit) (ownershipPage, error) {
	who, err := v.register.Who(ctx, v.request.PathValue("object"))
	return ownershipPage{who.Object, few(who.Holders(), pageSize), few(who.Positions, pageSize), paginate(v, who.Lines)}, err
}

type inventoriesPage struct {
	Sources []store.Provenance
	Trees   paged[query.Worktree]
}

func worktreesPage(ctx context.Context, v *visit) (inventoriesPage, error) {
	sources, trees, err := v.snapshot.Inventories(ctx)
	return inventoriesPage{sources, paginate(v, query.Worktrees(trees, ""))}, err
}
