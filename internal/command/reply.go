package command

import (
	"context"

	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/term"
)

// Flags is one read with its flags and arguments filled in.
type Flags interface {
	Ask(ctx context.Context, asker Asker) (Reply, error)
}

// Asker is where the reads are put: the sources or the index for a command line, and a snapshot for the API.
type Asker interface {
	// Ask chooses a view, puts a question to it, and adds the reply's origin, also to one that failed.
	Ask(ctx context.Context, question Question) (Reply, error)
	// Worktrees has no use for a view.
	Worktrees(ctx context.Context, question reads.Worktrees) (reads.Answer[reads.Worktree], open.Origin, error)
	// Trees has all of them, for a question about unsaved work.
	Trees(ctx context.Context) (*reads.Trees, error)
}

// Question is a reads.Question of any type.
type Question func(context.Context, *reads.View) (Reply, error)

// Reply is a reads.Answer of any type, ready to be printed either way.
type Reply struct {
	// JSON is what --json prints: a list of items, or one object.
	JSON any
	// Text prints it for a person.
	Text     func(out *term.Screen, how Invocation)
	Origin   open.Origin
	Warnings []string
	Notes    []reads.Note
	// Empty means that there are no items, and Incomplete is that of the answer.
	Empty, Incomplete bool
	// Nothing, if it is set, says why this is no find, and FoundFault that it is one of something wrong. Each has its exit code.
	Nothing    string
	FoundFault bool
}

// Invocation is how a read was called, for a text that gives the command to call it again.
type Invocation struct {
	Workspace, At, Source string
	Index                 bool
	Origin                open.Origin
}

// renderer prints an answer for a person.
type renderer[T any] func(*term.Screen, reads.Answer[T])

// listOf is the reply whose JSON is the answer's items.
func listOf[T any](answer reads.Answer[T], render renderer[T]) Reply {
	reply := Reply{
		JSON: append([]T{}, answer.Items...), Text: func(out *term.Screen, _ Invocation) { render(out, answer) },
		Warnings: answer.Warnings, Notes: answer.Notes, Empty: len(answer.Items) == 0, Incomplete: answer.Incomplete,
	}
	if reply.Empty {
		reply.Nothing = answer.Nothing
	}
	return reply
}

// objectOf is the reply to a question that has one item.
func objectOf[T any](answer reads.Answer[T], text func(*term.Screen, Invocation)) Reply {
	return Reply{JSON: answer.Items[0], Text: text, Notes: answer.Notes, Incomplete: answer.Incomplete}
}

// replying puts a question, and has reply make what it will of the answer.
func replying[T any](ctx context.Context, asker Asker, question reads.Question[T], reply func(reads.Answer[T]) Reply) (Reply, error) {
	return asker.Ask(ctx, func(ctx context.Context, view *reads.View) (Reply, error) {
		answer, err := reads.AskWithNotes(ctx, view, question)
		if err != nil {
			return Reply{Notes: answer.Notes}, err
		}
		return reply(answer), nil
	})
}

// listing is replying for the usual read, which prints a list.
func listing[T any](ctx context.Context, asker Asker, question reads.Question[T], render renderer[T]) (Reply, error) {
	return replying(ctx, asker, question, func(answer reads.Answer[T]) Reply { return listOf(answer, render) })
}
