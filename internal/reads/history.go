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
	rules.Act
	Text string `json:"text"`
}

// History asks for one lane's lines in file order, or several lanes' by stamp, as the toolkit prints them.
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
	_, err := Settings{}.Window(time.Now(), q.Since, "")
	return err
}

// Ask is a Question.
func (q History) Ask(ctx context.Context, v *View) (Answer[HistoryLine], error) {
	answer := Answer[HistoryLine]{Nothing: "no NOTED or RULED line matches; --every-verb shows the others"}
	if q.EveryVerb {
		answer.Nothing = "no line matches"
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
	wanted.Logs, err = q.logs(ctx, v)
	if err != nil {
		return answer, err
	}
	lines, err := v.Rows.LogLines(ctx, wanted)
	readable := rules.Acts(lines)
	if q.Lane == "" {
		slices.SortFunc(readable, rules.ByStamp)
	}
	answer.Items = lists.Map(readable, func(line rules.Act) HistoryLine {
		return HistoryLine{v.Registers.Of(line.Source), line, historyText(line)}
	})
	answer.Warnings = v.unreadableWarnings(lines)
	if err == nil && len(readable) == 0 {
		err = v.checkRepo(ctx, q.Repo)
	}
	return answer, err
}

func (q History) logs(ctx context.Context, v *View) (logs []ident.Lane, _ error) {
	directories, err := v.Directories(ctx)
	if err != nil {
		return nil, err
	}
	lanes, err := q.lanes(ctx, v, directories)
	for _, lane := range lanes {
		found, _ := directories.Of(lane.Register).Find(lane.Name)
		names := found.Logs
		if q.Lane == "" || len(names) == 0 { // of one lane, the toolkit reads only its own log
			names = slices.Concat(names, found.FormerLogs)
		}
		logs = append(logs, lists.Map(names, lane.Register.Lane)...)
	}
	return logs, err
}

func (q History) lanes(ctx context.Context, v *View, directories ident.Directories) (lanes []ident.Lane, _ error) {
	switch {
	case q.Lane != "":
		lanes = v.listedLanes(directories, q.Lane)
		if len(lanes) == 0 {
			return nil, unknownLane(q.Lane, v.laneNames(directories, q.Lane))
		}
	case q.All:
		for _, r := range v.Registers {
			lanes = append(lanes, lists.Map(directories.Of(r).All(), r.Lane)...)
		}
	default:
		repo, err := v.RepoName(q.Repo)
		if err != nil {
			return nil, err
		}
		states, err := v.States(ctx)
		return lists.Where(slices.Collect(maps.Keys(states)), func(lane ident.Lane) bool { return record.Value(states[lane].Home) == repo }), err
	}
	return lanes, nil
}

// historyText is what a line says after its verb. The toolkit's form leaves out the object,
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
		warnings = append(warnings, register.Warnings(file.Register.Label()+file.File, byFile[file])...)
	}
	return warnings
}
