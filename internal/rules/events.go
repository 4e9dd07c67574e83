package rules

import (
	"cmp"
	"math"
	"slices"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// Window is a span of time in Unix seconds. It includes Since, and not Until.
type Window struct{ Since, Until int64 }

// ClockSlack is how far ahead a stamp may be and still be believed.
const ClockSlack = time.Hour

// Believable reports whether a stamp is in the calendar, and no further ahead than a clock may be.
func Believable(stamp string, now time.Time) bool {
	t, inCalendar := register.StampTime(stamp)
	return inCalendar && t.Sub(now) <= ClockSlack
}

// AllTime is the window that holds every stamp.
var AllTime = Window{math.MinInt64, math.MaxInt64}

// Holds reports whether a time is inside the window.
func (w Window) Holds(epoch int64) bool { return w.Since <= epoch && epoch < w.Until }

// EventFilter selects the latest events. Its names are those of the events table, and an empty one is any.
type EventFilter struct {
	Lane, Repo, ObjectKey string
	Verbs                 []string
	Window
	Limit int // 0 is all
}

// Pass reports whether the filter lets an event through, whatever its limit.
func (f EventFilter) Pass(event *record.Event) bool {
	is := func(wanted string, column *string) bool { return wanted == "" || wanted == record.Value(column) }
	return f.Holds(event.SortEpoch) && is(f.Lane, event.Lane) && is(f.Repo, event.Repo) && is(f.ObjectKey, event.ObjectKey) &&
		(len(f.Verbs) == 0 || slices.Contains(f.Verbs, event.Verb))
}

// Latest sorts events oldest first, and keeps as many of the last as the filter allows.
func (f EventFilter) Latest(events []record.Event) []record.Event {
	slices.SortFunc(events, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(a.SortEpoch, b.SortEpoch), cmp.Compare(a.RecordID, b.RecordID))
	})
	if f.Limit == 0 || len(events) <= f.Limit {
		return events
	}
	return slices.Delete(events, 0, len(events)-f.Limit)
}

// InFileOrder takes events that are sorted by time, and has those of each file swap places until they are in its order.
// A clock that stepped back then cannot put a release before its claim.
func InFileOrder(events []record.Event) {
	byFile := map[string][]record.Event{}
	for _, event := range events {
		byFile[event.File] = append(byFile[event.File], event)
	}
	for _, own := range byFile {
		slices.SortFunc(own, func(a, b record.Event) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	}
	for i, event := range events {
		events[i], byFile[event.File] = byFile[event.File][0], byFile[event.File][1:]
	}
}

// ClaimCount is how often a lane wrote CLAIMED or TAKEOVER in a repository.
type ClaimCount struct {
	Lane, Repo *string
	Verb       string
	// Dated of the Total have a usable stamp.
	Dated, Total int64
}
