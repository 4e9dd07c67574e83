package cli

import (
	"context"
	"errors"

	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/term"
)

// outputFlags has no env tag, and must never get one: only a typed --index opens the store.
type outputFlags struct {
	Index bool `help:"Answer from the index. If it cannot answer, the sources do."`
	JSON  bool `name:"json" help:"Print JSON."`
}

// readFlags are those of every read of the register.
type readFlags struct {
	outputFlags
	At     string `placeholder:"WHEN|COMMIT" help:"Answer as of a landed commit, or of a stamp, a date or so long ago (36h, 7d)."`
	Source string `placeholder:"S" predictor:"register" help:"With --index, the register to read, as register:<repository>, or all. Default: the workspace's, or else the freshest."`
}

func (f readFlags) session(a *app) reads.Session {
	return reads.Session{Workspace: a.chosenWorkspace, Index: f.Index, Source: f.Source, At: f.At}
}

var errIncomplete = errors.New("the registers that answered have nothing, and it is not known what the others have; sync those, or forget them")

// renderer prints an answer for a person.
type renderer[T any] func(*term.Screen, reads.Answer[T])

// read asks the register and prints the answer.
func read[T any](ctx context.Context, a *app, flags readFlags, question reads.Question[T], render renderer[T]) error {
	answer, err := reads.Ask(ctx, flags.session(a), question)
	return show(a, flags.outputFlags, answer, err, render)
}

// showOne is show for an answer that is one JSON object.
func showOne[T any](a *app, flags outputFlags, answer reads.Answer[T], failure error, render renderer[T]) error {
	if failure != nil || !flags.JSON {
		return show(a, flags, answer, failure, render)
	}
	a.noteOrigin(answer.Origin)
	err := term.JSON(a.out, answer.Items[0])
	a.noteAfterAnswer(answer.Notes)
	if err == nil && answer.Incomplete {
		return errIncomplete
	}
	return err
}

// show prints an answer, or what stands for one. With no items its error is exit 8, if it has a note for that.
func show[T any](a *app, flags outputFlags, answer reads.Answer[T], failure error, render renderer[T]) error {
	a.noteOrigin(answer.Origin)
	if failure != nil {
		if flags.JSON && fault.KindOf(failure) == fault.NotFound {
			a.out.Linef("[]")
		}
		return failure
	}
	for _, warning := range answer.Warnings {
		a.notes.Verbatim(term.Yellow.Cell(warning))
	}
	_ = a.notes.Flush() // there is nowhere left to report it
	if !flags.JSON {
		render(a.out, answer)
	} else if err := term.JSON(a.out, append([]T{}, answer.Items...)); err != nil {
		return err
	}
	a.noteAfterAnswer(answer.Notes)
	if answer.Incomplete {
		return errIncomplete
	}
	if len(answer.Items) == 0 && answer.Nothing != "" {
		return exitError{exitNothing, errors.New(answer.Nothing)}
	}
	return nil
}

func (a *app) noteOrigin(origin reads.Origin) {
	for _, line := range origin.Lines() {
		a.notes.Linef("%s", line)
		_ = a.notes.Flush() // there is nowhere left to report it
	}
	for _, left := range origin.LeftOut {
		a.note(left.Source + " is left out: " + left.Cause)
	}
	for _, note := range origin.Notes {
		a.note(note)
	}
}

// noteAfterAnswer puts notes where a person will see them, below the answer.
func (a *app) noteAfterAnswer(notes []reads.Note) {
	_ = a.out.Flush() // finish reports it
	for _, note := range notes {
		a.note(note.String())
	}
}
