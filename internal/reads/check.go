package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// lostLine is a line that was meant to say something, and that no tool acts on.
type lostLine struct {
	File    string
	Ordinal int64
	Line    string
	// Cause is in a person's words. Why is the shell's reason, for a log's line.
	Cause, Why string
}

func isLostInRegister(problem record.RegisterProblem) bool {
	return problem.File == register.RegisterPath && (problem.Kind == rules.NearMiss || problem.Kind == rules.RunTogether)
}

// unreadableLines explains each unreadable log line.
func (v *View) unreadableLines(ctx context.Context) ([]lostLine, error) {
	rows, err := v.rows.UnreadableLines(ctx)
	lines := make([]lostLine, len(rows))
	for i, row := range rows {
		line := register.Line{Ordinal: record.Value(row.Ordinal), Raw: record.Value(row.Raw)}
		lines[i] = lostLine{record.Value(row.File), line.Ordinal, line.Raw, register.Diagnose(line), record.Value(row.UnreadableWhy)}
	}
	return lines, err
}

// lostLines adds to those the landings and freezes that do not count, and perhaps the log lines that ran together, in file order.
func (v *View) lostLines(ctx context.Context, runTogetherInLogs bool) ([]lostLine, error) {
	lines, err := v.unreadableLines(ctx)
	if err != nil {
		return nil, err
	}
	problems, err := v.rows.Problems(ctx)
	slices.SortFunc(problems, func(a, b record.RegisterProblem) int { return cmp.Compare(a.RecordID, b.RecordID) })
	for _, problem := range problems {
		if isLostInRegister(problem) || runTogetherInLogs && problem.Kind == rules.RunTogether {
			lines = append(lines, lostLine{File: problem.File, Ordinal: problem.Ordinal, Line: problem.Raw, Cause: problem.Problem})
		}
	}
	inFileOrder := func(a, b lostLine) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal)) }
	slices.SortStableFunc(lines, inFileOrder)
	return slices.CompactFunc(lines, func(a, b lostLine) bool { return inFileOrder(a, b) == 0 }), err
}

// Problem is one that check finds.
type Problem struct {
	From
	rules.Problem
}

// Check asks what the shell will misread or pass over, in file order.
type Check struct{}

// Ask is a Question.
func (Check) Ask(ctx context.Context, v *View) (Answer[Problem], error) {
	answer := Answer[Problem]{merge: mergeProblems}
	for _, find := range []func(context.Context) ([]rules.Problem, error){v.lineProblems, v.rosterProblems, v.takeoverCycles, v.agelessLines} {
		problems, err := find(ctx)
		if err != nil {
			return answer, err
		}
		for _, problem := range problems {
			answer.Items = append(answer.Items, Problem{Problem: problem})
		}
	}
	slices.SortFunc(answer.Items, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ordinal, b.Ordinal), cmp.Compare(a.Kind, b.Kind))
	})
	return answer, nil
}

