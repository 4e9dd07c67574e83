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

// Problems returns what the toolkit will misread or pass over, in file order. The facts need the directories, what is
// unsettled and every hold. The roster has the rows of loader.Rows.Roster.
func (f *Facts) Problems(flaws Flaws, roster record.Set) []Problem {
	all := slices.Concat(f.lineProblems(flaws), rosterProblems(flaws.Registers, roster), f.takeoverCycles(), f.agelessLines(), f.presumedRepos())
	slices.SortFunc(all, func(a, b Problem) int { return cmp.Or(a.Line().Compare(b.Line()), cmp.Compare(a.Kind, b.Kind)) })
	return all
}

func (f *Facts) lineProblems(flaws Flaws) (problems []Problem) {
	for _, line := range flaws.failingTheGrammar() {
		problems = append(problems, problemAt(line.Line, rules.Unreadable, fmt.Sprintf("unreadable: %s (%s)", line.Cause, line.Why)))
	}
	for _, row := range flaws.Problems {
		line := flaws.lineOf(row)
		switch row.Kind {
		case rules.CREndings: // The file's problem of the kind cr says it.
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

// lineThatWouldRelease is empty unless the freeze that a foreign release was meant for is still open.
func (f *Facts) lineThatWouldRelease(release ident.Line, text string) string {
	own := release.Register
	entry, _ := register.ParseEntry(text)
	lane, repo := f.Directories.Present(own, register.LaneSpokenFor(text)), own.Shared.Key(rules.FrozenRepo(entry, text, own.Own))
	meant := lists.Where(f.Freezes, func(freeze *Freeze) bool {
		return freeze.PresentLane == lane && freeze.Line.Ordinal < release.Ordinal && (repo == "" || repo == freeze.Repo)
	})
	if len(meant) == 0 {
		return ""
	}
	freeze := slices.MaxFunc(meant, func(a, b *Freeze) int { return cmp.Compare(a.Row.LastHoldOrdinal, b.Row.LastHoldOrdinal) }).Row
	line := fmt.Sprintf("%s — lane %s, %s", register.HoldReleased, freeze.WrittenLane, cmp.Or(entry.UTC, "<stamp>"))
	if freeze.RepoSpelling != nil {
		line += ": " + *freeze.RepoSpelling + " main"
	}
	return line
}

// agelessLines reports what is open and cannot go stale, since its stamp is missing or ahead.
// A stamp that is not in the calendar has a problem already.
func (f *Facts) agelessLines() (problems []Problem) {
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

// presumedRepos reports the open lines that incidents take to be about more than the toolkit and `landings` do.
func (f *Facts) presumedRepos() []Problem {
	return lists.Map(f.Presumptions(), func(p Presumption) Problem {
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

// rosterProblems takes each register by itself, since each has a table and aliases of its own.
func rosterProblems(registers ident.Registers, roster record.Set) (problems []Problem) {
	lanes := lists.GroupBy(roster.Lanes, func(row record.Lane) string { return row.Source })
	files := lists.GroupBy(roster.SourceFiles, func(row record.SourceFile) string { return row.Source })
	aliases := lists.GroupBy(roster.LaneAliases, func(row record.LaneAlias) string { return row.Source })
	for _, r := range registers {
		for _, problem := range rules.RosterProblems(record.Set{Lanes: lanes[r.Source], SourceFiles: files[r.Source], LaneAliases: aliases[r.Source]}) {
			problems = append(problems, Problem{r, problem})
		}
	}
	return problems
}

// takeoverCycles reports each object's once, at the first of its lines.
func (f *Facts) takeoverCycles() (problems []Problem) {
	type spelling struct {
		in     *ident.Register
		object string
	}
	inCycles := lists.Where(f.Holds, func(h *Hold) bool { return h.InCycle })
	for _, members := range lists.GroupBy(inCycles, func(h *Hold) spelling { return spelling{h.Register, h.Object} }) {
		lanes := ident.Names(lists.Distinct(members, (*Hold).Writer))
		problems = append(problems, problemAt(members[0].Line(), "takeover-cycle", fmt.Sprintf(
			"takeover cycle: %s took %s from each other, so the toolkit shows no holder; all but one must write RELEASED", strings.Join(lanes, ", "), members[0].Object)))
	}
	return problems
}
