package finding

import (
	"slices"

	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// Presumption is an open line that is taken to be about a repository which the rules do not read in it.
type Presumption struct {
	OnMain
	Kind, Presumed string
}

// Presumptions has one for each such line. A bare name makes one only beside another open line that it meets.
func (u *Unsettled) Presumptions() (found []Presumption) {
	var lines []Presumption
	for _, l := range lists.Where(u.Landings, func(l *Landing) bool { return l.Row.Withdrawn == 0 }) {
		lines = append(lines, Presumption{OnMain: l.OnMain, Kind: register.Landing})
	}
	for _, freeze := range u.Freezes {
		lines = append(lines, Presumption{OnMain: freeze.OnMain, Kind: register.Hold})
	}
	var named rules.ByMains[string]
	for _, repo := range lists.Distinct(lines, func(line Presumption) rules.Mains { return line.Mains }) {
		for _, name := range append([]string{repo.Named}, repo.Presumed()...) {
			named.Add(rules.Mains{Named: name}, name)
		}
	}
	for _, line := range lists.Where(lines, func(line Presumption) bool { return !line.Mains.IsPlain() }) {
		others := lists.Where(append(line.Mains.Presumed(), named.On(line.Mains)...), func(repo string) bool {
			met, _ := line.Mains.Meet(rules.Mains{Named: repo})
			return met == repo && repo != line.Repo
		})
		if len(others) > 0 {
			found = append(found, Presumption{line.OnMain, line.Kind, others[0]})
		}
	}
	return found
}

// HasUnplainLine reports whether any line may be about a repository under another name than its own.
func (u *Unsettled) HasUnplainLine() bool {
	return slices.ContainsFunc(u.Landings, func(l *Landing) bool { return !l.Mains.IsPlain() }) ||
		slices.ContainsFunc(u.Freezes, func(f *Freeze) bool { return !f.Mains.IsPlain() })
}

// Presuming ends a sentence about two lines that meet only by a presumption.
func Presuming(repo string, certain bool) string {
	if certain {
		return ""
	}
	return "; it is presumed that both mean " + quote.Clip(repo, 120)
}
