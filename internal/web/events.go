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
	// InFreeze marks a LANDED inside another lane's freeze.
	InFreeze bool
}

// eventRows takes the name of the list, since a page may show one event in two.
func eventRows(list string, events []reads.TimelineItem, breaches finding.Breaches) []eventRow {
	rows, copies, marks := make([]eventRow, len(events)), map[string]int{}, breaches.Lines()
	for i, e := range events {
		// Not by its ordinal, which archiving a row moves.
		id := itemID(list, e.Register.Source, e.File, record.Value(e.UTC), record.Value(e.Lane).Name, e.Verb, record.Value(e.Object), e.Text)
		copies[id]++
		rows[i] = eventRow{e, fmt.Sprint(id, "-", copies[id]), e.LandedInFreeze(marks)}
	}
	return rows
}

// timeline is eventRows for a page's main list, in which a landing during a freeze stands out.
func (v *visit) timeline(ctx context.Context, events []reads.TimelineItem) ([]eventRow, error) {
	once := reads.EachLandingOnce(events)
	merged := lists.Where(once, func(e reads.TimelineItem) bool { return e.Verb == register.Landed })
	if len(merged) == 0 {
		return eventRows("event", once, nil), nil
	}
	// A log's LANDED is marked by its twin in LANES.md, which may have been written earlier or later.
	times := lists.Map(merged, func(e reads.TimelineItem) int64 { return e.SortEpoch })
	breaches, err := v.view.Breaches(ctx, rules.Window{Since: slices.Min(times) - day, Until: slices.Max(times) + day})
	return eventRows("event", once, breaches), err
}

func latestFirst[T any](events []T) []T {
	slices.Reverse(events)
	return events
}
