package web

import (
	"context"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/rules"
)

// card is a lane, a repository or an object, cut to fit a page.
type card struct {
	reads.Card
	Notes     []notice
	Holds     firstFew[reads.Hold]
	Attention firstFew[finding.Finding]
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
	return card{found, v.notices(answer.Notes), few(v, "holds", found.Holds, pageSize), few(v, "attention", found.Attention, 10), rows}, err
}

const allEvents = -1

type repoPage struct {
	card
	Lanes    firstFew[laneRow]
	Landings openList
	Queued   firstFew[reads.Landing]
	Strip    strip
	Timeline []eventRow
	// Earlier leads to the rest of its events, whichever registers wrote them.
	Earlier string
	// OfAll means that this link leaves a member's view.
	OfAll bool
}

func loadRepo(ctx context.Context, v *visit) (p repoPage, err error) {
	p.card, err = loadCard(ctx, v, reads.RepoSubject, 50)
	if err != nil {
		return p, err
	}
	days := daysUpTo(v.view.Now.In(v.zone), 7)
	week := rules.Window{Since: days[0].Since, Until: v.view.Now.Unix() + 1}
	history, err := v.view.MainHistory(ctx, p.Name, week)
	if err != nil {
		return p, err
	}
	to := v.links
	if p.OfAll = v.view.Member != nil; p.OfAll {
		to = to.in(open.AllSources)
	}
	p.Earlier = to.To("/timeline", "repo", p.Name, "limit", "500") + "#list"
	known, err := v.roll(ctx)
	p.Lanes, p.Landings = few(v, "lanes", laneRows(p.Card.Lanes, known), pageSize), newOpenList(v, "landings", p.Card.Landings, pageSize)
	p.Queued, p.Strip, p.Timeline = few(v, "queued", p.Card.Queued, pageSize), newStrip(v, history.StintsOn(p.Name), days), latestFirst(p.Rows)
	return p, err
}
