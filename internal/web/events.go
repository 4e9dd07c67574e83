package web

import (
	"context"
	"fmt"
	"slices"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// eventRow is an event in one of a page's lists.
type eventRow struct {
	reads.TimelineItem
	ID string
	// InFreeze marks a LANDED event that happened during another lane's freeze.
	InFreeze bool
}

// eventRows gives each event an HTML id, and sets InFreeze on each LANDED event that breaches lists as made during a
// freeze. Each id starts with listName, since a page may show one event in two lists.
func eventRows(listName string, events []reads.TimelineItem, breaches finding.FreezeBreaches) []eventRow {
	rows, copies, breachLines := make([]eventRow, len(events)), map[string]int{}, breaches.Lines()
	for i, e := range events {
		// The id leaves out the line's number, which changes when a row above the line is archived.
		id := itemID(listName, e.Register.Source, e.File, record.Value(e.UTC), record.Value(e.Lane).Name, e.Verb, record.Value(e.Object), e.Text)
		copies[id]++
		rows[i] = eventRow{e, fmt.Sprint(id, "-", copies[id]), e.LandedInFreeze(breachLines)}
	}
	return rows
}

// timelineRows returns the rows of a page's main list of events. It shows each landing once, and marks the landings
// that happened during a freeze.
func (v *visit) timelineRows(ctx context.Context, events []reads.TimelineItem) ([]eventRow, error) {
	distinct := reads.EachLandingOnce(events)
	landed := lists.Where(distinct, func(e reads.TimelineItem) bool { return e.Verb == register.Landed })
	if len(landed) == 0 {
		return eventRows("event", distinct, nil), nil
	}
	// A LANDED line in a lane's log counts as made during a freeze if its twin in LANES.md does. The twin may be
	// stamped earlier or later, so the window is a day wider on each side.
	times := lists.Map(landed, func(e reads.TimelineItem) int64 { return e.SortEpoch })
	breaches, err := v.view.Breaches(ctx, rules.Window{Since: slices.Min(times) - secondsPerDay, Until: slices.Max(times) + secondsPerDay})
	return eventRows("event", distinct, breaches), err
}

// latestFirst reverses a list that is oldest first, in place, and returns it.
func latestFirst[T any](events []T) []T {
	slices.Reverse(events)
	return events
}
