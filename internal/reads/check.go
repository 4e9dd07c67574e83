package reads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Problem is one that check finds.
type Problem struct {
	Register *ident.Register `json:"source,omitzero"`
	rules.Problem
}

// Line is where it is.
func (p Problem) Line() ident.Line { return p.Register.Line(p.File, p.Ordinal) }

func problemAt(line ident.Line, kind, text string) Problem {
	return Problem{line.Register, rules.Problem{File: line.File, Ordinal: line.Ordinal, Kind: kind, Problem: text}}
}

// Check asks what the toolkit will misread or pass over, in file order.
type Check struct{}

// Ask is a Question.
func (Check) Ask(ctx context.Context, v *View) (answer Answer[Problem], _ error) {
	for _, find := range []func(context.Context) ([]Problem, error){v.lineProblems, v.rosterProblems, v.takeoverCycles, v.agelessLines, v.presumptions} {
		problems, err := find(ctx)
		if err != nil {
			return answer, err
		}
		answer.Items = append(answer.Items, problems...)
	}
	slices.SortFunc(answer.Items, func(a, b Problem) int { return cmp.Or(a.Line().Compare(b.Line()), cmp.Compare(a.Kind, b.Kind)) })
	return answer, nil
}

func (v *View) lineProblems(ctx context.Context) (problems []Problem, _ error) {
	unreadable, err := v.unreadableInLogs(ctx)
	if err != nil {
		return nil, err
	}
	for _, line := range unreadable {
		problems = append(problems, problemAt(line.Line, rules.Unreadable, fmt.Sprintf("unreadable: %s (%s)", line.Cause, line.Why)))
	}
	rows, err := v.problems(ctx)
	if err != nil {
		return nil, err
	}
	for _, row := range lists.Where(rows, func(row record.RegisterProblem) bool { return row.Kind != rules.CREndings }) { // cr says it
		line := v.lineWith(row)
		if row.Kind == rules.ForeignRelease {
			ending, err := v.lineThatWouldRelease(ctx, line, row.Raw)
			if err != nil {
				return nil, err
			}
			if ending == "" {
				continue
			}
			row.Problem += "; this would end it: " + ending
		}
		problems = append(problems, problemAt(line, row.Kind, row.Problem))
	}
	return problems, nil
}

// lineThatWouldRelease is empty unless the freeze that a foreign release was meant for is still open.
func (v *View) lineThatWouldRelease(ctx context.Context, release ident.Line, text string) (string, error) {
	directories, err := v.Directories(ctx)
	if err != nil {
		return "", err
	}
	open, err := v.Unsettled(ctx)
	own := release.Register
	entry, _ := register.ParseEntry(text)
	lane, repo := directories.Present(own, register.LaneSpokenFor(text)), own.Shared.Key(rules.FrozenRepo(entry, text, own.Own))
	meant := lists.Where(open.Freezes, func(f *finding.Freeze) bool {
		return f.PresentLane == lane && f.Line.Ordinal < release.Ordinal && matches(repo, f.Repo)
	})
	if len(meant) == 0 {
		return "", err
	}
	freeze := slices.MaxFunc(meant, func(a, b *finding.Freeze) int { return cmp.Compare(a.Row.LastHoldOrdinal, b.Row.LastHoldOrdinal) }).Row
	line := fmt.Sprintf("%s — lane %s, %s", register.HoldReleased, freeze.WrittenLane, cmp.Or(entry.UTC, "<stamp>"))
	if freeze.RepoSpelling != nil {
		line += ": " + *freeze.RepoSpelling + " main"
	}
	return line, err
}

// agelessLines reports what is open and cannot go stale, since its stamp is missing or ahead. One that is not in the calendar has a problem already.
func (v *View) agelessLines(ctx context.Context) (problems []Problem, _ error) {
	report := func(line ident.Line, verb, stamp string) {
		switch {
		case stamp == "":
			problems = append(problems, problemAt(line, "no-stamp", "this open "+verb+" has no stamp, so it never goes stale; end it, and write it again with one"))
		case register.Epoch(stamp) != nil && !v.Clock().Believes(stamp):
			problems = append(problems, problemAt(line, "future-stamp",
				"this open "+verb+" is stamped "+stamp+", which is ahead, so it does not go stale; check that clock, end it, and write it again"))
		}
	}
	open, err := v.openLandings(ctx)
	if err != nil {
		return nil, err
	}
	for _, l := range lists.Where(open, func(l Landing) bool { return l.Kind != register.Landed }) {
		report(l.Line(), l.Kind, record.Value(l.UTC))
	}
	holds, err := v.openHolds(ctx, nil)
	for _, hold := range lists.Where(holds, func(h *finding.Hold) bool { return h.Holds }) {
		report(hold.Line(), hold.Verb, hold.UTC)
	}
	return problems, err
}

// presumptions reports the open lines that incidents take to be about more than the toolkit and `landings` do.
func (v *View) presumptions(ctx context.Context) ([]Problem, error) {
	open, err := v.Unsettled(ctx)
	return lists.Map(open.Presumptions(), func(p finding.Presumption) Problem {
		phrase := p.Presumed + " main"
		if p.Kind == register.Landing {
			phrase = "into " + phrase
		}
		mend := fmt.Sprintf("end it and write it again with `%s`, in a line of its own and whatever the trunk is called", phrase)
		if name := p.Presumed[strings.LastIndex(p.Presumed, "/")+1:]; name != p.Presumed && slices.Contains(p.Mains.All(), name) {
			mend = fmt.Sprintf("add the alias `%s<TAB>%s` to %s, or %s", name, p.Presumed, register.ReposPath, mend)
		}
		return problemAt(p.Line, "presumed-repo", fmt.Sprintf("this open %s is presumed to be about %s, though the rules read %s in it; to make that certain, %s",
			p.Kind, p.Presumed, cmp.Or(p.Spelling, "no repository"), mend))
	}), err
}

// rosterProblems takes each register by itself, since each has a table and aliases of its own.
func (v *View) rosterProblems(ctx context.Context) (problems []Problem, _ error) {
	roster, err := v.Rows.Roster(ctx)
	if err != nil {
		return nil, err
	}
	lanes := lists.GroupBy(roster.Lanes, func(row record.Lane) string { return row.Source })
	files := lists.GroupBy(roster.SourceFiles, func(row record.SourceFile) string { return row.Source })
	aliases := lists.GroupBy(roster.LaneAliases, func(row record.LaneAlias) string { return row.Source })
	for _, r := range v.Registers {
		for _, problem := range rules.RosterProblems(record.Set{Lanes: lanes[r.Source], SourceFiles: files[r.Source], LaneAliases: aliases[r.Source]}) {
			problems = append(problems, Problem{r, problem})
		}
	}
	return problems, nil
}

// takeoverCycles reports each object's once, at the first of its lines.
func (v *View) takeoverCycles(ctx context.Context) (problems []Problem, _ error) {
	type spelling struct {
		in     *ident.Register
		object string
	}
	holds, err := v.openHolds(ctx, nil)
	inCycles := lists.Where(holds, func(h *finding.Hold) bool { return h.InCycle })
	for _, members := range lists.GroupBy(inCycles, func(h *finding.Hold) spelling { return spelling{h.Register, h.Object} }) {
		lanes := ident.Names(lists.Distinct(members, (*finding.Hold).Writer))
		problems = append(problems, problemAt(members[0].Line(), "takeover-cycle", fmt.Sprintf(
			"takeover cycle: %s took %s from each other, so the toolkit shows no holder; all but one must write RELEASED", strings.Join(lanes, ", "), members[0].Object)))
	}
	return problems, err
}
