package reads

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file finds what was written and does not count, so that no answer takes it for not written.

func isLostInRegister(problem record.RegisterProblem) bool {
	return problem.File == register.RegisterPath && (problem.Kind == rules.NearMiss || problem.Kind == rules.RunTogether)
}

// unreadable has the lines that do not count, in logs and in LANES.md, the files whose lines cannot be told apart, and perhaps the log lines that ran together.
func (v *View) unreadable(ctx context.Context, runTogetherInLogs bool) ([]finding.Unreadable, error) {
	lines, err := v.unreadableInLogs(ctx)
	if err != nil {
		return nil, err
	}
	problems, err := v.problems(ctx)
	if err != nil {
		return nil, err
	}
	onWords, err := v.holdsOnWords(ctx, problems)
	lines = slices.Concat(lines, onWords, v.illegibleFiles(problems))
	for _, problem := range problems {
		if isLostInRegister(problem) || runTogetherInLogs && problem.Kind == rules.RunTogether {
			line := v.lineWith(problem)
			lines = append(lines, finding.Unreadable{Line: line, Text: problem.Raw, Cause: problem.Problem})
		}
	}
	ident.Interleave(lines, func(line finding.Unreadable) ident.Line { return line.Line }, func(line finding.Unreadable) string { return stampOfLine(line.Text) })
	return slices.CompactFunc(lines, func(a, b finding.Unreadable) bool { return a.Line == b.Line && a.WholeFile == b.WholeFile }), err
}

// stampOfLine is that of any line of LANES.md but a row, whose stamps do not say when it was put there.
func stampOfLine(text string) string {
	if register.RowLane(text) != "" {
		return ""
	}
	return register.EntryOfKind("", text).UTC
}

// illegibleFiles has one for each file whose lines cannot be told apart, with the flaw that is the cause of any others.
func (v *View) illegibleFiles(problems []record.RegisterProblem) []finding.Unreadable {
	flaws := lists.Where(problems, rules.MakesIllegible)
	slices.SortFunc(flaws, func(a, b record.RegisterProblem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Source, b.Source),
			cmp.Compare(record.Flag(a.Kind == rules.NoTable), record.Flag(b.Kind == rules.NoTable)), cmp.Compare(a.RecordID, b.RecordID))
	})
	flaws = slices.CompactFunc(flaws, func(a, b record.RegisterProblem) bool { return a.File == b.File && a.Source == b.Source })
	return lists.Map(flaws, func(flaw record.RegisterProblem) finding.Unreadable {
		return finding.Unreadable{Line: v.lineWith(flaw), Cause: flaw.Problem, WholeFile: true}
	})
}

// IllegibleFiles has their paths.
func (v *View) IllegibleFiles(ctx context.Context) ([]string, error) {
	problems, err := v.problems(ctx)
	return lists.Map(v.illegibleFiles(problems), func(file finding.Unreadable) string { return file.File }), err
}

// doubtFiles names them, for an answer that has found nothing.
func (v *View) doubtFiles(problems []record.RegisterProblem) []Note {
	return lists.Map(lists.First(v.illegibleFiles(problems), mostNotes), func(file finding.Unreadable) Note { return Note{Kind: FileIsIllegible, Line: file.Line} })
}

// doubtHolds counts the lines that may hide a hold.
func (v *View) doubtHolds(ctx context.Context) ([]Note, error) {
	lost, err := v.lostLines(ctx)
	return counting(LogLinesDoNotCount, len(lists.Where(lost, func(row record.LostLine) bool { return row.File != register.RegisterPath }))), err
}

// holdsOnWords has the holds on a mere word that have not been made good.
func (v *View) holdsOnWords(ctx context.Context, problems []record.RegisterProblem) (lines []finding.Unreadable, _ error) {
	odd := lists.Where(problems, func(problem record.RegisterProblem) bool { return problem.Kind == rules.BadObject })
	if len(odd) == 0 {
		return nil, nil
	}
	lost, err := v.lostLines(ctx)
	isLost := lists.Set(lists.Map(lost, v.lineOf))
	for _, problem := range odd {
		if line := v.lineWith(problem); isLost[line] {
			lines = append(lines, finding.Unreadable{Line: line, Text: problem.Raw, Cause: problem.Problem, MereWord: true})
		}
	}
	return lines, err
}

