package reads

import (
	"context"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// This file adds to a lane's brief what is open on the repositories' mains: its own, and what is in its way.

// Own is a lane's open landing or freeze or, with the kind QUEUED-HOLD, its place in a queue.
type Own struct {
	Landing
	// Place counts from 1, among the Waiting lanes that are queued there.
	Place   int `json:"place,omitzero"`
	Waiting int `json:"waiting,omitzero"`
}

// addMains needs the holds, which say where the lane has work.
func (b *briefing) addMains(ctx context.Context) error {
	brief, lane := &b.brief, b.brief.Lane
	all, err := b.openLandings(ctx)
	open := lists.Where(all, func(l Landing) bool { return l.Kind != register.Landed && !l.Withdrawn })
	own := lists.Where(open, func(l Landing) bool { return b.wanted.passesOn(l.PresentLane, l.Mains) })
	others := lists.Where(open, func(l Landing) bool { return l.PresentLane != lane })
	queues := b.placesInQueues()
	brief.Own = append(append([]Own{}, lists.Map(own, func(l Landing) Own { return Own{Landing: l} })...), queues...)

	repos := slices.Concat([]string{b.wanted.repo, record.Value(b.facts.States.Of(lane).Home)},
		lists.Map(lists.Where(brief.Holds, func(h Hold) bool { return h.Holds }), Hold.Repo), lists.Map(queues, Own.RepoName))
	brief.repos = lists.Distinct(lists.Where(repos, func(repo string) bool { return repo != "" && matches(b.wanted.repo, repo) }), register.Fold)
	brief.Landings = lists.Where(others, func(l Landing) bool { return slices.ContainsFunc(brief.repos, l.Mains.Has) })
	b.notes = append(presumedOn(brief.Landings, brief.repos...), unplacedFreezes(others)...)
	return err
}

// placesInQueues passes over the lanes that have ended, which will never take their turns.
func (b *briefing) placesInQueues() (places []Own) {
	lane := b.brief.Lane
	waiting := lists.Where(b.facts.Queue, func(queued finding.OnMain) bool {
		return queued.PresentLane == lane || !b.facts.States.HasEnded(queued.PresentLane)
	})
	queues := lists.GroupBy(waiting, func(queued finding.OnMain) string { return queued.Repo })
	for _, queued := range waiting {
		if b.wanted.passesOn(queued.PresentLane, queued.Mains) {
			queue := queues[queued.Repo]
			places = append(places, Own{newLanding(register.QueuedHold, queued, lane.Name, nil, nil), slices.Index(queue, queued) + 1, len(queue)})
		}
	}
	return places
}
