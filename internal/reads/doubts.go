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

// This file finds lines that were written but do not count, and turns them into notes beside the answers that they
// could change.

// IllegibleFiles returns the paths of the files whose lines cannot be told apart.
func (v *View) IllegibleFiles(ctx context.Context) ([]string, error) {
	problems, err := v.problems(ctx)
	return lists.Map(v.illegibleFileNotes(problems), func(note Note) string { return note.Line.File }), err
}

// illegibleFileNotes returns a note for each file whose lines cannot be told apart.
func (v *View) illegibleFileNotes(problems []record.RegisterProblem) []Note {
	files := finding.Flaws{Registers: v.Registers, Problems: problems}.IllegibleFiles()
	return lists.Map(files, func(file finding.Unreadable) Note { return Note{Kind: FileIsIllegible, Line: file.Line} })
}

// firstIllegibleFileNotes returns notes for the first few illegible files, to go with an answer that has found nothing.
func (v *View) firstIllegibleFileNotes(problems []record.RegisterProblem) []Note {
	return lists.First(v.illegibleFileNotes(problems), maxNotesOfAKind)
}

// lostLogLineNotes returns a note that counts the lost log lines, any of which may hide a hold. It returns nil if no
// log line is lost.
func (v *View) lostLogLineNotes(ctx context.Context) ([]Note, error) {
	lost, err := v.lostLines(ctx)
	return countNote(LogLinesDoNotCount, len(lists.Where(lost, func(row record.LostLine) bool { return row.File != register.RegisterPath }))), err
}

func (v *View) locateLostLine(row record.LostLine) ident.Line {
	return v.Registers.Of(row.Source).Line(row.File, row.Ordinal)
}

// possibleHoldNotes returns a note for each line that may have been meant to hold an object, but that the toolkit does
// not count as a hold on it, such as a claim of kiln#1 where acme/kiln#1 was meant. It also returns a note for each
// illegible file.
func (v *View) possibleHoldNotes(ctx context.Context, object rules.Object) (notes []Note, _ error) {
	flaws, err := v.flaws(ctx)
	if err != nil {
		return nil, err
	}
	for _, line := range flaws.Unreadable(true) {
		if line.WholeFile {
			notes = append(notes, Note{Kind: FileIsIllegible, Line: line.Line})
		} else if line.Mentions(object) {
			notes = append(notes, Note{Kind: UnreadableLineMayNameObject, Line: line.Line})
		}
	}
	misnomers := flaws.MisspelledHoldsOf(object)
	if len(misnomers.Keys) == 0 {
		return notes, nil
	}
	holds, err := v.openHoldsOn(ctx, misnomers.Keys, nil)
	for _, hold := range lists.Where(holds, misnomers.Include) {
		notes = append(notes, Note{Kind: HeldUnderPartOfItsName, Lane: hold.PresentLane, About: hold.Object, Line: hold.Line()})
	}
	return notes, err
}