func (v *View) lineProblems(ctx context.Context) (problems []rules.Problem, _ error) {
	unreadable, err := v.unreadableLines(ctx)
	if err != nil {
		return nil, err
	}
	for _, line := range unreadable {
		problems = append(problems, rules.Problem{
			File: line.File, Ordinal: line.Ordinal, Kind: rules.Unreadable, Problem: fmt.Sprintf("unreadable: %s (%s)", line.Cause, line.Why),
		})
	}
	rows, err := v.rows.Problems(ctx)
	if v.aliasFiles != nil {
		// The shell reads these, and not the landed file, of which the index has the problems.
		rows = slices.DeleteFunc(rows, func(row record.RegisterProblem) bool { return row.File == register.ReposPath })
		for _, file := range v.aliasFiles {
			rows = append(rows, rules.RepoAliasProblems(file.Path, file.Text)...)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row.Kind == rules.ForeignRelease {
			ending, err := v.lineThatWouldRelease(ctx, row)
			if err != nil {
				return nil, err
			}
			if ending == "" {
				continue
			}
			row.Problem += "; this would end it: " + ending
		}
		problems = append(problems, rules.Problem{File: row.File, Ordinal: row.Ordinal, Kind: row.Kind, Problem: row.Problem})
	}
	return problems, nil
}

// lineThatWouldRelease is empty unless the freeze that a foreign release was meant for is still open.
func (v *View) lineThatWouldRelease(ctx context.Context, release record.RegisterProblem) (string, error) {
	directory, err := v.Directory(ctx)
	if err != nil {
		return "", err
	}
	open, err := v.loadUnsettled(ctx)
	entry, _ := register.ParseEntry(release.Raw)
	lane, repo := directory.Present(register.LaneSpokenFor(release.Raw)), v.repos.Key(rules.FrozenRepo(entry, release.Raw, v.repos))
	meant := lists.Where(open.Freezes, func(row record.Freeze) bool {
		return row.Lane == lane && row.Ordinal < release.Ordinal && matches(repo, record.Value(row.Repo))
	})
	if len(meant) == 0 {
		return "", err
	}
	freeze := slices.MaxFunc(meant, func(a, b record.Freeze) int { return cmp.Compare(a.LastHoldOrdinal, b.LastHoldOrdinal) })
	line := fmt.Sprintf("%s — lane %s, %s", register.HoldReleased, freeze.WrittenLane, cmp.Or(entry.UTC, "<stamp>"))
	if freeze.RepoSpelling != nil {
		line += ": " + *freeze.RepoSpelling + " main"
	}
	return line, err
}

// agelessLines reports what is open and cannot go stale, since its stamp is missing or ahead. One that is not in the calendar has a problem already.
func (v *View) agelessLines(ctx context.Context) (problems []rules.Problem, _ error) {
	report := func(file string, ordinal int64, verb, stamp string) {
		t, inCalendar := register.StampTime(stamp)
		switch {
		case stamp == "":
			problems = append(problems, rules.Problem{File: file, Ordinal: ordinal, Kind: "no-stamp",
				Problem: "this open " + verb + " has no stamp, so it never goes stale; end it, and write it again with one"})
		case inCalendar && t.Sub(v.Now) > rules.ClockSlack:
			problems = append(problems, rules.Problem{File: file, Ordinal: ordinal, Kind: "future-stamp",
				Problem: "this open " + verb + " is stamped " + stamp + ", which is ahead, so it does not go stale; check that clock, end it, and write it again"})
		}
	}
	open, err := v.openLandings(ctx)
	if err != nil {
		return nil, err
	}
	for _, line := range lists.Where(open, func(l Landing) bool { return l.Kind != register.Landed }) {
		report(register.RegisterPath, line.Ordinal, line.Kind, record.Value(line.UTC))
	}
	positions, err := v.openPositions(ctx, "")
	for _, hold := range lists.Where(positions, func(h Hold) bool { return h.Holds }) {
		report(hold.File, hold.Ordinal, hold.Verb, hold.UTC)
	}
	return problems, err
}

func (v *View) rosterProblems(ctx context.Context) ([]rules.Problem, error) {
	roster, err := v.rows.Roster(ctx)
	if err != nil {
		return nil, err
	}
	problems := rules.RosterProblems(roster)
	hasTable := slices.ContainsFunc(roster.Lanes, func(lane record.Lane) bool {
		return lane.StatePhrase != nil && record.Value(lane.RowFile) == register.RegisterPath
	})
	if !hasTable { // a new register has only the table's header
		err = v.rows.EachLine(ctx, nil, func(path string, line register.Line) {
			hasTable = hasTable || path == register.RegisterPath && register.IsTableHeader(line.Clean())
		})
	}
	if !hasTable {
		problems = append(problems, rules.Problem{
			File: register.RegisterPath, Ordinal: 1, Kind: "no-table",
			Problem: "the file has no table of seven cells, so no lane has a row or a state in it; restore the table, or check that this is the register",
		})
	}
	return problems, err
}

// takeoverCycles reports each object's once, at the first of its lines.
func (v *View) takeoverCycles(ctx context.Context) (problems []rules.Problem, _ error) {
	positions, err := v.openPositions(ctx, "")
	for _, members := range lists.GroupBy(lists.Where(positions, func(h Hold) bool { return h.InCycle }), func(h Hold) string { return h.Object }) {
		lanes := lists.Distinct(members, func(h Hold) string { return h.Lane })
		problems = append(problems, rules.Problem{
			File: members[0].File, Ordinal: members[0].Ordinal, Kind: "takeover-cycle",
			Problem: fmt.Sprintf("takeover cycle: %s took %s from each other, so the shell shows no holder; all but one must write RELEASED",
				strings.Join(lanes, ", "), members[0].Object),
		})
	}
	return problems, err
}
