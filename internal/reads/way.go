package reads

import (
	"cmp"
	"context"
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// This file adds the open landings and freezes to a lane's brief: the lane's own, and those of other lanes that may
// block it.

// addLandingsAndFreezes adds the lane's own open landings, freezes and queue places, and other lanes' landings and
// freezes in the repositories where the lane has work. It must run after addCurrentState, since it needs the lane's
// holds and home to find those repositories.
func (b *briefBuilder) addLandingsAndFreezes(ctx context.Context) error {
	brief, lane := &b.brief, b.brief.Lane
	all, err := b.openLandings(ctx)
	open := lists.Where(all, func(l Landing) bool { return l.Kind != register.Landed && !l.Withdrawn })
	brief.Own = lists.Where(open, func(l Landing) bool { return b.wanted.passesLandingOrFreeze(l.PresentLane, l.Mains) })
	others := lists.Where(open, func(l Landing) bool { return l.PresentLane != lane })
	queues, queuesErr := b.queuePlaces(ctx, b.wanted)
	brief.Own = append(brief.Own, queues...)

	repos := slices.Concat([]string{b.wanted.repo, record.Value(b.facts.States.Of(lane).Home)},
		lists.Map(lists.Where(brief.Holds, func(h Hold) bool { return h.Holds }), Hold.Repo), lists.Map(queues, Landing.RepoName))
	for _, landing := range lists.Where(brief.Own, func(l Landing) bool { return l.Kind == register.Landing && l.Outcome == nil }) {
		repos = append(repos, landing.Mains.Likeliest())
	}
	repos = lists.Distinct(lists.Where(repos, func(repo string) bool { return repo != "" && matchesFilter(b.wanted.repo, repo) }), register.Fold)
	brief.Landings = lists.Where(others, func(l Landing) bool { return slices.ContainsFunc(repos, l.Mains.Has) })
	b.notes = append(presumedRepoNotes(brief.Landings, repos...), freezeWithoutRepoNotes(others)...)
	return cmp.Or(err, queuesErr)
}
