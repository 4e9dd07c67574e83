package cli

import (
	"context"

	"lanes-index/internal/command"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/term"
)

// feed is timeline with --after or --follow. It prints a cursor after each batch.
func (r reader) feed(ctx context.Context, flags command.Timeline) error {
	if r.session.Source == open.AllSources {
		return usagef("--after and --follow read one checkout's history, so they cannot go with --source all")
	}
	var printer command.EventPrinter
	after := record.Value(flags.After)
	if !flags.Follow && after == "" {
		latest, err := flags.Ask(ctx, r)
		if err != nil {
			return r.show(latest, err)
		}
		return r.showBatch(latest)
	}
	if flags.Follow {
		ctx = whileReadBySomeone(ctx)
	}
	feed := open.Feed{Timeline: flags.Question(), After: after, Follow: flags.Follow}
	return feed.Run(ctx, r.session, func(batch reads.Answer[reads.TimelineItem], origin open.Origin) error {
		if flags.Follow {
			defer r.noteCursor(origin)
			return r.showFollowed(batch, &printer)
		}
		reply := printer.Reply(batch)
		reply.Origin = origin
		return r.showBatch(reply)
	})
}

func (r reader) noteCursor(origin open.Origin) {
	r.notes.Linef("cursor: %s", origin.Commit)
	_ = r.notes.Flush() // there is nowhere left to report it
}

func (r reader) showBatch(batch command.Reply) error {
	defer r.noteCursor(batch.Origin)
	err := r.show(batch, nil)
	if batch.Empty {
		r.note(batch.Nothing) // here, so that the cursor comes last
		return exitError{code: exitNothing}
	}
	return err
}

func (r reader) showFollowed(batch reads.Answer[reads.TimelineItem], printer *command.EventPrinter) error {
	if r.json {
		for _, event := range batch.Items {
			if err := term.JSONLine(r.out, event); err != nil {
				return err
			}
		}
	} else {
		printer.Render(r.out, batch)
	}
	r.noteAfterAnswer(batch.Notes)
	return r.out.Flush()
}
