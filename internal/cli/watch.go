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

// watch is incidents with --follow. It says where the answers come from whenever that is news, and gives each sort of note as it arises.
func (r reader) watch(ctx context.Context, flags command.Incidents) error {
	var last open.ReadResult
	watch := open.Watch{Incidents: flags.Question(), Worktrees: flags.Worktrees}
	return watch.Run(whileReadBySomeone(ctx), r.session, func(look open.ReadResult) error {
		if look.First || look.Origin.Engine != last.Origin.Engine {
			r.noteOrigin(look.Origin)
		}
		for _, change := range look.Changes {
			if !r.json {
				command.RenderChange(r.out, change)
			} else if err := term.JSONLine(r.out, change); err != nil {
				return err
			}
		}
		r.noteAfterAnswer(lists.Where(look.Notes, func(note reads.Note) bool {
			return !slices.ContainsFunc(last.Notes, func(given reads.Note) bool { return given.Kind == note.Kind })
		}))
		if look.First {
			r.notes.Linef("following: %d open", look.Open)
			_ = r.notes.Flush() // there is nowhere left to report it
		}
		last = look
		return r.out.Flush()
	})
}
