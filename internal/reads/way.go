package reads

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// This file adds to a lane's brief what is open on the repositories' mains: its own, and what is in its way.

// addMains needs the holds, which say where the lane has work.
func (b *briefing) addMains(ctx context.Context) error {
	brief, lane := &b.brief, b.brief.Lane
	all, err := b.openLandings(ctx)
	open := lists.Where(all, func(l Landing) bool { return l.Kind != register.Landed && !l.Withdrawn })
	brief.Own = lists.Where(open, func(l Landing) bool { return b.wanted.passesOn(l.PresentLane, l.Mains) })
	others := lists.Where(open, func(l Landing) bool { return l.PresentLane != lane })
	queues, queuesErr := b.queued(ctx, b.wanted)
	brief.Own = append(brief.Own, queues...)

	repos := slices.Concat([]string{b.wanted.repo, record.Value(b.facts.States.Of(lane).Home)},
		lists.Map(lists.Where(brief.Holds, func(h Hold) bool { return h.Holds }), Hold.Repo), lists.Map(queues, Landing.RepoName))
	for _, own := range lists.Where(brief.Own, func(l Landing) bool { return l.Kind == register.Landing && l.Outcome == nil }) {
		repos = append(repos, own.Mains.Likeliest())
	}
	repos = lists.Distinct(lists.Where(repos, func(repo string) bool { return repo != "" && matches(b.wanted.repo, repo) }), register.Fold)
	brief.Landings = lists.Where(others, func(l Landing) bool { return slices.ContainsFunc(repos, l.Mains.Has) })
	b.notes = append(presumedOn(brief.Landings, repos...), unplacedFreezes(others)...)
	return cmp.Or(err, queuesErr)
}
