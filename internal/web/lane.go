package web

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
)

type lanePage struct {
	card
	Brief        briefCard
	Obstructions firstFew[obstructionRow]
	Queued       firstFew[reads.Landing]
	InDoubt      bool
	Lane         reads.Lane
	Row          record.Lane
	OldNames     firstFew[string]
	Picture      spanPicture
	Landings     firstFew[finding.LandingPart]
	Freezes      firstFew[*finding.Freeze]
	Pointers     firstFew[record.TranscriptPointer]
	Worktrees    firstFew[treeRow]
	// These tell not knowing of any worktree from having none. Unlisted is its workstation, if that has no inventory.
	NoInventory bool
	Unlisted    string
	Timeline    paged[eventRow]
}

type briefCard struct {
	reads.LaneBrief
	Taken           firstFew[reads.Hold]
	Rulings, Events firstFew[eventRow]
	Landings        firstFew[reads.Landing]
	Incidents       firstFew[incidentCard]
	LastNote        []eventRow
}

func newBriefCard(v *visit, b reads.LaneBrief) briefCard {
	const most = 10
	taken := slices.DeleteFunc(slices.Clone(b.Holds), func(hold reads.Hold) bool { return !hold.IsTaken() })
	var note []reads.TimelineItem
	if b.LastNote != nil {
		note = append(note, *b.LastNote)
	}
	return briefCard{
		b, few(v, "taken", taken, most), few(v, "rulings", latestFirst(eventRows("ruling", b.Rulings, nil)), most),
		few(v, "meanwhile", latestFirst(eventRows("meanwhile", b.Events, nil)), most), few(v, "way", b.Landings, most), v.incidentCards("incidents", b.Incidents, noLimit),
		eventRows("note", note, nil),
	}
}

func loadLane(ctx context.Context, v *visit) (p lanePage, err error) {
	p.card, err = loadCard(ctx, v, reads.LaneSubject, allEvents)
	if err != nil {
		return p, err
	}
	lane := p.Subject.Lanes[0]
	p.Lane, p.Timeline = reads.Lane{Register: lane.Register, Lane: lane, State: p.State}, paginate(v, latestFirst(p.Rows))
	if len(p.Lanes) > 0 {
		p.Lane = p.Lanes[0]
	}
	answer, err := ask(ctx, v, reads.Brief{Lane: v.name()}.Ask)
	if err != nil {
		return p, err
	}
	brief := answer.Items[0]
	p.Brief, p.Notes = newBriefCard(v, brief), lists.WithoutRepeats(append(p.Notes, v.notices(answer.Notes)...))
	p.Obstructions = v.obstructionRows(brief.Obstructions(), func(other ident.Lane) bool { return other == lane })
	// What it has lost is in the brief.
	held := lists.Where(p.Card.Holds, func(h reads.Hold) bool { return !h.IsTaken() })
	p.Holds, p.Queued = few(v, "holds", v.markedAsIncidents(held, brief.Incidents), pageSize), few(v, "queued", p.Card.Queued, pageSize)
	p.InDoubt = v.inDoubt || len(brief.Unread) > 0
	past, err := loadCareer(ctx, v, lane)
	if err != nil {
		return p, err
	}
	finding.EndAtTakeovers(lane.Register, past.spans, reads.LinesOf(brief.Holds))
	p.Row, p.OldNames, p.Picture = past.row, few(v, "facts", past.oldNames, 20), newSpanPicture(past.spans, v.view.Now)
	p.Landings, p.Freezes, p.Pointers = few(v, "landings", past.landings, 8), few(v, "freezes", past.freezes, 8), few(v, "pointers", past.pointers, 8)
	return p, p.loadTrees(ctx, v, lane)
}

func (p *lanePage) loadTrees(ctx context.Context, v *visit, lane ident.Lane) error {
	all := v.snapshot.Trees(ctx)
	p.NoInventory, p.Unlisted = errors.Is(all.Err, open.ErrNoInventory), all.UnlistedWorkstation(p.Lane.Workstation)
	if all.Err != nil && !p.NoInventory {
		return all.Err
	}
	own, err := v.view.TreesOf(ctx, lane, all.Items)
	if err != nil {
		return err
	}
	rows, err := treeRows(ctx, v, own)
	p.Worktrees = few(v, "trees", rows, pageSize)
	return err
}

// career is a lane's past. Each list has what is open first, however old it is, and then the latest.
type career struct {
	row      record.Lane // its first record; empty if it has none
	oldNames []string
	spans    []record.HoldSpan
	landings []finding.LandingPart
	freezes  []*finding.Freeze
	// pointers has the row's sessions and then the log's. A session that paused many times is listed once.
	pointers []record.TranscriptPointer
}

func loadCareer(ctx context.Context, v *visit, lane ident.Lane) (career, error) {
	directories, err := v.view.Directories(ctx)
	if err != nil {
		return career{}, err
	}
	directory := directories.Of(lane.Register)
	logs, _ := directory.Find(lane.Name)
	logs.Name = lane.Name // it may have written in LANES.md only
	rows, err := v.snapshot.Records(lane.Register.Source).LaneHistory(ctx, logs)
	c := career{oldNames: directory.OldNames()[lane.Name], spans: rows.HoldSpans, freezes: finding.NewFreezes(v.view.Registers, rows.Freezes)}
	if err == nil {
		c.landings, err = v.view.PartsOf(ctx, lane, rows)
	}
	if len(rows.Lanes) > 0 {
		c.row = rows.Lanes[0]
	}
	slices.SortFunc(c.spans, func(a, b record.HoldSpan) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(c.freezes, func(a, b *finding.Freeze) int {
		return cmp.Or(openFirst(a.Row.State, b.Row.State), cmp.Compare(b.Row.RecordID, a.Row.RecordID))
	})
	slices.SortFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) int {
		return cmp.Or(cmp.Compare(record.Value(b.Kind), record.Value(a.Kind)), cmp.Compare(record.Value(b.Position), record.Value(a.Position)))
	})
	c.pointers = slices.CompactFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) bool {
		return record.Value(a.Kind) == record.Value(b.Kind) && record.Value(a.TranscriptID) == record.Value(b.TranscriptID)
	})
	return c, err
}

func openFirst(a, b string) int {
	return int(record.Flag(b == record.Open) - record.Flag(a == record.Open))
}
