package finding

import (
	"slices"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Presumption is an open line that is taken to be about a repository which the rules do not read in it.
type Presumption struct {
	MainLine
	Kind, Presumed string
}

// Presumptions has one for each such line. A bare name makes one only beside another open line that it meets.
func (u *Unsettled) Presumptions() (found []Presumption) {
	var lines []Presumption
	for _, l := range u.Landings {
		if !l.IsWithdrawn() {
			lines = append(lines, Presumption{MainLine: l.MainLine, Kind: register.Landing})
		}
	}
	for _, freeze := range u.Freezes {
		lines = append(lines, Presumption{MainLine: freeze.MainLine, Kind: register.Hold})
	}
	var named []string
	for _, line := range lines {
		named = append(append(named, line.Repo), line.Mains.Presumed()...)
	}
	families := lists.GroupBy(lists.WithoutRepeats(named), rules.BareName)
	for _, line := range lists.Where(lines, func(line Presumption) bool { return !line.Mains.IsPlain() }) {
		meant := line.Mains.Presumed()
		for _, name := range line.Mains.All() {
			meant = append(meant, lists.First(families[name], 2)...) // One of two is not the line's own name.
		}
		if at := slices.IndexFunc(meant, func(repo string) bool { return repo != line.Repo }); at >= 0 {
			found = append(found, Presumption{line.MainLine, line.Kind, meant[at]})
		}
	}
	return found
}

// HasLineWithPresumedRepo reports whether any line may be about a repository under another name than its own.
func (u *Unsettled) HasLineWithPresumedRepo() bool {
	return slices.ContainsFunc(u.Landings, func(l *Landing) bool { return !l.Mains.IsPlain() }) ||
		slices.ContainsFunc(u.Freezes, func(f *Freeze) bool { return !f.Mains.IsPlain() })
}

// PresumptionClause ends a sentence about two lines that meet only by a presumption.
func PresumptionClause(repo string, certain bool) string {
	if certain {
		return ""
	}
	return "; it is presumed that both mean " + quote.Clip(repo, 120)
}

// IsPresumedIn reports whether a person would take an event to be in a repository, though the rules read none in it or another.
func IsPresumedIn(repo string, event *record.Event, registers ident.Registers) bool {
	return event.Presumed != nil && record.Value(event.Repo) != repo && rules.MainsOf(event.Repo, event.Presumed, registers.Of(event.Source).Shared).Has(repo)
}
