package loader

import (
	"cmp"
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// EventFilter selects the latest events that match all its fields. Lanes, repositories and objects are named as in the
// events table. An empty name or list matches every event, but Window must be set, if only to rules.AllTime.
type EventFilter struct {
	Lanes           ident.ChosenLanes
	Repo, ObjectKey string
	Verbs           []string
	// Presumed selects only the landing and freeze lines that have a presumed repository, such as a freeze on
	// "acme/kiln master", in which the toolkit reads no repository.
	Presumed bool
	rules.Window
	// Limit is how many of the latest events to keep. Zero keeps them all.
	Limit int
}

// Pass reports whether an event matches the filter. It ignores Limit, which Latest applies.
func (f *EventFilter) Pass(event *record.Event) bool {
	is := func(wanted string, column *string) bool { return wanted == "" || wanted == record.Value(column) }
	lane, possible := f.Lanes.In(event.Source)
	return possible && f.Holds(event.SortEpoch) && is(lane, event.Lane) && is(f.Repo, event.Repo) && is(f.ObjectKey, event.ObjectKey) &&
		(!f.Presumed || event.Presumed != nil) && (len(f.Verbs) == 0 || slices.Contains(f.Verbs, event.Verb))
}

// Latest sorts events in place, oldest first, and returns the last Limit of them, or all if Limit is 0.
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

// LineFilter selects lines from the given logs. An unreadable line always passes, since its verb and stamp are not
// known.
type LineFilter struct {
	// Logs lists the logs to read. Each log goes by the name of its file, and not by its lane's present name.
	Logs []ident.Lane
	// NarrativeOnly selects only the NOTED and RULED lines.
	NarrativeOnly bool
	// Since is the earliest stamp to select, or is empty for no limit. Stamps compare as text, as they do in the
	// toolkit.
	Since string
}

// LogsOf returns the names of the filter's logs that belong to the register with the given source.
func (f *LineFilter) LogsOf(source string) (names []string) {
	for _, log := range f.Logs {
		if log.Register.Source == source {
			names = append(names, log.Name)
		}
	}
	return names
}

// Pass reports whether a readable line with this verb and stamp matches the filter. It does not check which log the
// line is in.
func (f *LineFilter) Pass(verb, stamp string) bool {
	return (!f.NarrativeOnly || register.IsNarrative(verb)) && (f.Since == "" || register.PadStamp(stamp) >= f.Since)
}
