package web

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/incident"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// card is a lane, a repository or an object, cut to fit a page.
type card struct {
	reads.Card
	Notes     []string
	Holds     firstFew[reads.Hold]
	Attention firstFew[reads.Finding]
	// Rows are its events, oldest first.
	Rows []eventRow
}

func loadCard(ctx context.Context, v *visit, subject string, events int) (card, error) {
	answer, err := ask(ctx, v, reads.Show{What: v.name(), Type: subject, Events: events, Linked: true}.Ask)
	if err != nil {
		return card{}, err
	}
	found := answer.Items[0]
	rows, err := v.timeline(ctx, found.Events)
	return card{found, answer.Notes, few(v, "holds", found.Holds, pageSize), few(v, "attention", found.Attention, 10), rows}, err
}

const allEvents = -1

type lanePage struct {
	card
	Brief     briefCard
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
	Timeline    paged[eventRow]
}

type briefCard struct {
	reads.LaneBrief
	Lost            firstFew[reads.Hold]
	Rulings, Events firstFew[eventRow]
	Landings        firstFew[reads.Landing]
	Incidents       firstFew[incident.Incident]
}

func newBriefCard(v *visit, b reads.LaneBrief) briefCard {
	const most = 10
	lost := slices.DeleteFunc(slices.Clone(b.Holds), func(hold reads.Hold) bool { return !hold.IsTaken() })
	return briefCard{
		b, few(v, "lost", lost, most), few(v, "rulings", latestFirst(eventRows("ruling", b.Rulings, nil)), most),
		few(v, "meanwhile", latestFirst(eventRows("meanwhile", b.Events, nil)), most), few(v, "way", b.Landings, most), few(v, "incidents", b.Incidents, most),
	}
}

func loadLane(ctx context.Context, v *visit) (p lanePage, err error) {
	if v.scope.All != nil { // a lane is one register's, and so is its page
		answer, err := ask(ctx, v, reads.Show{What: v.name(), Type: reads.LaneSubject, Events: 1}.Ask)
		if err != nil {
			return p, err
		}
		lane := answer.Items[0]
		return p, redirect(v.links.in(lane.Source).Lane(strings.TrimPrefix(lane.Name, lane.Label)))
	}
	p.card, err = loadCard(ctx, v, reads.LaneSubject, allEvents)
	if err != nil {
		return p, err
	}
	p.Lane, p.Timeline = reads.Lane{Lane: p.Name, State: p.State}, paginate(v, latestFirst(p.Rows))
	if len(p.Lanes) > 0 {
		p.Lane = p.Lanes[0]
	}
	brief, err := ask(ctx, v, reads.Brief{Lane: v.name()}.Ask)
	if err != nil {
		return p, err
	}
	p.Brief = newBriefCard(v, brief.Items[0])
	career, err := v.scope.One.Career(ctx, p.Name)
	if err != nil {
		return p, err
	}
	endAtTakeovers(career.Spans, brief.Items[0])
	// What is open comes first, however old it is.
	slices.SortStableFunc(career.Landings, func(a, b record.Landing) int { return openFirst(a.State, b.State) })
	slices.SortStableFunc(career.Freezes, func(a, b record.Freeze) int { return openFirst(a.State, b.State) })
	p.Row, p.OldNames, p.Picture = career.Row, few(v, "facts", career.OldNames, 20), newSpanPicture(career.Spans, v.scope.One.Now)
	p.Landings, p.Freezes, p.Pointers = few(v, "landings", career.Landings, 8), few(v, "freezes", career.Freezes, 8), few(v, "pointers", career.Pointers, 8)

	trees, err := reads.Worktrees{Lane: p.Name}.AskSnapshot(ctx, v.snapshot)
	p.NoInventory = errors.Is(err, reads.ErrNoInventory)
	if err != nil && !p.NoInventory && !reads.IsAnswer(err) {
		return p, err
	}
	rows, err := treeRows(ctx, v, v.scope.One.OwnTrees(&reads.Trees{Items: trees.Items}).Items)
	p.Worktrees = few(v, "trees", rows, pageSize)
	return p, err
}

func openFirst(a, b string) int {
	return int(record.Flag(b == record.Open) - record.Flag(a == record.Open))
}

type repoPage struct {
	card
	Lanes    firstFew[laneRow]
	Landings firstFew[reads.Landing]
	Strip    strip
	Timeline []eventRow
}

func loadRepo(ctx context.Context, v *visit) (p repoPage, err error) {
	const stripLength = 7 * 24 * time.Hour
	p.card, err = loadCard(ctx, v, reads.RepoSubject, 50)
	if err != nil {
		return p, err
	}
	week := rules.Window{Since: time.Now().Add(-stripLength).Unix(), Until: time.Now().Unix() + 1}
	stints, err := ask(ctx, v, reads.Stints{Repo: v.name(), Window: week}.Ask)
	if err != nil {
		return p, err
	}
	known, err := v.roll(ctx)
	p.Lanes, p.Landings = few(v, "lanes", laneRows(p.Card.Lanes, known), pageSize), few(v, "landings", p.Card.Landings, pageSize)
	p.Strip, p.Timeline = newStrip(stints.Items, week), latestFirst(p.Rows)
	return p, err
}

type objectPage struct {
	card
	Holders  firstFew[string]
	Rulings  firstFew[eventRow]
	Landings firstFew[reads.Landing]
	Lines    paged[eventRow]
	// Earlier leads to its first lines, if only the latest were loaded.
	Earlier string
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
	p.Holders, p.Landings, p.Lines = few(v, "verdict", p.Verdict.Lanes, pageSize), few(v, "landings", p.Card.Landings, pageSize), paginate(v, p.Rows)
	p.Rulings = few(v, "rulings", eventRows("ruling", p.Card.Rulings, nil), pageSize)
	return p, nil
}
