package cli

import (
	"context"

	"lanes-index/internal/command"
	"lanes-index/internal/reads"
	"lanes-index/internal/reads/open"
	"lanes-index/internal/record"
	"lanes-index/internal/term"
)

// runFeed runs the timeline command with --after or --follow. After each batch of events it prints the cursor to
// stderr. The cursor is the commit to give --after next time.
func (r readRunner) runFeed(ctx context.Context, flags command.Timeline) error {
	if r.session.Source == open.AllSources {
		return usagef("--after and --follow read one checkout's history, so they cannot go with --source all")
	}
	var printer command.EventPrinter
	after := record.Value(flags.After)
	if !flags.Follow && after == "" {
		latest, err := flags.Ask(ctx, r)
		if err != nil {
			return r.printReply(latest, err)
		}
		return r.printBatch(latest)
	}
	if flags.Follow {
		ctx = untilStdoutCloses(ctx)
	}
	feed := open.Feed{Timeline: flags.Question(), After: after, Follow: flags.Follow}
	return feed.Run(ctx, r.session, func(batch reads.Answer[reads.TimelineItem], origin open.Origin) error {
		if flags.Follow {
			defer r.noteCursor(origin)
			return r.printFollowedBatch(batch, &printer)
		}
		reply := printer.Reply(batch)
		reply.Origin = origin
		return r.printBatch(reply)
	})
}

func (r readRunner) noteCursor(origin open.Origin) {
	r.notes.Linef("cursor: %s", origin.Commit)
	_ = r.notes.Flush() // If stderr fails, there is nowhere left to report the failure.
}

// printBatch prints the events for --after without --follow, and then the commit to give --after next time. If there
// are no events, it returns an error that exits with exitNothingFound.
func (r readRunner) printBatch(batch command.Reply) error {
	defer r.noteCursor(batch.Origin)
	err := r.printReply(batch, nil)
	if batch.Empty {
		// The message is printed here and not returned, so that the cursor is the last line on stderr.
		r.note(batch.Nothing)
		return exitError{code: exitNothingFound}
	}
	return err
}

// printFollowedBatch prints and flushes one batch of events for `timeline --follow`. With --json it prints one event on
// each line.
func (r readRunner) printFollowedBatch(batch reads.Answer[reads.TimelineItem], printer *command.EventPrinter) error {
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
