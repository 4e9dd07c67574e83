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
	subjectCard
	// Holders lists the lanes that the page says hold the object, under their present names. It omits lanes that have
	// only a leftover hold.
	Holders   firstFew[ident.Lane]
	Leftovers firstFew[*finding.Hold]
	LastLines firstFew[*finding.Hold]
	Rulings   firstFew[eventRow]
	Landings  openLandingList
	// Collisions lists the collisions on the object that have ended.
	Collisions firstFew[finding.PastCollision]
	Lines      paged[eventRow]
	// Time says how long a pull request spent in each phase.
	Time string
	// Earlier is the URL of the object's first lines. It is set only if the page loaded just the latest lines.
	Earlier string
}

// badgeClassOf returns the CSS class of a verdict's badge. The green class, "active", is only for an object that
// somebody is working on without trouble.
func badgeClassOf(verdict string, troubles finding.Troubles) string {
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
	maxEvents := pageSize
	if v.parameter("page") != "" {
		maxEvents = allEvents
	}
	p.subjectCard, err = loadSubjectCard(ctx, v, reads.ObjectSubject, maxEvents)
	if err != nil {
		return p, err
	}
	if len(p.Events) == maxEvents {
		p.Earlier = v.urlWithParameter("page", "1")
	}
	lines := finding.LinePerLane(reads.UnwrapHolds(p.Card.Holds))
	p.Holders = takeFirstFew(v, "verdict", p.Verdict.Holders(reads.UnwrapHolds(p.Card.Holds)), pageSize)
	p.Leftovers, p.LastLines = takeFirstFew(v, "leftovers", lists.Where(lines, (*finding.Hold).IsRemnant), 3), takeFirstFew(v, "holds", lines, pageSize)
	p.Landings, p.Lines, p.Time = newOpenLandingList(v, "landings", p.Card.Landings, pageSize), paginate(v, p.Rows), command.DescribePhases(p.Card)
	p.Rulings = takeFirstFew(v, "rulings", eventRows("ruling", p.Card.Rulings, nil), pageSize)
	if len(lines) > 1 {
		collisions, err := v.view.CollisionsOn(ctx, v.subjectName())
		if err != nil {
			return p, err
		}
		p.Collisions = takeFirstFew(v, "collisions", lists.Where(collisions, func(c finding.PastCollision) bool { return c.EndedUTC != nil }), 10)
	}
	return p, v.updateDisplacerNames(ctx, p.LastLines.Items)
}

// updateDisplacerNames rewrites each hold's DisplacedBy, the lanes that took its object over. It keeps as many lanes as
// a page shows, and gives each its present name. It makes a new slice for each hold, since holds may share the old one.
func (v *visit) updateDisplacerNames(ctx context.Context, lines []*finding.Hold) error {
	if len(lines) == 0 {
		return nil
	}
	directories, err := v.view.Directories(ctx)
	for _, line := range lines {
		line.DisplacedBy = lists.Map(lists.First(line.DisplacedBy, rules.MaxLanesInJSONList), directories.Of(line.Register).Present)
	}
	return err
}
