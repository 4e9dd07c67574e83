package web

import (
	"context"

	"lanes-index/internal/command"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/rules"
)

type objectPage struct {
	card
	// Holders are the lanes of the verdict by their present names, less those of the Leftovers.
	Holders   firstFew[ident.Lane]
	Leftovers firstFew[*finding.Hold]
	LastLines firstFew[*finding.Hold]
	Rulings   firstFew[eventRow]
	Landings  openList
	// Collisions are those that are over.
	Collisions firstFew[finding.PastCollision]
	Lines      paged[eventRow]
	// Time says where a pull request's went.
	Time string
	// Earlier leads to its first lines, if only the latest were loaded.
	Earlier string
}

// toneOf is the class of a verdict's badge. Only what somebody is at work on, with no trouble, is green.
func toneOf(verdict string, troubles finding.Troubles) string {
	switch {
	case verdict == finding.Contested || troubles.Has(finding.InConflict) || troubles.Has(finding.InFreeze):
		return "alarm"
	case verdict == finding.NotKnown || len(troubles) > 0:
		return "waiting"
	case verdict == finding.Free:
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
	lines := finding.LinePerLane(reads.LinesOf(p.Card.Holds))
	p.Holders = few(v, "verdict", p.Verdict.Holders(reads.LinesOf(p.Card.Holds)), pageSize)
	p.Leftovers, p.LastLines = few(v, "leftovers", lists.Where(lines, (*finding.Hold).IsRemnant), 3), few(v, "holds", lines, pageSize)
	p.Landings, p.Lines, p.Time = newOpenList(v, "landings", p.Card.Landings, pageSize), paginate(v, p.Rows), command.DescribePhases(p.Card)
	p.Rulings = few(v, "rulings", eventRows("ruling", p.Card.Rulings, nil), pageSize)
	if len(lines) > 1 {
		collisions, err := v.view.CollisionsOn(ctx, v.name())
		if err != nil {
			return p, err
		}
		p.Collisions = few(v, "collisions", lists.Where(collisions, func(c finding.PastCollision) bool { return c.EndedUTC != nil }), 10)
	}
	return p, v.nameDisplacers(ctx, p.LastLines.Items)
}

// nameDisplacers gives those that a page shows their present names. The list may be shared, so it is replaced.
func (v *visit) nameDisplacers(ctx context.Context, lines []*finding.Hold) error {
	if len(lines) == 0 {
		return nil
	}
	directories, err := v.view.Directories(ctx)
	for _, line := range lines {
		line.DisplacedBy = lists.Map(lists.First(line.DisplacedBy, rules.MostPrinted), directories.Of(line.Register).Present)
	}
	return err
}