func (v *View) lineOf(row record.LostLine) ident.Line {
	return v.Registers.Of(row.Source).Line(row.File, row.Ordinal)
}

func (v *View) lineWith(problem record.RegisterProblem) ident.Line {
	return v.Registers.Of(problem.Source).Line(problem.File, problem.Ordinal)
}

// mayBeOn tells of the lines that may have been meant to hold an object, and that the toolkit does not take so.
func (v *View) mayBeOn(ctx context.Context, object rules.Object) (notes []Note, _ error) {
	unreadable, err := v.unreadable(ctx, true)
	if err != nil {
		return nil, err
	}
	for _, line := range unreadable {
		if line.WholeFile {
			notes = append(notes, Note{Kind: FileIsIllegible, Line: line.Line})
		} else if mentions(line, object) {
			notes = append(notes, Note{Kind: LineMayBeAboutIt, Line: line.Line})
		}
	}
	partial, err := v.holdsOfNoForm(ctx, object)
	return append(notes, partial...), err
}

// mentions reports whether a line names an object, under any spelling or by its number alone.
func mentions(line finding.Unreadable, object rules.Object) bool {
	text := register.Fold(line.Text)
	names := []string{register.Fold(object.Name), " #" + object.Number}
	if line.MereWord {
		names = append(names, " "+object.Number)
	}
	return slices.ContainsFunc(rules.ObjectsAmong(line.Text, line.Register.Shared), func(named rules.Object) bool { return named.Key == object.Key }) ||
		slices.ContainsFunc(names, func(name string) bool {
			return strings.Trim(name, " #") != "" && slices.ContainsFunc(strings.Split(text, name)[1:], func(after string) bool { return after == "" || !register.IsDigits(after[:1]) })
		})
}

// holdsOfNoForm tells of the holds on an object's number, alone or after its repository's bare name, and of those whose object is garbled in a line that has it.
func (v *View) holdsOfNoForm(ctx context.Context, object rules.Object) (notes []Note, _ error) {
	problems, err := v.problems(ctx)
	odd := lists.Where(problems, func(problem record.RegisterProblem) bool { return problem.Kind == rules.BadObject })
	if err != nil || object.Number == "" || len(odd) == 0 {
		return nil, err
	}
	_, name, _ := strings.Cut(object.Repo, "/")
	parts := []string{name + "#" + object.Number, "#" + object.Number, object.Number}
	keys, mentioning := slices.Clone(parts), map[ident.Line]bool{}
	for _, problem := range odd {
		if line := v.lineWith(problem); mentions(finding.Unreadable{Line: line, Text: problem.Raw}, object) {
			fields, _ := register.ParseLogLine(register.Line{Raw: problem.Raw}.Clean(), "")
			keys, mentioning[line] = append(keys, line.Register.Object(fields.Object).Key), true
		}
	}
	holds, err := v.holdsAmong(ctx, keys, nil)
	for _, hold := range holds {
		if hold.Holds && !hold.OnMereWord() && (slices.Contains(parts, hold.Key()) || mentioning[hold.Line()]) {
			notes = append(notes, Note{Kind: HeldUnderPartOfItsName, Lane: hold.PresentLane, About: hold.Object, Line: hold.Line()})
		}
	}
	return notes, err
}

// unreadAbout names the files, and the lost lines of other lanes, that may say something about a lane's concerns.
func unreadAbout(facts finding.Facts, lane ident.Lane, keys []string) (unread []string) {
	for _, file := range facts.IllegibleFiles() {
		unread = append(unread, file.Register.Label()+file.File+", whose lines cannot be told apart")
	}
	concerns := map[string]string{} // by key, and by number, which is all that some lines have
	for _, key := range slices.Sorted(slices.Values(keys)) {
		concerns[key] = key
		if at := strings.LastIndex(key, "#"); at > 0 {
			concerns[key[at:]] = cmp.Or(concerns[key[at:]], key)
		}
	}
	for _, line := range facts.Unreadable {
		lost := facts.StillLost[line.Line]
		switch about := cmp.Or(lists.Map(rules.Subjects(lost), func(subject string) string { return concerns[subject] })...); {
		case about == "" || line.WholeFile || line.Register.Lane(lost.Lane) == lane:
		case about == lost.Subject:
			unread = append(unread, line.String()+", which is about "+about)
		default:
			unread = append(unread, line.String()+", which may be about "+about)
		}
	}
	return unread
}
