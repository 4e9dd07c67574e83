package cli

import (
	"context"
	"errors"
	"runtime"

	"lanes-index/internal/command"
	"lanes-index/internal/fault"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/term"
)

// outputFlags holds the flags that every read takes. They must never take their values from environment variables,
// since a read may open the store only if --index is on the command line.
type outputFlags struct {
	Index bool `help:"Answer from the index. If it cannot answer, the sources do."`
	JSON  bool `name:"json" help:"Print JSON."`
}

// readFlags holds the flags that every read of a register takes.
type readFlags struct {
	outputFlags
	At     string `placeholder:"WHEN|COMMIT" help:"Answer as of a past commit or time, such as yesterday or 36h."`
	Source string `placeholder:"S" predictor:"register" help:"The register to read, or all. Any other register than your workspace's implies --index. Default: your workspace's register, or else all."`
}

// readCmd is the command for a read of a register. Its ReadFlags field holds the flags that are specific to that read.
type readCmd struct {
	ReadFlags command.Flags `embed:""`
	readFlags
	ownLines bool
}

// workstationsCmd is the command for a read that is about workstations and not a register, such as worktrees.
type workstationsCmd struct {
	ReadFlags command.Flags `embed:""`
	outputFlags
}

func (c workstationsCmd) Run(ctx context.Context, a *app) error {
	return readCmd{ReadFlags: c.ReadFlags, readFlags: readFlags{outputFlags: c.outputFlags}}.Run(ctx, a)
}

func (c readCmd) Run(ctx context.Context, a *app) error {
	r := readRunner{a, c.JSON, open.Session{Workspace: a.chosenWorkspace, Index: c.Index, Source: c.Source, At: c.At, OwnLines: c.ownLines}}
	if timeline, ok := c.ReadFlags.(*command.Timeline); ok && (timeline.After != nil || timeline.Follow) {
		return r.runFeed(ctx, *timeline)
	}
	if incidents, ok := c.ReadFlags.(*command.Incidents); ok && incidents.Follow {
		return r.runWatch(ctx, *incidents)
	}
	// A read keeps most of what it allocates, so the garbage collector would run often and free little. This buffer,
	// which is never touched, makes the collector run less often.
	headroom := make([]byte, 16<<20)
	defer runtime.KeepAlive(headroom)
	return r.printReply(c.ReadFlags.Ask(ctx, r))
}

// readRunner runs a read for the command line. It implements command.Asker, and prints the replies.
type readRunner struct {
	*app
	json    bool
	session open.Session
}

func (r readRunner) Ask(ctx context.Context, question command.Question) (command.Reply, error) {
	reply, origin, err := open.Ask(ctx, r.session, question)
	reply.Origin = origin
	return reply, err
}

func (r readRunner) Worktrees(ctx context.Context, question reads.Worktrees) (reads.Answer[reads.Worktree], open.Origin, error) {
	return r.session.Worktrees(ctx, question)
}

func (r readRunner) AllWorktrees(ctx context.Context) (*reads.Trees, error) {
	if r.session.At != "" {
		return nil, usagef("--worktrees cannot go with --at: the worktrees have no past")
	}
	trees, origin := r.session.AllWorktrees(ctx)
	if origin.Fallback != nil && trees.Err == nil {
		r.note("only this workstation's worktrees were read, since the index cannot give the others: " + origin.Fallback.Error())
	}
	return trees, nil
}

var errIncompleteAnswer = errors.New("the registers that answered have nothing, and it is not known what the others have")

// printReply prints a reply, where it came from, and its notes. If the read failed, it leaves out the answer. It
// returns the error that decides the exit code.
func (r readRunner) printReply(reply command.Reply, failure error) error {
	r.noteOrigin(reply.Origin)
	if failure != nil {
		if r.json && fault.KindOf(failure) == fault.NotFound {
			r.out.Linef("[]")
		}
		r.noteAfterAnswer(reply.Notes)
		return failure
	}
	for _, warning := range reply.Warnings {
		r.notes.Verbatim(term.Yellow.Cell(warning))
	}
	_ = r.notes.Flush() // If stderr fails, there is nowhere left to report the failure.
	if s := r.session; !r.json {
		reply.Text(r.out, command.Invocation{Workspace: s.Workspace, At: s.At, Source: s.Source, Index: s.Index, Origin: reply.Origin})
	} else if err := term.JSON(r.out, reply.JSON); err != nil {
		return err
	}
	r.noteAfterAnswer(reply.Notes)
	switch {
	case reply.Incomplete:
		return errIncompleteAnswer
	case reply.Nothing != "":
		return exitError{exitNothingFound, errors.New(reply.Nothing)}
	case reply.FoundFault:
		return exitError{code: exitFailed}
	}
	return nil
}

// noteOrigin prints to stderr where an answer came from, and which registers it leaves out.
func (a *app) noteOrigin(origin open.Origin) {
	for _, line := range origin.Lines(a.verbose) {
		a.notes.Linef("%s", line)
		_ = a.notes.Flush() // If stderr fails, there is nowhere left to report the failure.
	}
	if note := origin.LeftOutNote(); note != "" {
		a.note(note)
	}
	for _, note := range origin.Notes {
		a.note(note)
	}
}

// noteAfterAnswer flushes the answer and then prints the notes, so that a person sees them below the answer.
func (a *app) noteAfterAnswer(notes []reads.Note) {
	_ = a.out.Flush() // app.finish reports any failure to write.
	for _, note := range notes {
		a.note(note.String())
	}
}
