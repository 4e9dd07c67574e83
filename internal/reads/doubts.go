package reads

import (
	"context"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
)

// This file loads what was written and does not count, and notes it beside an answer that it could change.

// IllegibleFiles has the paths of the files whose lines cannot be told apart.
func (v *View) IllegibleFiles(ctx context.Context) ([]string, error) {
	problems, err := v.problems(ctx)
	return lists.Map(v.doubtEachFile(problems), func(note Note) string { return note.Line.File }), err
}

func (v *View) doubtEachFile(problems []record.RegisterProblem) []Note {
	files := finding.Flaws{Registers: v.Registers, Problems: problems}.IllegibleFiles()
	return lists.Map(files, func(file finding.Unreadable) Note { return Note{Kind: FileIsIllegible, Line: file.Line} })
}

// doubtFiles names the first few of those files, for an answer that has found nothing.
func (v *View) doubtFiles(problems []record.RegisterProblem) []Note {
	return lists.First(v.doubtEachFile(problems), mostNotes)
}

// doubtHolds counts the lines that may hide a hold.
func (v *View) doubtHolds(ctx context.Context) ([]Note, error) {
	lost, err := v.lostLines(ctx)
	return counting(LogLinesDoNotCount, len(lists.Where(lost, func(row record.LostLine) bool { return row.File != register.RegisterPath }))), err
}

func (v *View) lineOf(row record.LostLine) ident.Line {
	return v.Registers.Of(row.Source).Line(row.File, row.Ordinal)
}

// mayBeOn tells of the lines that may have been meant to hold an object, and that the toolkit does not take so.
func (v *View) mayBeOn(ctx context.Context, object rules.Object) (notes []Note, _ error) {
	flaws, err := v.flaws(ctx)
	if err != nil {
		return nil, err
	}
	for _, line := range flaws.Unreadable(true) {
		if line.WholeFile {
			notes = append(notes, Note{Kind: FileIsIllegible, Line: line.Line})
		} else if line.Mentions(object) {
			notes = append(notes, Note{Kind: LineMayBeAboutIt, Line: line.Line})
		}
	}
	misnomers := flaws.HoldsMeantFor(object)
	if len(misnomers.Keys) == 0 {
		return notes, nil
	}
	holds, err := v.holdsAmong(ctx, misnomers.Keys, nil)
	for _, hold := range lists.Where(holds, misnomers.Include) {
		notes = append(notes, Note{Kind: HeldUnderPartOfItsName, Lane: hold.PresentLane, About: hold.Object, Line: hold.Line()})
	}
	return notes, err
}
