package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
)

// HistoryFilter selects lines. With neither Lane nor Repo it takes every lane.
type HistoryFilter struct {
	Lane, Repo string
	Since      string // a stamp with seconds; inclusive
	EveryVerb  bool
}

// HistoryLine is an event with the text that the shell prints for it.
type HistoryLine struct {
	Event
	Text string `json:"text"`
}

func isNarrative(verb string) bool { return verb == register.Noted || verb == register.Ruled }

// History returns one lane's lines in file order, or several lanes' by stamp,
// with the shell's warnings about the logs that it read.
func (r Register) History(ctx context.Context, filter HistoryFilter) (history []HistoryLine, warnings []string, err error) {
	lines, err := r.historyLines(ctx, filter)
	if err != nil {
		return nil, nil, err
	}
	return filter.apply(lines), unreadableWarnings(lines), nil
}

// Timeline is History with every verb, for a lane that has been found already.
func (r Register) Timeline(ctx context.Context, lane Identity) (history []HistoryLine, warnings []string, err error) {
	lines, err := r.linesOf(ctx, lane)
	return HistoryFilter{Lane: lane.Name, EveryVerb: true}.apply(lines), unreadableWarnings(lines), err
}

func (filter HistoryFilter) apply(lines []record.LogLine) (history []HistoryLine) {
	selected := events(lines, func(e *Event) bool {
		return (filter.EveryVerb || isNarrative(e.Verb)) && register.PadStamp(e.UTC) >= filter.Since
	})
	if filter.Lane == "" {
		slices.SortFunc(selected, byStamp)
	}
	for _, event := range selected {
		history = append(history, HistoryLine{event, event.Text()})
	}
	return history
}

// Text is what a line says after its verb. The shell's form leaves out the object,
// which is all that a line such as CLAIMED has, so the other verbs put it first.
func (e Event) Text() string {
	if isNarrative(e.Verb) && e.Payload != "" {
		return e.Payload + " — " + e.FreeText
	}
	head := e.Payload
	if !isNarrative(e.Verb) && !strings.HasPrefix(e.Object, register.LanePrefix) {
		head = joinPresent(" ", e.Object, e.Ref, e.Payload)
	}
	return joinPresent(" — ", head, e.FreeText)
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func (r Register) historyLines(ctx context.Context, filter HistoryFilter) ([]record.LogLine, error) {
	switch {
	case filter.Lane != "":
		lane, err := r.FindLane(ctx, filter.Lane)
		if err != nil {
			return nil, err
		}
		return r.linesOf(ctx, lane)
	case filter.Repo != "":
		return r.linesOfRepo(ctx, filter.Repo)
	case filter.EveryVerb:
		tables, err := r.Records.Tables(ctx, record.LogLines)
		return tables.LogLines, err
	}
	lines, err := r.unreadable(ctx)
	for _, verb := range []string{register.Noted, register.Ruled} {
		if err != nil {
			break
		}
		var loaded []record.LogLine
		loaded, err = r.Records.LinesWithVerb(ctx, verb)
		lines = append(lines, only(loaded, func(line *record.LogLine) bool { return line.Readable() && record.Value(line.Verb) == verb })...)
	}
	return lines, err
}

func (r Register) linesOfRepo(ctx context.Context, repo string) ([]record.LogLine, error) {
	directory, err := r.Directory(ctx)
	if err != nil {
		return nil, err
	}
	lanes, err := r.distinctLanes(ctx)
	if err != nil {
		return nil, err
	}
	var all Identity
	for _, lane := range lanes {
		known := directory.lanes[register.Fold(record.Value(lane.Lane))]
		if known != nil && lane.Home != nil && r.Repos.Key(*lane.Home) == r.Repos.Key(repo) {
			all.Logs = append(all.Logs, known.Logs...)
		}
	}
	return r.linesOf(ctx, all)
}

// unreadable returns the log lines that failed the grammar.
func (r Register) unreadable(ctx context.Context) ([]record.LogLine, error) {
	lines, err := r.Records.UnreadableLines(ctx)
	return only(lines, func(line *record.LogLine) bool { return !line.Readable() }), err
}

// only copies, because the records may be shared.
func only(lines []record.LogLine, pass func(*record.LogLine) bool) (kept []record.LogLine) {
	for i := range lines {
		if pass(&lines[i]) {
			kept = append(kept, lines[i])
		}
	}
	return kept
}

func unreadableWarnings(lines []record.LogLine) (warnings []string) {
	byFile := map[string][]register.Unreadable{}
	for _, line := range only(lines, func(line *record.LogLine) bool { return !line.Readable() }) {
		path := record.Value(line.File)
		byFile[path] = append(byFile[path], register.Unreadable{Ordinal: record.Value(line.Ordinal), Why: record.Value(line.UnreadableWhy)})
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		slices.SortFunc(byFile[path], func(a, b register.Unreadable) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
		warnings = append(warnings, register.Warnings(path, byFile[path])...)
	}
	return warnings
}
