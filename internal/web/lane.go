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
	subjectCard
	Brief        briefCard
	Obstructions firstFew[obstructionRow]
	Queued       firstFew[reads.Landing]
	InDoubt      bool
	Lane         reads.Lane
	Row          record.Lane
	OldNames     firstFew[string]
	Picture      holdsChart
	Landings     firstFew[finding.LandingPart]
	Freezes      firstFew[*finding.Freeze]
	Pointers     firstFew[record.TranscriptPointer]
	Worktrees    firstFew[worktreeRow]
	// NoInventory and Unlisted say why an empty Worktrees may not mean that the lane has none. NoInventory means that
	// no inventory is indexed. Unlisted names the lane's workstation, if that workstation has no inventory.
	NoInventory bool
	Unlisted    string
	Timeline    paged[eventRow]
}

// briefCard is a lane's brief, with each list cut to fit the lane's page.
type briefCard struct {
	reads.LaneBrief
	Taken           firstFew[reads.Hold]
	Rulings, Events firstFew[eventRow]
	Landings        firstFew[reads.Landing]
	Incidents       firstFew[incidentCard]
	LastNote        []eventRow
}

func newBriefCard(v *visit, b reads.LaneBrief) briefCard {
	const maxItems = 10
	taken := slices.DeleteFunc(slices.Clone(b.Holds), func(hold reads.Hold) bool { return !hold.IsTaken() })
	var note []reads.TimelineItem
	if b.LastNote != nil {
		note = append(note, *b.LastNote)
	}
	return briefCard{
		b, takeFirstFew(v, "taken", taken, maxItems), takeFirstFew(v, "rulings", latestFirst(eventRows("ruling", b.Rulings, nil)), maxItems),
		takeFirstFew(v, "meanwhile", latestFirst(eventRows("meanwhile", b.Events, nil)), maxItems), takeFirstFew(v, "way", b.Landings, maxItems), v.incidentCards("incidents", b.Incidents, noLimit),
		eventRows("note", note, nil),
	}
}

func loadLane(ctx context.Context, v *visit) (p lanePage, err error) {
	p.subjectCard, err = loadSubjectCard(ctx, v, reads.LaneSubject, allEvents)
	if err != nil {
		return p, err
	}
	lane := p.Subject.Lanes[0]
	p.Lane, p.Timeline = reads.Lane{Register: lane.Register, Lane: lane, State: p.State}, paginate(v, latestFirst(p.Rows))
	if len(p.Lanes) > 0 {
		p.Lane = p.Lanes[0]
	}
	answer, err := ask(ctx, v, reads.Brief{Lane: v.subjectName()}.Ask)
	if err != nil {
		return p, err
	}
	brief := answer.Items[0]
	p.Brief, p.Notes = newBriefCard(v, brief), lists.WithoutRepeats(append(p.Notes, v.notices(answer.Notes)...))
	p.Obstructions = v.obstructionRows(brief.Obstructions(), func(other ident.Lane) bool { return other == lane })
	// Holds that another lane has taken are shown in the brief, and not in the list of holds.
	held := lists.Where(p.Card.Holds, func(h reads.Hold) bool { return !h.IsTaken() })
	p.Holds, p.Queued = takeFirstFew(v, "holds", v.clearFalseConflicts(held, brief.Incidents), pageSize), takeFirstFew(v, "queued", p.Card.Queued, pageSize)
	p.InDoubt = v.inDoubt || len(brief.Unread) > 0
	history, err := loadLaneHistory(ctx, v, lane)
	if err != nil {
		return p, err
	}
	finding.EndSpansAtTakeovers(lane.Register, history.spans, reads.UnwrapHolds(brief.Holds))
	p.Row, p.OldNames, p.Picture = history.row, takeFirstFew(v, "facts", history.oldNames, 20), newHoldsChart(history.spans, v.view.Now)
	p.Landings, p.Freezes, p.Pointers = takeFirstFew(v, "landings", history.landings, 8), takeFirstFew(v, "freezes", history.freezes, 8), takeFirstFew(v, "pointers", history.pointers, 8)
	return p, p.loadLaneWorktrees(ctx, v, lane)
}

func (p *lanePage) loadLaneWorktrees(ctx context.Context, v *visit, lane ident.Lane) error {
	allTrees := v.snapshot.AllWorktrees(ctx)
	p.NoInventory, p.Unlisted = errors.Is(allTrees.Err, open.ErrNoInventory), allTrees.UnlistedWorkstation(p.Lane.Workstation)
	if allTrees.Err != nil && !p.NoInventory {
		return allTrees.Err
	}
	laneTrees, err := v.view.WorktreesOfLane(ctx, lane, allTrees.Items)
	if err != nil {
		return err
	}
	rows, err := worktreeRows(ctx, v, laneTrees)
	p.Worktrees = takeFirstFew(v, "trees", rows, pageSize)
	return err
}

// laneHistory is a lane's past. Landings and freezes that are still open come first, however old they are. Otherwise
// the lists of spans, landings and freezes are latest first.
type laneHistory struct {
	// row is the lane's first row in the lanes table of LANES.md. It is the zero value if the lane has no row.
	row      record.Lane
	oldNames []string
	spans    []record.HoldSpan
	landings []finding.LandingPart
	freezes  []*finding.Freeze
	// pointers lists the transcripts of the sessions that the lane's row in LANES.md names, and then those that its log
	// names. A session that paused many times is listed once.
	pointers []record.TranscriptPointer
}

func loadLaneHistory(ctx context.Context, v *visit, lane ident.Lane) (laneHistory, error) {
	directories, err := v.view.Directories(ctx)
	if err != nil {
		return laneHistory{}, err
	}
	directory := directories.Of(lane.Register)
	logs, _ := directory.Find(lane.Name)
	logs.Name = lane.Name // The directory lacks a lane that has written only in LANES.md.
	rows, err := v.snapshot.Records(lane.Register.Source).LaneHistory(ctx, logs)
	history := laneHistory{oldNames: directory.OldNames()[lane.Name], spans: rows.HoldSpans, freezes: finding.NewFreezes(v.view.Registers, rows.Freezes)}
	if err == nil {
		history.landings, err = v.view.LandingPartsOf(ctx, lane, rows)
	}
	if len(rows.Lanes) > 0 {
		history.row = rows.Lanes[0]
	}
	slices.SortFunc(history.spans, func(a, b record.HoldSpan) int { return cmp.Compare(b.RecordID, a.RecordID) })
	slices.SortFunc(history.freezes, func(a, b *finding.Freeze) int {
		return cmp.Or(compareOpenFirst(a.Row.State, b.Row.State), cmp.Compare(b.Row.RecordID, a.Row.RecordID))
	})
	slices.SortFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) int {
		return cmp.Or(cmp.Compare(record.Value(b.Kind), record.Value(a.Kind)), cmp.Compare(record.Value(b.Position), record.Value(a.Position)))
	})
	history.pointers = slices.CompactFunc(rows.TranscriptPointers, func(a, b record.TranscriptPointer) bool {
		return record.Value(a.Kind) == record.Value(b.Kind) && record.Value(a.TranscriptID) == record.Value(b.TranscriptID)
	})
	return history, err
}

// compareOpenFirst orders two states so that an open one sorts before any other.
func compareOpenFirst(a, b string) int {
	return int(record.Flag(b == record.Open) - record.Flag(a == record.Open))
}
