package finding

import (
	"cmp"
	"slices"
	"strings"

	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file finds the lines that were written but do not count, so that an answer can warn of them.

// Flaws holds the rows that say what is wrong with some registers' lines and files.
type Flaws struct {
	Registers ident.Registers
	// InLogs holds the log lines that fail the grammar, and Problems holds every other flaw.
	InLogs   []record.LogLine
	Problems []record.RegisterProblem
	// Lost holds the lost lines that no later line has replaced. It needs to be loaded only if HasBadObject is true.
	Lost []record.LostLine
}

func (f Flaws) lineOf(problem record.RegisterProblem) ident.Line {
	return f.Registers.Of(problem.Source).Line(problem.File, problem.Ordinal)
}

func isBadObject(problem record.RegisterProblem) bool { return problem.Kind == rules.BadObject }

// HasBadObject reports whether any log line has a malformed object, such as #41 without a repository.
func (f Flaws) HasBadObject() bool { return slices.ContainsFunc(f.Problems, isBadObject) }

// IsLostLandingOrFreezeLine reports whether a problem is about a line of LANES.md that was meant as a landing or a
// freeze, but does not count.
func IsLostLandingOrFreezeLine(problem record.RegisterProblem) bool {
	return problem.File == register.RegisterPath && (problem.Kind == rules.NearMiss || problem.Kind == rules.RunTogether)
}

// Unreadable returns the lines that do not count, in the logs and in LANES.md, and the files whose lines cannot be told
// apart. If runTogetherInLogs is true, it also returns each log line that is really two lines with no newline between
// them.
func (f Flaws) Unreadable(runTogetherInLogs bool) []Unreadable {
	lines := slices.Concat(f.linesFailingGrammar(), f.lostMereWordHolds(), f.IllegibleFiles())
	for _, problem := range f.Problems {
		if IsLostLandingOrFreezeLine(problem) || runTogetherInLogs && problem.Kind == rules.RunTogether {
			lines = append(lines, Unreadable{Line: f.lineOf(problem), Text: problem.Raw, Cause: problem.Problem})
		}
	}
	ident.SortByLineAndStamp(lines, func(line Unreadable) ident.Line { return line.Line }, func(line Unreadable) string { return register.StampOfLine(line.Text) })
	return slices.CompactFunc(lines, func(a, b Unreadable) bool { return a.Line == b.Line && a.WholeFile == b.WholeFile })
}

func (f Flaws) linesFailingGrammar() []Unreadable {
	return lists.Map(f.InLogs, func(row record.LogLine) Unreadable {
		line := register.Line{Ordinal: record.Value(row.Ordinal), Raw: record.Value(row.Raw)}
		return Unreadable{
			Line: f.Registers.Of(row.Source).Line(record.Value(row.File), line.Ordinal),
			Text: line.Raw, Cause: register.DiagnoseUnreadable(line), Why: record.Value(row.UnreadableWhy),
		}
	})
}

// lostMereWordHolds returns the log lines that hold a mere word in place of an object, and that no later line has
// replaced.
func (f Flaws) lostMereWordHolds() (lines []Unreadable) {
	isLost := lists.Set(lists.Map(f.Lost, func(row record.LostLine) ident.Line { return f.Registers.Of(row.Source).Line(row.File, row.Ordinal) }))
	for _, problem := range lists.Where(f.Problems, isBadObject) {
		if line := f.lineOf(problem); isLost[line] {
			lines = append(lines, Unreadable{Line: line, Text: problem.Raw, Cause: problem.Problem, MereWord: true})
		}
	}
	return lines
}

// IllegibleFiles returns one item for each file whose lines cannot be told apart. If a file has several such flaws, the
// item names the flaw that causes the others.
func (f Flaws) IllegibleFiles() []Unreadable {
	flaws := lists.Where(f.Problems, rules.MakesIllegible)
	slices.SortFunc(flaws, func(a, b record.RegisterProblem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Source, b.Source),
			cmp.Compare(record.Flag(a.Kind == rules.NoTable), record.Flag(b.Kind == rules.NoTable)), cmp.Compare(a.RecordID, b.RecordID))
	})
	flaws = slices.CompactFunc(flaws, func(a, b record.RegisterProblem) bool { return a.File == b.File && a.Source == b.Source })
	return lists.Map(flaws, func(flaw record.RegisterProblem) Unreadable {
		return Unreadable{Line: f.lineOf(flaw), Cause: flaw.Problem, WholeFile: true}
	})
}

