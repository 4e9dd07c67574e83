package web

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/quote"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// eventRow is an event in one of a page's lists.
type eventRow struct {
	reads.TimelineItem
	ID string
	// InFreeze marks a LANDED inside another lane's freeze.
	InFreeze bool
}

// eventRows takes the name of the list, since a page may show one event in two.
func eventRows(list string, events []reads.TimelineItem, breaches []reads.Breach) []eventRow {
	type landing struct{ lane, object, day string }
	day := func(stamp *string) string { return quote.Clip(record.Value(stamp), len(time.DateOnly)) }
	inFreeze := map[landing]bool{}
	for _, breach := range breaches {
		inFreeze[landing{breach.Lane, breach.Object, day(breach.UTC)}] = true
	}
	rows, copies := make([]eventRow, len(events)), map[string]int{}
	for i, e := range events {
		// Not by its ordinal, which archiving a row moves.
		id := itemID(list, e.Source, e.File, record.Value(e.UTC), record.Value(e.Lane), e.Verb, record.Value(e.Object), e.Text)
		copies[id]++
		_, number, _ := strings.Cut(record.Value(e.Object), "#")
		landed := landing{record.Value(e.Lane), record.Value(e.Repo) + "#" + number, day(e.UTC)}
		rows[i] = eventRow{e, fmt.Sprint(id, "-", copies[id]), e.Verb == register.Landed && inFreeze[landed]}
	}
	return rows
}

// timeline is eventRows for a page's main list, in which a landing during a freeze stands out.
func (v *visit) timeline(ctx context.Context, events []reads.TimelineItem) ([]eventRow, error) {
	breaches, err := ask(ctx, v, reads.Breaches)
	return eventRows("event", reads.Once(events), breaches.Items), err
}

func latestFirst[T any](events []T) []T {
	slices.Reverse(events)
	return events
}
