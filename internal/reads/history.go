package reads

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// HistoryLine is a log line with the text that the shell prints for it.
type HistoryLine struct {
	From
	rules.Act
	Text string `json:"text"`
}

// History asks for one lane's lines in file order, or several lanes' by stamp, as the shell prints them.
type History struct {
	Lane, Repo string
	All        bool
	Since      string
	EveryVerb  bool
}

// Validate finds what is wrong with the question, without a register to ask.
func (q History) Validate() error {
	if record.Flag(q.Lane != "")+record.Flag(q.All)+record.Flag(q.Repo != "") != 1 {
		return fault.BadInput.Errorf("history takes exactly one of <lane>, --all and --repo R")
	}
	_, err := new(View).window(q.Since, "")
	return err
}

// Ask is a Question.
func (q History) Ask(ctx context.Context, v *View) (Answer[HistoryLine], error) {
	answer := Answer[HistoryLine]{Nothing: "no NOTED or RULED line matches; --every-verb shows the others", merge: q.merge}
	if q.EveryVerb {
		answer.Nothing = "no line matches"
	}
	if err := q.Validate(); err != nil {
		return answer, err
	}
	window, err := v.window(q.Since, "")
	if err != nil {
		return answer, err
	}
	logs, err := q.logs(ctx, v)
	if err == nil && q.Since != "" && q.Lane == "" {
		logs, err = v.rows.LogsActiveSince(ctx, logs, window.Since)
	}
	if err != nil {
		return answer, err
	}
	lines, err := v.rows.LinesOfLogs(ctx, logs, !q.EveryVerb)
	var since string
	if q.Since != "" {
		since = register.Stamp(time.Unix(window.Since, 0))
	}
	events := slices.DeleteFunc(rules.Acts(lines), func(e rules.Act) bool {
		return !q.EveryVerb && !register.IsNarrative(e.Verb) || register.PadStamp(e.UTC) < since
	})
	if q.Lane == "" {
		slices.SortFunc(events, rules.ByStamp)
	}
	for _, event := range events {
		answer.Items = append(answer.Items, HistoryLine{Act: event, Text: historyText(event)})
	}
	answer.Warnings = unreadableWarnings(lines)
	if err == nil && len(events) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

func (q History) logs(ctx context.Context, v *View) ([]string, error) {
	if q.Lane != "" {
		lane, err := v.FindLane(ctx, q.Lane)
		if len(lane.Logs) == 0 { // the shell reads only a lane's own log
			return lane.FormerLogs, err
		}
		return lane.Logs, err
	}
	directory, err := v.Directory(ctx)
	if err != nil {
		return nil, err
	}
	names := directory.All()
	if q.Repo != "" {
		var states []record.LaneState
		states, err = v.laneStates(ctx)
		repo := v.repoName(q.Repo)
		atHome := lists.Where(states, func(state record.LaneState) bool { return record.Value(state.Home) == repo })
		names = lists.Distinct(atHome, func(state record.LaneState) string { return state.Lane })
	}
	var logs []string
	for _, name := range names {
		lane, _ := directory.Find(name)
		logs = append(append(logs, lane.Logs...), lane.FormerLogs...)
	}
	return logs, err
}

// historyText is what a line says after its verb. The shell's form leaves out the object,
// which is all that a line such as CLAIMED has, so the other verbs put it first.
func historyText(e rules.Act) string {
	if register.IsNarrative(e.Verb) && e.Payload != "" {
		return e.Payload + " — " + e.FreeText
	}
	head := e.Payload
	if !register.IsNarrative(e.Verb) && !strings.HasPrefix(e.Object, register.LanePrefix) {
		head = rules.JoinPresent(" ", e.Object, e.Ref, e.Payload)
	}
	return rules.JoinPresent(" — ", head, e.FreeText)
}

func unreadableWarnings(lines []record.LogLine) (warnings []string) {
	byFile := map[string][]register.Unreadable{}
	for i := range lines {
		if line := &lines[i]; !line.Readable() {
			path := record.Value(line.File)
			byFile[path] = append(byFile[path], register.Unreadable{Ordinal: record.Value(line.Ordinal), Why: record.Value(line.UnreadableWhy)})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		slices.SortFunc(byFile[path], func(a, b register.Unreadable) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
		warnings = append(warnings, register.Warnings(path, byFile[path])...)
	}
	return warnings
}