// Mentions reports whether the line's text names an object, under any spelling or by its number alone, as in "#41".
func (line Unreadable) Mentions(object rules.Object) bool {
	text := register.Fold(line.Text)
	names := []string{register.Fold(object.Name), " #" + object.Number}
	if line.MereWord {
		names = append(names, " "+object.Number)
	}
	return slices.ContainsFunc(rules.ObjectsAmong(line.Text, line.Register.SharedAliases), func(named rules.Object) bool { return named.Key == object.Key }) ||
		slices.ContainsFunc(names, func(name string) bool {
			return strings.Trim(name, " #") != "" && slices.ContainsFunc(strings.Split(text, name)[1:], func(after string) bool { return after == "" || !register.IsDigits(after[:1]) })
		})
}

// MisspelledHoldMatcher recognises the holds that may have been meant for an object. For acme/kiln#20, those are the
// holds on 20, #20 or kiln#20, and any hold on a malformed object whose line mentions acme/kiln#20 or #20.
type MisspelledHoldMatcher struct {
	// Keys lists the objects whose holds should be loaded and passed to Include. It is empty if no line has a malformed
	// object.
	Keys            []string
	partialNames    []string
	mentioningLines map[ident.Line]bool
}

// MisspelledHoldsOf returns a matcher for the misspelled holds that may have been meant for an object.
func (f Flaws) MisspelledHoldsOf(object rules.Object) MisspelledHoldMatcher {
	if object.Number == "" || !f.HasBadObject() {
		return MisspelledHoldMatcher{}
	}
	_, name, _ := strings.Cut(object.Repo, "/")
	misspelled := MisspelledHoldMatcher{partialNames: []string{name + "#" + object.Number, "#" + object.Number, object.Number}, mentioningLines: map[ident.Line]bool{}}
	misspelled.Keys = slices.Clone(misspelled.partialNames)
	for _, problem := range lists.Where(f.Problems, isBadObject) {
		if line := f.lineOf(problem); (Unreadable{Line: line, Text: problem.Raw}).Mentions(object) {
			fields, _ := register.ParseLogLine(register.Line{Raw: problem.Raw}.Clean(), "")
			misspelled.Keys, misspelled.mentioningLines[line] = append(misspelled.Keys, line.Register.Object(fields.Object).Key), true
		}
	}
	return misspelled
}

// Include reports whether a hold is misspelled, and may have been meant for the object.
func (m MisspelledHoldMatcher) Include(hold *Hold) bool {
	return hold.Holds && !hold.OnMereWord() && (slices.Contains(m.partialNames, hold.Key()) || m.mentioningLines[hold.Line()])
}

// DescribeUnreadableAbout describes the unreadable text that may be about the objects with the given keys: every
// illegible file, and the lost lines of lanes other than the given lane.
func (f *Facts) DescribeUnreadableAbout(lane ident.Lane, keys []string) (unread []string) {
	for _, file := range f.IllegibleFiles() {
		unread = append(unread, file.Register.Label()+file.File+", whose lines cannot be told apart")
	}
	// This map finds an object's key by the key itself and by its "#number", since some lines give only the number.
	keyBySubject := map[string]string{}
	for _, key := range slices.Sorted(slices.Values(keys)) {
		keyBySubject[key] = key
		if hashAt := strings.LastIndex(key, "#"); hashAt > 0 {
			keyBySubject[key[hashAt:]] = cmp.Or(keyBySubject[key[hashAt:]], key)
		}
	}
	for _, line := range f.Unreadable {
		lost := f.StillLost[line.Line]
		switch about := cmp.Or(lists.Map(rules.LostLineSubjects(lost), func(subject string) string { return keyBySubject[subject] })...); {
		case about == "" || line.WholeFile || line.Register.Lane(lost.Lane) == lane:
		case about == lost.Subject:
			unread = append(unread, line.String()+", which is about "+about)
		default:
			unread = append(unread, line.String()+", which may be about "+about)
		}
	}
	return unread
}
