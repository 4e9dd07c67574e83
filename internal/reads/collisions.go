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

// This file loads the collisions of the past, and the report of each week.

// pastCollisions is some collisions, longest first, and how many lines on their objects have no usable stamp.
type pastCollisions struct {
	all     []finding.PastCollision
	undated int
}

// collisionsAround has at least those that began or ended in a window. The spans only pick the objects on which
// several lanes had a hold then, since they cannot tell a leftover from a collision.
func (v *View) collisionsAround(ctx context.Context, window rules.Window) (pastCollisions, error) {
	if had := &v.loaded; !had.collisions.done || window.Within(had.collisionsIn) != window {
		had.collisions, had.collisionsIn = once[pastCollisions]{}, window
	}
	return v.loaded.collisions.get(func() (pastCollisions, error) {
		if window.Until > v.Now.Unix() { // A line that is stamped ahead has been written all the same.
			window.Until = rules.AllTime.Until
		}
		shared, err := v.Rows.HeldIn(ctx, window, 2)
		if err != nil {
			return pastCollisions{}, err
		}
		// A collision begins and ends with a line.
		written := lists.Where(shared, func(object loader.HeldObject) bool { return object.Latest >= window.Since })
		return v.collisionsOn(ctx, lists.Map(written, func(object loader.HeldObject) string { return object.Key }))
	})
}

// doubtCollisions is for an answer that has loaded some.
func (v *View) doubtCollisions() []Note {
	return counting(CollisionsUndated, v.loaded.collisions.value.undated)
}

func (v *View) collisionsOn(ctx context.Context, keys []string) (past pastCollisions, _ error) {
	if len(keys) == 0 {
		return past, nil
	}
	events, err := v.Rows.EventsOn(ctx, keys, rules.AllTime.Since, nil)
	past.all, past.undated = finding.PastCollisions(v.Registers, events, v.Clock())
	return past, err
}

// CollisionsOn has all those of one object, longest first.
func (v *View) CollisionsOn(ctx context.Context, typed string) ([]finding.PastCollision, error) {
	object, err := v.typedObject(typed)
	if err != nil {
		return nil, err
	}
	past, err := v.collisionsOn(ctx, []string{object.Key})
	return past.all, err
}

// CollisionsIn has those that began in a window and concern the member, in a typed repository or in any.
func (v *View) CollisionsIn(ctx context.Context, window rules.Window, typedRepo string) ([]finding.PastCollision, []Note, error) {
	repo, err := v.RepoName(typedRepo)
	if err != nil {
		return nil, nil, err
	}
	past, err := v.collisionsAround(ctx, window)
	began := lists.Where(past.all, func(c finding.PastCollision) bool {
		return window.Holds(c.Began) && matches(repo, c.Repo) && c.Concerns(v.Member)
	})
	return began, v.doubtCollisions(), err
}

// Collisions is the Question of a report by collision. The longest come first.
func (q Report) Collisions(ctx context.Context, v *View) (answer Answer[finding.PastCollision], _ error) {
	answer.Nothing = "no collision began in that time; --since reaches further back"
	window, err := q.Window(v)
	if err == nil {
		answer.Items, answer.Notes, err = v.CollisionsIn(ctx, window, q.Repo)
	}
	if err == nil && len(answer.Items) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

// mostWeeks is about forty years of them.
const mostWeeks = 2000

// Weeks is the Question of a report by week, whose weeks start in a zone. The oldest comes first.
func (q Report) Weeks(zone *time.Location) Question[figures.Row] {
	return func(ctx context.Context, v *View) (answer Answer[figures.Row], _ error) {
		answer.Nothing = "that time has no week"
		if window, err := q.Window(v); err == nil && (window.Until-window.Since)/(7*day) > mostWeeks {
			return answer, fault.BadInput.Errorf("that time has over %d weeks; give a later --since", mostWeeks)
		}
		report, err := q.whole(ctx, v)
		if err != nil {
			return answer, err
		}
		claims, err := v.Rows.Events(ctx, loader.EventFilter{Repo: report.Repo, Verbs: []string{register.Claimed, register.Takeover}, Window: report.Window})
		if err != nil {
			return answer, err
		}
		rows, omitted := report.ByWeek(figures.WeeksOf(report.Window, zone), claims)
		answer.Items, answer.Notes = rows, append(noteOmitted(omitted), v.doubtCollisions()...)
		return answer, v.checkRepo(ctx, q.Repo)
	}
}
