package reads

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// lookout gives an answer about one register its notes on the others. Own is that register as the wider views have it.
type lookout func(ctx context.Context, own *ident.Register, wider Wider) ([]Note, error)

// lookElsewhere cannot fail the answer that it adds to.
func (v *View) lookElsewhere(ctx context.Context, look lookout) []Note {
	if look == nil || v.Widen == nil {
		return nil
	}
	wider, err := v.Widen()
	var notes []Note
	if err == nil {
		notes, err = look(ctx, wider.All.Registers.Of(v.Registers[0].Source), wider)
	}
	if err != nil {
		return []Note{{Kind: OthersUnread, About: err.Error()}}
	}
	if left := wider.All.LeftOut; len(left) > 0 {
		notes = append(notes, Note{Kind: OthersLeftOut, About: lists.Join(lists.Map(left, func(l LeftOut) string { return l.Source }))})
	}
	return notes
}

func both(first, second lookout) lookout {
	return func(ctx context.Context, own *ident.Register, wider Wider) ([]Note, error) {
		notes, firstErr := first(ctx, own, wider)
		more, secondErr := second(ctx, own, wider)
		return append(notes, more...), cmp.Or(firstErr, secondErr)
	}
}

func objectsOf(holds []Hold) []rules.Object {
	return lists.Map(holds, func(h Hold) rules.Object { return h.Parsed })
}

// lookFor tells of the lanes of other registers that hold or are landing one of some objects, or have frozen one of some repositories.
func lookFor(objects []rules.Object, repos ...string) lookout {
	return func(ctx context.Context, own *ident.Register, wider Wider) (notes []Note, _ error) {
		placed := lists.Where(objects, func(object rules.Object) bool { return object.Repo != "" })
		keys := lists.Distinct(placed, func(object rules.Object) string { return own.Object(object.Name).Key })
		isWanted, roots := lists.Set(keys), lists.Map(repos, own.Shared.Root)
		if len(keys) > 0 {
			holds, err := wider.Others.holdsAmong(ctx, keys, nil)
			if err != nil {
				return nil, err
			}
			for _, hold := range holds {
				if isWanted[hold.Key()] && (hold.Holds || hold.InCycle) {
					notes = append(notes, Note{Kind: HeldElsewhere, Lane: hold.PresentLane, About: hold.Parsed.Name})
				}
			}
		}
		open, err := wider.Others.openLandings(ctx)
		for _, line := range open {
			switch at := slices.IndexFunc(roots, line.Mains.Has); {
			case line.Kind == register.Hold && at >= 0:
				about := line.RepoName()
				if line.Register.Shared.Root(about) != roots[at] {
					about = roots[at] + ", as is presumed"
				}
				notes = append(notes, Note{Kind: FrozenElsewhere, Lane: line.PresentLane, About: about})
			case line.Kind == register.Landing && isWanted[line.key()]:
				notes = append(notes, Note{Kind: LandingElsewhere, Lane: line.PresentLane, About: line.Object()})
			}
		}
		// A freeze stops all work there, so it is the last thing to cut.
		slices.SortStableFunc(notes, func(a, b Note) int {
			return int(record.Flag(b.Kind == FrozenElsewhere) - record.Flag(a.Kind == FrozenElsewhere))
		})
		return slices.Concat(lists.First(notes, mostNotes), counting(MoreElsewhere, max(len(notes)-mostNotes, 0))), err
	}
}

// countElsewhere counts the incidents that the same question finds in all registers, and not in this one.
func (q Incidents) countElsewhere(ctx context.Context, own *ident.Register, wider Wider) ([]Note, error) {
	all, err := q.Ask(ctx, wider.All)
	added := lists.Where(all.Items, func(i incident.Incident) bool { return i.Register != own })
	if len(added) == 0 {
		return nil, err
	}
	ours := lists.Where(added, func(i incident.Incident) bool {
		return slices.ContainsFunc(i.Lanes, func(lane ident.Lane) bool { return lane.Register == own })
	})
	return []Note{{Kind: IncidentsElsewhere, Count: len(added), Part: len(ours)}}, err
}
