package web

import (
	"context"
	"errors"
	"slices"

	"lanes-index/internal/reads"
	"lanes-index/internal/record"
)

// card is a lane, a repository or an object, cut to fit a page.
type card struct {
	reads.Card
	Notes     []string
	Holds     firstFew[reads.Hold]
	Attention firstFew[reads.Concern]
}

func loadCard(ctx context.Context, v *visit, subject string, events int) (card, error) {
	answer, err := ask(ctx, v, reads.Show{What: v.name(), Type: subject, Events: events}.Ask)
	if err != nil {
		return card{}, err
	}
	found := answer.Items[0]
	found.Events = reads.Once(found.Events)
	return card{found, answer.Notes, few(found.Holds, pageSize), few(found.Attention, 10)}, nil
}

func latestFirst(events []reads.TimelineItem) []reads.TimelineItem {
	slices.Reverse(events)
	return events
}

const allEvents = -1

type lanePage struct {
	card
	Lane      reads.Lane
	Row       record.Lane
	OldNames  firstFew[string]
	Picture   spanPicture
	Landings  firstFew[record.Landing]
	Freezes   firstFew[record.Freeze]
	Pointers  firstFew[record.TranscriptPointer]
	Worktrees firstFew[treeRow]
	// NoInventory tells not knowing of any worktree from having none.
	NoInventory bool
	Timeline    paged[reads.TimelineItem]
}

func loadLane(ctx context.Context, v *visit) (p lanePage, err error) {
	p.card, err = loadCard(ctx, v, reads.LaneSubject, allEvents)
	if err != nil {
		return p, err
	}
	p.Lane, p.Timeline = reads.Lane{Lane: p.Name, State: p.State}, paginate(v, latestFirst(p.Events))
	if len(p.Lanes) > 0 {
		p.Lane = p.Lanes[0]
	}
	career, err := v.register.Career(ctx, p.Name)
	if err != nil {
		return p, err
	}
	// What is open comes first, however old it is.
	slices.SortStableFunc(career.Landings, func(a, b record.Landing) int { return openFirst(a.State, b.State) })
	slices.SortStableFunc(career.Freezes, func(a, b record.Freeze) int { return openFirst(a.State, b.State) })
	p.Row, p.OldNames, p.Picture = career.Row, few(career.OldNames, 20), newSpanPicture(career.Spans, v.register.Now)
	p.Landings, p.Freezes, p.Pointers = few(career.Landings, 8), few(career.Freezes, 8), few(career.Pointers, 8)

	trees, err := reads.Worktrees{Lane: p.Name}.AskSnapshot(ctx, v.snapshot)
	p.NoInventory = errors.Is(err, reads.ErrNoInventory)
	if err != nil && !p.NoInventory && !reads.IsAnswer(err) {
		return p, err
	}
	rows, err := treeRows(ctx, v, trees.Items)
	p.Worktrees = few(rows, pageSize)
	return p, err
}

func openFirst(a, b string) int {
	return int(record.Flag(b == record.Open) - record.Flag(a == record.Open))
}

type repoPage struct {
	card
	Lanes    firstFew[laneRow]
	Landings firstFew[reads.Landing]
	Timeline []reads.TimelineItem
}

func loadRepo(ctx context.Context, v *visit) (p repoPage, err error) {
	p.card, err = loadCard(ctx, v, reads.RepoSubject, 50)
	if err != nil {
		return p, err
	}
	owners, err := v.register.Owners(ctx)
	p.Lanes, p.Landings, p.Timeline = few(laneRows(p.Card.Lanes, owners), pageSize), few(p.Card.Landings, pageSize), latestFirst(p.Events)
	return p, err
}

type objectPage struct {
	card
	Holders  firstFew[string]
	Landings firstFew[reads.Landing]
	Lines    paged[reads.TimelineItem]
}

func loadObject(ctx context.Context, v *visit) (p objectPage, err error) {
	p.card, err = loadCard(ctx, v, reads.ObjectSubject, allEvents)
	if err != nil {
		return p, err
	}
	p.Holders, p.Landings, p.Lines = few(p.Verdict.Lanes, pageSize), few(p.Card.Landings, pageSize), paginate(v, p.Events)
	return p, nil
}
