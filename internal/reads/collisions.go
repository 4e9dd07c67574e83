package reads

import (
	"context"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file loads past collisions, and the report by week.

// pastCollisions holds some collisions, longest first, and counts the lines on their objects that have no usable stamp.
type pastCollisions struct {
	all          []finding.PastCollision
	undatedLines int
}

// collisionsAround returns the collisions that began or ended in a window, and perhaps others. It uses the spans only
// to pick the objects that several lanes held in the window, and then replays those objects' events. Overlapping spans
// alone prove no collision, since one of them may be the leftover of a takeover.
func (v *View) collisionsAround(ctx context.Context, window rules.Window) (pastCollisions, error) {
	if cache := &v.cache; !cache.collisions.isLoaded || window.Intersect(cache.collisionsWindow) != window {
		cache.collisions, cache.collisionsWindow = cached[pastCollisions]{}, window
	}
	return v.cache.collisions.get(func() (pastCollisions, error) {
		if window.Until > v.Now.Unix() {
			// A window that reaches the present also covers lines stamped in the future, since they are already
			// written.
			window.Until = rules.AllTime.Until
		}
		heldBySeveral, err := v.Rows.HeldIn(ctx, window, 2)
		if err != nil {
			return pastCollisions{}, err
		}
		// A collision begins and ends with a line, so skip the objects whose last line is older than the window.
		writtenSince := lists.Where(heldBySeveral, func(object loader.HeldObject) bool { return object.Latest >= window.Since })
		return v.collisionsOnKeys(ctx, lists.Map(writtenSince, func(object loader.HeldObject) string { return object.Key }))
	})
}

// undatedCollisionNotes returns a note that counts the undated lines on the objects that collisionsAround last loaded.
// It returns nil if there are no such lines.
func (v *View) undatedCollisionNotes() []Note {
	return countNote(CollisionsUndated, v.cache.collisions.value.undatedLines)
}

// collisionsOnKeys works out every past collision on the objects with the given keys, by replaying their events.
func (v *View) collisionsOnKeys(ctx context.Context, keys []string) (past pastCollisions, _ error) {
	if len(keys) == 0 {
		return past, nil
	}
	events, err := v.Rows.EventsOn(ctx, keys, rules.AllTime.Since, nil)
	past.all, past.undatedLines = finding.PastCollisions(v.Registers, events, v.Clock())
	return past, err
}

// CollisionsOn returns every collision that there has been on a typed object, longest first.
func (v *View) CollisionsOn(ctx context.Context, typed string) ([]finding.PastCollision, error) {
	object, err := v.parseTypedObject(typed)
	if err != nil {
		return nil, err
	}
	past, err := v.collisionsOnKeys(ctx, []string{object.Key})
	return past.all, err
}

// CollisionsIn returns the collisions that began in a window, in the typed repository or, if that is empty, in any. A
// member's view keeps only the collisions that concern the member.
func (v *View) CollisionsIn(ctx context.Context, window rules.Window, typedRepo string) ([]finding.PastCollision, []Note, error) {
	repo, err := v.RepoName(typedRepo)
	if err != nil {
		return nil, nil, err
	}
	past, err := v.collisionsAround(ctx, window)
	beganInWindow := lists.Where(past.all, func(c finding.PastCollision) bool {
		return window.Holds(c.Began) && matchesFilter(repo, c.Repo) && c.Concerns(v.Member)
	})
	return beganInWindow, v.undatedCollisionNotes(), err
}

// Collisions answers a report by collision. It returns the collisions that began in the report's window, longest first.
func (q Report) Collisions(ctx context.Context, v *View) (answer Answer[finding.PastCollision], _ error) {
	answer.EmptyMessage = "no collision began in that time; --since reaches further back"
	window, err := q.Window(v)
	if err == nil {
		answer.Items, answer.Notes, err = v.CollisionsIn(ctx, window, q.Repo)
	}
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepoIsKnown(ctx, q.Repo)
	}
	return answer, err
}

// maxWeeks is the most weeks that a report by week may cover, which is about forty years.
const maxWeeks = 2000

// Weeks returns the Question for a report by week, with weeks that start in the given time zone. The oldest week comes
// first.
func (q Report) Weeks(zone *time.Location) Question[figures.Row] {
	return func(ctx context.Context, v *View) (answer Answer[figures.Row], _ error) {
		answer.EmptyMessage = "that time has no week"
		if window, err := q.Window(v); err == nil && (window.Until-window.Since)/(7*secondsPerDay) > maxWeeks {
			return answer, fault.BadInput.Errorf("that time has over %d weeks; give a later --since", maxWeeks)
		}
		report, err := q.loadAllButClaims(ctx, v)
		if err != nil {
			return answer, err
		}
		claims, err := v.Rows.Events(ctx, loader.EventFilter{Repo: report.Repo, Verbs: []string{register.Claimed, register.Takeover}, Window: report.Window})
		if err != nil {
			return answer, err
		}
		rows, omitted := report.ByWeek(figures.WeeksOf(report.Window, zone), claims)
		answer.Items, answer.Notes = rows, append(omissionNotes(omitted), v.undatedCollisionNotes()...)
		return answer, v.checkRepoIsKnown(ctx, q.Repo)
	}
}
