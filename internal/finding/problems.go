package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Problem is a flaw in a register that the check command reports.
type Problem struct {
	Register *ident.Register `json:"source,omitzero"`
	rules.Problem
}

// Line returns the location of the line that has the problem.
func (p Problem) Line() ident.Line { return p.Register.Line(p.File, p.Ordinal) }

func problemAt(line ident.Line, kind, text string) Problem {
	return Problem{line.Register, rules.Problem{File: line.File, Ordinal: line.Ordinal, Kind: kind, Problem: text}}
}

// Problems returns what the toolkit will misread or skip, in file order. The facts must have Directories, OpenOnMains
// and every hold loaded. roster holds the rows of the lanes table, the list of files and the lane aliases.
func (f *Facts) Problems(flaws Flaws, roster record.Set) []Problem {
	all := slices.Concat(f.lineProblems(flaws), laneTableAndNameProblems(flaws.Registers, roster), f.takeoverCycleProblems(), f.neverStaleProblems(), f.presumedRepoProblems())
	slices.SortFunc(all, func(a, b Problem) int { return cmp.Or(a.Line().Compare(b.Line()), cmp.Compare(a.Kind, b.Kind)) })
	return all
}

func (f *Facts) lineProblems(flaws Flaws) (problems []Problem) {
	for _, line := range flaws.linesFailingGrammar() {
		problems = append(problems, problemAt(line.Line, rules.Unreadable, fmt.Sprintf("unreadable: %s (%s)", line.Cause, line.Why)))
	}
	for _, row := range flaws.Problems {
		line := flaws.lineOf(row)
		switch row.Kind {
		case rules.CREndings: // The same file has a problem of the kind "cr", which already reports this.
		case rules.ForeignRelease:
			if ending := f.lineThatWouldRelease(line, row.Raw); ending != "" {
				problems = append(problems, problemAt(line, row.Kind, row.Problem+"; this would end it: "+ending))
			}
		default:
			problems = append(problems, problemAt(line, row.Kind, row.Problem))
		}
	}
	return problems
}

// lineThatWouldRelease takes a HOLD RELEASED line that one lane wrote for another lane's freeze, which has no effect.
// It returns the text of a line that would really end that freeze, or "" if the freeze is no longer open.
func (f *Facts) lineThatWouldRelease(release ident.Line, text string) string {
	reg := release.Register
	entry, _ := register.ParseEntry(text)
	lane, repo := f.Directories.Present(reg, register.LaneSpokenFor(text)), reg.SharedAliases.Key(rules.FrozenRepo(entry, text, reg.OwnAliases))
	candidates := lists.Where(f.Freezes, func(freeze *Freeze) bool {
		return freeze.PresentLane == lane && freeze.Line.Ordinal < release.Ordinal && (repo == "" || repo == freeze.Repo)
	})
	if len(candidates) == 0 {
		return ""
	}
	freeze := slices.MaxFunc(candidates, func(a, b *Freeze) int { return cmp.Compare(a.Row.LastHoldOrdinal, b.Row.LastHoldOrdinal) }).Row
	line := fmt.Sprintf("%s — lane %s, %s", register.HoldReleased, freeze.WrittenLane, cmp.Or(entry.UTC, "<stamp>"))
	if freeze.RepoSpelling != nil {
		line += ": " + *freeze.RepoSpelling + " main"
	}
	return line
}

// neverStaleProblems reports the open landings, freezes and holds that cannot go stale, because their stamp is missing
// or in the future. A stamp that is no real date is already reported as another problem.
func (f *Facts) neverStaleProblems() (problems []Problem) {
	report := func(line ident.Line, verb, stamp string) {
		switch {
		case stamp == "":
			problems = append(problems, problemAt(line, "no-stamp", "this open "+verb+" has no stamp, so it never goes stale; end it, and write it again with one"))
		case register.Epoch(stamp) != nil && !f.Believes(stamp):
			problems = append(problems, problemAt(line, "future-stamp",
				"this open "+verb+" is stamped "+stamp+", which is ahead, so it does not go stale; check that clock, end it, and write it again"))
		}
	}
	for _, l := range f.Landings {
		report(l.Line, register.Landing, l.UTC)
	}
	for _, freeze := range f.Freezes {
		report(freeze.Line, register.Hold, freeze.UTC)
	}
	for _, hold := range lists.Where(f.Holds, func(h *Hold) bool { return h.Holds }) {
		report(hold.Line(), hold.Verb, hold.UTC)
	}
	return problems
}

// presumedRepoProblems reports each open landing or freeze whose repository is only presumed. The incidents command
// counts such a line for that repository, but the toolkit and the landings command do not.
func (f *Facts) presumedRepoProblems() []Problem {
	return lists.Map(f.Presumptions(), func(p PresumedLine) Problem {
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
	})
}

// laneTableAndNameProblems reports what is wrong with the lanes table, the names of the logs and the lane aliases. It
// checks each register separately, since each has its own.
func laneTableAndNameProblems(registers ident.Registers, roster record.Set) (problems []Problem) {
	lanes := lists.GroupBy(roster.Lanes, func(row record.Lane) string { return row.Source })
	files := lists.GroupBy(roster.SourceFiles, func(row record.SourceFile) string { return row.Source })
	aliases := lists.GroupBy(roster.LaneAliases, func(row record.LaneAlias) string { return row.Source })
	for _, r := range registers {
		for _, problem := range rules.LaneRowAndNameProblems(record.Set{Lanes: lanes[r.Source], SourceFiles: files[r.Source], LaneAliases: aliases[r.Source]}) {
			problems = append(problems, Problem{r, problem})
		}
	}
	return problems
}

// takeoverCycleProblems reports each cycle of takeovers once, at the first of its lines.
func (f *Facts) takeoverCycleProblems() (problems []Problem) {
	type spelling struct {
		register *ident.Register
		object   string
	}
	inCycles := lists.Where(f.Holds, func(h *Hold) bool { return h.InCycle })
	for _, members := range lists.GroupBy(inCycles, func(h *Hold) spelling { return spelling{h.Register, h.Object} }) {
		lanes := ident.Names(lists.Distinct(members, (*Hold).Writer))
		problems = append(problems, problemAt(members[0].Line(), "takeover-cycle", fmt.Sprintf(
			"takeover cycle: %s took %s from each other, so the toolkit shows no holder; all but one must write RELEASED", strings.Join(lanes, ", "), members[0].Object)))
	}
	return problems
}
