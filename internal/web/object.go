package web

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

type objectPage struct {
	card
	// Holders are the lanes of the verdict by their present names, less those of the Leftovers.
	Holders   firstFew[ident.Lane]
	Leftovers firstFew[reads.Hold]
	Rulings   firstFew[eventRow]
	Landings  openList
	Lines     paged[eventRow]
	// Time says where a pull request's went.
	Time string
	// Earlier leads to its first lines, if only the latest were loaded.
	Earlier string
}

// toneOf is the class of a verdict's badge. Only what somebody is at work on, with no trouble, is green.
func toneOf(verdict string, troubles reads.Troubles) string {
	switch {
	case verdict == reads.Contested || troubles.Has(reads.InConflict) || troubles.Has(reads.InFreeze):
		return "alarm"
	case verdict == reads.NotKnown || len(troubles) > 0:
		return "waiting"
	case verdict == reads.Free:
		return "quiet"
	}
	return "active"
}

func loadObject(ctx context.Context, v *visit) (p objectPage, err error) {
	events := pageSize
	if v.parameter("page") != "" {
		events = allEvents
	}
	p.card, err = loadCard(ctx, v, reads.ObjectSubject, events)
	if err != nil {
		return p, err
	}
	if len(p.Events) == events {
		p.Earlier = v.with("page", "1")
	}
	if slices.ContainsFunc(p.Notes, func(note reads.Note) bool {
		return note.Kind == reads.HeldElsewhere || note.Kind == reads.LandingElsewhere
	}) {
		p.Troubles = append(p.Troubles, "taken in another register")
	}
	inVerdict, lines := lists.Set(p.Verdict.Lanes), linePerLane(p.Card.Holds)
	holding := lists.Where(p.Card.Holds, func(h reads.Hold) bool { return inVerdict[h.Writer()] && !h.IsRemnant() && weight(h) > 0 })
	p.Holders = few(v, "verdict", lists.Distinct(holding, reads.Hold.Holder), pageSize)
	p.Leftovers, p.Holds = few(v, "leftovers", lists.Where(lines, reads.Hold.IsRemnant), 3), few(v, "holds", lines, pageSize)
	p.Landings, p.Lines, p.Time = newOpenList(v, "landings", p.Card.Landings, pageSize), paginate(v, p.Rows), p.DescribePhases(v.view.Now)
	p.Rulings = few(v, "rulings", eventRows("ruling", p.Card.Rulings, nil), pageSize)
	return p, v.nameDisplacers(ctx, p.Holds.Items)
}

// weight ranks a lane's lines by how much they say of who has the object.
func weight(h reads.Hold) int {
	switch {
	case h.Holds && !h.IsRemnant() || h.InCycle:
		return 3
	case h.Holds:
		return 2
	case h.File == register.RegisterPath:
		return 1
	}
	return 0
}

// linePerLane keeps one for a lane that has written under several names or spellings: the weightiest, and then the latest.
func linePerLane(lines []reads.Hold) []reads.Hold {
	byLane := lists.GroupBy(lines, reads.Hold.Holder)
	return lists.Map(lists.Distinct(lines, reads.Hold.Holder), func(lane ident.Lane) reads.Hold {
		return slices.MaxFunc(byLane[lane], func(a, b reads.Hold) int {
			return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(register.PadStamp(a.UTC), register.PadStamp(b.UTC)))
		})
	})
}

// nameDisplacers gives those that a page shows their present names. The list may be shared, so it is replaced.
func (v *visit) nameDisplacers(ctx context.Context, lines []reads.Hold) error {
	if len(lines) == 0 {
		return nil
	}
	directories, err := v.view.Directories(ctx)
	for _, line := range lines {
		line.DisplacedBy = lists.Map(lists.First(line.DisplacedBy, rules.MostPrinted), directories.Of(line.Register).Present)
	}
	return err
}
