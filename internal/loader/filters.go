package loader

import (
	"cmp"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// EventFilter selects the latest events. Its names are those of the events table, and an empty one is any.
type EventFilter struct {
	Lanes           ident.Choice
	Repo, ObjectKey string
	Verbs           []string
	// Presumed selects only the events that a person may read as being about another repository than their own.
	Presumed bool
	rules.Window
	Limit int // 0 is all
}

// Pass reports whether the filter lets an event through, whatever its limit.
func (f *EventFilter) Pass(event *record.Event) bool {
	is := func(wanted string, column *string) bool { return wanted == "" || wanted == record.Value(column) }
	lane, possible := f.Lanes.In(event.Source)
	return possible && f.Holds(event.SortEpoch) && is(lane, event.Lane) && is(f.Repo, event.Repo) && is(f.ObjectKey, event.ObjectKey) &&
		(!f.Presumed || event.Presumed != nil) && (len(f.Verbs) == 0 || slices.Contains(f.Verbs, event.Verb))
}

// Latest sorts events oldest first, and keeps as many of the last as the filter allows.
func (f *EventFilter) Latest(events []record.Event) []record.Event {
	slices.SortFunc(events, func(a, b record.Event) int {
		if a.SortEpoch != b.SortEpoch {
			return cmp.Compare(a.SortEpoch, b.SortEpoch)
		}
		return cmp.Or(cmp.Compare(a.RecordID, b.RecordID), cmp.Compare(a.Source, b.Source))
	})
	if f.Limit == 0 || len(events) <= f.Limit {
		return events
	}
	return slices.Delete(events, 0, len(events)-f.Limit)
}

// LineFilter selects lines of some logs. One that cannot be read always passes, since it may have been any.
type LineFilter struct {
	// Logs are named as their files are, and not by their lanes' present names.
	Logs          []ident.Lane
	NarrativeOnly bool
	// Since is a stamp, or is empty. Stamps compare as text, as they do in the toolkit.
	Since string
}

// LogsOf names the logs that are wanted of one register.
func (f *LineFilter) LogsOf(source string) (names []string) {
	for _, log := range f.Logs {
		if log.Register.Source == source {
			names = append(names, log.Name)
		}
	}
	return names
}

// Pass reports whether the filter lets a readable line of one of its logs through.
func (f *LineFilter) Pass(verb, stamp string) bool {
	return (!f.NarrativeOnly || register.IsNarrative(verb)) && (f.Since == "" || register.PadStamp(stamp) >= f.Since)
}
