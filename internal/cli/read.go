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

// outputFlags has no env tag, and must never get one: only a typed --index opens the store.
type outputFlags struct {
	Index bool `help:"Answer from the index. If it cannot answer, the sources do."`
	JSON  bool `name:"json" help:"Print JSON."`
}

// readFlags are those of every read of the register.
type readFlags struct {
	outputFlags
	At     string `placeholder:"WHEN|COMMIT" help:"Answer as of a landed commit, or of a stamp, a date or so long ago (36h, 7d)."`
	Source string `placeholder:"S" predictor:"register" help:"Whose view to read: a register's name, or all. Any but the workspace's implies --index. Default: the workspace's, or else all."`
}

// readCmd is a read of the register, and workstationsCmd one that is not.
type readCmd struct {
	Own command.Flags `embed:""`
	readFlags
	ownLines bool
}

type workstationsCmd struct {
	Own command.Flags `embed:""`
	outputFlags
}

func (c workstationsCmd) Run(ctx context.Context, a *app) error {
	return readCmd{Own: c.Own, readFlags: readFlags{outputFlags: c.outputFlags}}.Run(ctx, a)
}

func (c readCmd) Run(ctx context.Context, a *app) error {
	r := reader{a, c.JSON, open.Session{Workspace: a.chosenWorkspace, Index: c.Index, Source: c.Source, At: c.At, OwnLines: c.ownLines}}
	if timeline, is := c.Own.(*command.Timeline); is && (timeline.After != nil || timeline.Follow) {
		return r.feed(ctx, *timeline)
	}
	if incidents, is := c.Own.(*command.Incidents); is && incidents.Follow {
		return r.watch(ctx, *incidents)
	}
	// A read keeps most of what it allocates. Without this, which is never touched, the collector would run often and free little.
	headroom := make([]byte, 16<<20)
	defer runtime.KeepAlive(headroom)
	return r.show(c.Own.Ask(ctx, r))
}

// reader is the command line's command.Asker, and prints the replies.
type reader struct {
	*app
	json    bool
	session open.Session
}

func (r reader) Ask(ctx context.Context, question command.Question) (command.Reply, error) {
	reply, origin, err := open.Ask(ctx, r.session, question)
	reply.Origin = origin
	return reply, err
}

func (r reader) Worktrees(ctx context.Context, question reads.Worktrees) (reads.Answer[reads.Worktree], open.Origin, error) {
	return r.session.Worktrees(ctx, question)
}

func (r reader) Trees(ctx context.Context) (*reads.Trees, error) {
	if r.session.At != "" {
		return nil, usagef("--worktrees cannot go with --at: the worktrees have no past")
	}
	trees, origin := r.session.Trees(ctx)
	if origin.Fallback != nil && trees.Err == nil {
		r.note("only this workstation's worktrees were read, since the index cannot give the others: " + origin.Fallback.Error())
	}
	return trees, nil
}

var errIncomplete = errors.New("the registers that answered have nothing, and it is not known what the others have")

// show prints a reply, or what stands for one.
func (r reader) show(reply command.Reply, failure error) error {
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
	_ = r.notes.Flush() // there is nowhere left to report it
	if s := r.session; !r.json {
		reply.Text(r.out, command.Invocation{Workspace: s.Workspace, At: s.At, Source: s.Source, Index: s.Index, Origin: reply.Origin})
	} else if err := term.JSON(r.out, reply.JSON); err != nil {
		return err
	}
	r.noteAfterAnswer(reply.Notes)
	switch {
	case reply.Incomplete:
		return errIncomplete
	case reply.Nothing != "":
		return exitError{exitNothing, errors.New(reply.Nothing)}
	case reply.FoundFault:
		return exitError{code: exitFailed}
	}
	return nil
}

func (a *app) noteOrigin(origin open.Origin) {
	for _, line := range origin.Lines(a.verbose) {
		a.notes.Linef("%s", line)
		_ = a.notes.Flush() // there is nowhere left to report it
	}
	if note := origin.LeftOutNote(); note != "" {
		a.note(note)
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
