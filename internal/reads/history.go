package reads

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// HistoryLine is a log line with the text that the toolkit prints for it.
type HistoryLine struct {
	Register *ident.Register `json:"source,omitzero"`
	rules.LogEvent
	Text string `json:"text"`
}

// History asks for log lines as the toolkit prints them. Exactly one of Lane, Repo and All must be set. Repo selects
// the lanes whose home is that repository.
type History struct {
	Lane, Repo string
	All        bool
	Since      string
	// EveryVerb lists all the lines, and not only the NOTED and RULED ones.
	EveryVerb bool
}

// Validate checks the question's parameters, as far as that is possible without reading a register.
func (q History) Validate() error {
	if record.Flag(q.Lane != "")+record.Flag(q.All)+record.Flag(q.Repo != "") != 1 {
		return fault.BadInput.Errorf("history takes exactly one of <lane>, --all and --repo R")
	}
	_, err := Settings{}.Window(time.Now(), q.Since, "")
	return err
}

// Ask returns one lane's lines in file order, or several lanes' lines sorted by stamp.
func (q History) Ask(ctx context.Context, v *View) (Answer[HistoryLine], error) {
	answer := Answer[HistoryLine]{EmptyMessage: "no NOTED or RULED line matches; --every-verb shows the others"}
	if q.EveryVerb {
		answer.EmptyMessage = "no line matches"
	}
	if err := q.Validate(); err != nil {
		return answer, err
	}
	window, err := v.Window(v.Now, q.Since, "")
	if err != nil {
		return answer, err
	}
	wanted := loader.LineFilter{NarrativeOnly: !q.EveryVerb}
	if q.Since != "" {
		wanted.Since = register.Stamp(time.Unix(window.Since, 0))
	}
	wanted.Logs, err = q.logsToRead(ctx, v)
	if err != nil {
		return answer, err
	}
	lines, err := v.Rows.LogLines(ctx, wanted)
	readable := rules.LogEvents(lines)
	if q.Lane == "" {
		slices.SortFunc(readable, rules.ByStamp)
	}
	answer.Items = lists.Map(readable, func(line rules.LogEvent) HistoryLine {
		return HistoryLine{v.Registers.Of(line.Source), line, historyText(line)}
	})
	answer.Warnings = v.unreadableWarnings(lines)
	if err == nil && len(readable) == 0 {
		err = v.checkRepoIsKnown(ctx, q.Repo)
	}
	return answer, err
}

// logsToRead returns the logs of the lanes that the question selects, each under the name of its file.
func (q History) logsToRead(ctx context.Context, v *View) (logsToRead []ident.Lane, _ error) {
	directories, err := v.Directories(ctx)
	if err != nil {
		return nil, err
	}
	lanes, err := q.selectedLanes(ctx, v, directories)
	for _, lane := range lanes {
		found, _ := directories.Of(lane.Register).Find(lane.Name)
		names := found.Logs
		// For a single lane, the toolkit reads only the log under the lane's present name. So the logs under former
		// names are added only for --all or --repo, or if the lane has no other log.
		if q.Lane == "" || len(names) == 0 {
			names = slices.Concat(names, found.FormerLogs)
		}
		logsToRead = append(logsToRead, lists.Map(names, lane.Register.Lane)...)
	}
	return logsToRead, err
}

// selectedLanes returns the lanes that the question's Lane, All or Repo selects.
func (q History) selectedLanes(ctx context.Context, v *View, directories ident.Directories) (selectedLanes []ident.Lane, _ error) {
	switch {
	case q.Lane != "":
		selectedLanes = v.lanesWithRowOrLog(directories, q.Lane)
		if len(selectedLanes) == 0 {
			return nil, unknownLaneError(q.Lane, v.laneSuggestions(directories, q.Lane))
		}
	case q.All:
		for _, r := range v.Registers {
			selectedLanes = append(selectedLanes, lists.Map(directories.Of(r).All(), r.Lane)...)
		}
	default:
		repo, err := v.RepoName(q.Repo)
		if err != nil {
			return nil, err
		}
		states, err := v.States(ctx)
		return lists.Where(slices.Collect(maps.Keys(states)), func(lane ident.Lane) bool { return record.Value(states[lane].Home) == repo }), err
	}
	return selectedLanes, nil
}

// historyText returns the text to print after a line's verb. NOTED and RULED lines get the toolkit's form, which leaves
// out the object. For any other verb the text starts with the object, since a line such as CLAIMED may have nothing
// else to show.
func historyText(e rules.LogEvent) string {
	if register.IsNarrative(e.Verb) && e.Payload != "" {
		return e.Payload + " — " + e.FreeText
	}
	head := e.Payload
	if !register.IsNarrative(e.Verb) && !strings.HasPrefix(e.Object, register.LanePrefix) {
		head = rules.JoinNonEmpty(" ", e.Object, e.Ref, e.Payload)
	}
	return rules.JoinNonEmpty(" — ", head, e.FreeText)
}

// unreadableWarnings returns the warnings that the toolkit prints about the unreadable lines among lines, file by file.
func (v *View) unreadableWarnings(lines []record.LogLine) (warnings []string) {
	byFile := map[ident.Line][]register.Unreadable{}
	for i := range lines {
		if line := &lines[i]; !line.Readable() {
			file := v.Registers.Of(line.Source).Line(record.Value(line.File), 0)
			byFile[file] = append(byFile[file], register.Unreadable{Ordinal: record.Value(line.Ordinal), Why: record.Value(line.UnreadableWhy)})
		}
	}
	for _, file := range slices.SortedFunc(maps.Keys(byFile), ident.Line.Compare) {
		slices.SortFunc(byFile[file], func(a, b register.Unreadable) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
		warnings = append(warnings, register.UnreadableLineWarnings(file.Register.Label()+file.File, byFile[file])...)
	}
	return warnings
}
