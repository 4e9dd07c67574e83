package cli

import (
	"context"
	"slices"

	"lanes-index/internal/command"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/term"
)

// runWatch runs the incidents command with --follow. It says whether the index or the sources answer, once at the start
// and again whenever that changes. To avoid repeats, it skips a note if the previous read had one of the same kind.
func (r readRunner) runWatch(ctx context.Context, flags command.Incidents) error {
	var previous open.WatchUpdate
	watch := open.Watch{Incidents: flags.Question(), Worktrees: flags.Worktrees}
	return watch.Run(untilStdoutCloses(ctx), r.session, func(current open.WatchUpdate) error {
		if current.First || current.Origin.Engine != previous.Origin.Engine {
			r.noteOrigin(current.Origin)
		}
		for _, change := range current.Changes {
			if !r.json {
				command.RenderChange(r.out, change)
			} else if err := term.JSONLine(r.out, change); err != nil {
				return err
			}
		}
		r.noteAfterAnswer(lists.Where(current.Notes, func(note reads.Note) bool {
			return !slices.ContainsFunc(previous.Notes, func(given reads.Note) bool { return given.Kind == note.Kind })
		}))
		if current.First {
			r.notes.Linef("following: %d open", current.Open)
			_ = r.notes.Flush() // If stderr fails, there is nowhere left to report the failure.
		}
		previous = current
		return r.out.Flush()
	})
}
