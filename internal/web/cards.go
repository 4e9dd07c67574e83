package web

import (
	"context"
	"time"

	"lanes-index/internal/ident"
	"lanes-index/internal/reads"
	"lanes-index/internal/rules"
)

// card is a lane, a repository or an object, cut to fit a page.
type card struct {
	reads.Card
	Notes     []reads.Note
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
	stints, err := loadStints(ctx, v.view.View, p.Name, week)
	if err != nil {
		return p, err
	}
	known, err := v.roll(ctx)
	p.Lanes, p.Landings = few(v, "lanes", laneRows(p.Card.Lanes, known), pageSize), few(v, "landings", p.Card.Landings, pageSize)
	p.Strip, p.Timeline = newStrip(stints, week), latestFirst(p.Rows)
	return p, err
}

type objectPage struct {
	card
	Holders  firstFew[ident.Lane]
	Rulings  firstFew[eventRow]
	Landings firstFew[reads.Landing]
	Lines    paged[eventRow]
	// Time says where a pull request's went.
	Time string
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
	p.Time = p.DescribePhases(v.view.Now)
	p.Rulings = few(v, "rulings", eventRows("ruling", p.Card.Rulings, nil), pageSize)
	return p, nil
}
