package command

import (
	"context"

	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/term"
)

// Flags is the parsed flags and arguments of one read. Its Ask method runs that read.
type Flags interface {
	Ask(ctx context.Context, asker Asker) (Reply, error)
}

// Asker supplies a read with the data that it asks about. The command line's Asker uses the sources or the index, and
// the API's uses a snapshot of the index.
type Asker interface {
	// Ask chooses a view and puts the question to it. It sets the reply's Origin even if the question fails.
	Ask(ctx context.Context, question Question) (Reply, error)
	// Worktrees lists worktrees. It needs no view, since worktrees belong to workstations and not to a register.
	Worktrees(ctx context.Context, question reads.Worktrees) (reads.Answer[reads.Worktree], open.Origin, error)
	// AllWorktrees returns all the worktrees, for a question about unsaved work.
	AllWorktrees(ctx context.Context) (*reads.Trees, error)
}

// Question is a reads.Question whose answer, whatever the type of its items, has been turned into a Reply.
type Question func(context.Context, *reads.View) (Reply, error)

// Reply is a reads.Answer with items of any type, ready to be printed as text or as JSON.
type Reply struct {
	// JSON is what --json prints: a list of items, or one object.
	JSON any
	// Text prints the answer for a person.
	Text     func(out *term.Screen, how Invocation)
	Origin   open.Origin
	Warnings []string
	Notes    []reads.Note
	// Empty means that the answer has no items. Incomplete means that the answer was "nothing" or "free", but may be
	// wrong because some register could not be read.
	Empty, Incomplete bool
	// Nothing is the message for a read that found nothing, and is otherwise empty. FoundFault means that the read
	// found something wrong, as check does. The command line has an exit code for each case.
	Nothing    string
	FoundFault bool
}

// Invocation records how a read was called, so that its text can include a command that repeats the read.
type Invocation struct {
	Workspace, At, Source string
	Index                 bool
	Origin                open.Origin
}

// renderer prints an answer for a person.
type renderer[T any] func(*term.Screen, reads.Answer[T])

// listReply returns a reply whose JSON is the list of the answer's items.
func listReply[T any](answer reads.Answer[T], render renderer[T]) Reply {
	reply := Reply{
		JSON: append([]T{}, answer.Items...), Text: func(out *term.Screen, _ Invocation) { render(out, answer) },
		Warnings: answer.Warnings, Notes: answer.Notes, Empty: len(answer.Items) == 0, Incomplete: answer.Incomplete,
	}
	if reply.Empty {
		reply.Nothing = answer.EmptyMessage
	}
	return reply
}

// objectReply returns a reply whose JSON is one object, which is the answer's only item.
func objectReply[T any](answer reads.Answer[T], text func(*term.Screen, Invocation)) Reply {
	return Reply{JSON: answer.Items[0], Text: text, Notes: answer.Notes, Incomplete: answer.Incomplete}
}

// askAndReply puts a question to the asker, and turns the answer into a Reply with toReply. If the question fails, the
// reply still has its notes.
func askAndReply[T any](ctx context.Context, asker Asker, question reads.Question[T], toReply func(reads.Answer[T]) Reply) (Reply, error) {
	return asker.Ask(ctx, func(ctx context.Context, view *reads.View) (Reply, error) {
		answer, err := reads.AskWithNotes(ctx, view, question)
		if err != nil {
			return Reply{Notes: answer.Notes}, err
		}
		return toReply(answer), nil
	})
}

// askAndList puts a question to the asker, and returns a reply that lists the answer's items. Most reads use it.
func askAndList[T any](ctx context.Context, asker Asker, question reads.Question[T], render renderer[T]) (Reply, error) {
	return askAndReply(ctx, asker, question, func(answer reads.Answer[T]) Reply { return listReply(answer, render) })
}
