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

// PresumedLine is an open landing or freeze line, with a repository that we take it to be about although the toolkit
// does not read that repository in it. An example is a HOLD that says "acme/kiln master" for "acme/kiln main".
type PresumedLine struct {
	MainLine
	Kind, Presumed string
}

// Presumptions returns the open landings and freezes that are presumed to be about a repository. A bare repository
// name, such as kiln, counts only if another open line names it in full, as acme/kiln.
func (u *OpenOnMains) Presumptions() (found []PresumedLine) {
	var lines []PresumedLine
	for _, l := range u.Landings {
		if !l.IsWithdrawn() {
			lines = append(lines, PresumedLine{MainLine: l.MainLine, Kind: register.Landing})
		}
	}
	for _, freeze := range u.Freezes {
		lines = append(lines, PresumedLine{MainLine: freeze.MainLine, Kind: register.Hold})
	}
	var named []string
	for _, line := range lines {
		named = append(append(named, line.Repo), line.Mains.Presumed()...)
	}
	reposByBareName := lists.GroupBy(lists.WithoutRepeats(named), rules.BareName)
	for _, line := range lists.Where(lines, func(line PresumedLine) bool { return !line.Mains.IsUnambiguous() }) {
		candidates := line.Mains.Presumed()
		for _, name := range line.Mains.All() {
			// Two names are enough, since at least one of them differs from the line's own repository.
			candidates = append(candidates, lists.First(reposByBareName[name], 2)...)
		}
		if at := slices.IndexFunc(candidates, func(repo string) bool { return repo != line.Repo }); at >= 0 {
			found = append(found, PresumedLine{line.MainLine, line.Kind, candidates[at]})
		}
	}
	return found
}

// HasLineWithPresumedRepo reports whether any open landing or freeze has a presumed repository, or names its repository
// without the owner.
func (u *OpenOnMains) HasLineWithPresumedRepo() bool {
	return slices.ContainsFunc(u.Landings, func(l *Landing) bool { return !l.Mains.IsUnambiguous() }) ||
		slices.ContainsFunc(u.Freezes, func(f *Freeze) bool { return !f.Mains.IsUnambiguous() })
}

// PresumptionClause returns a clause that says two lines are only presumed to mean the same repository, for the end of
// a sentence about them. It returns "" if the match is certain.
func PresumptionClause(repo string, certain bool) string {
	if certain {
		return ""
	}
	return "; it is presumed that both mean " + quote.Clip(repo, 120)
}

// IsPresumedIn reports whether an event is presumed to be about repo, although the toolkit reads another repository in
// its line, or none.
func IsPresumedIn(repo string, event *record.Event, registers ident.Registers) bool {
	return event.Presumed != nil && record.Value(event.Repo) != repo && rules.MainsOf(event.Repo, event.Presumed, registers.Of(event.Source).SharedAliases).Has(repo)
}
