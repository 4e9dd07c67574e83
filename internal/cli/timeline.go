package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/term"
)

type timelineCmd struct {
	Since  string   `placeholder:"WHEN" help:"From this stamp, this date or this long ago (36h, 7d), inclusive."`
	Until  string   `placeholder:"WHEN" help:"Up to then, exclusive."`
	Lane   string   `placeholder:"L" predictor:"lane" help:"Only this lane's."`
	Repo   string   `placeholder:"R" help:"Only what happened in this repository, whichever lane did it."`
	Object string   `placeholder:"O" help:"Only on this issue, pull request or change."`
	Linked bool     `help:"Have --object and --repo also select the lines that name such an object in their payloads, as rulings do."`
	Verb   []string `placeholder:"V" help:"Only this verb, such as CLAIMED or 'HOLD RELEASED'. It may be repeated."`
	Limit  *int     `placeholder:"N" help:"The latest N, or all for 0. Default: 50, unless --since or --after is given. With --after, the next N."`
	After  *string  `placeholder:"COMMIT" help:"The events that have landed since this commit, whatever their stamps. The last line on stderr is the next cursor."`
	Follow bool     `help:"Go on as the landed branch moves. It never fetches."`
	readFlags
}

func (c timelineCmd) Run(ctx context.Context, a *app) error {
	question := reads.Timeline{Since: c.Since, Until: c.Until, Lane: c.Lane, Repo: c.Repo, Object: c.Object, Verbs: c.Verb, Limit: c.Limit, Linked: c.Linked}
	var printer eventPrinter
	if c.After == nil && !c.Follow {
		return read(ctx, a, c.readFlags, question.Ask, printer.render)
	}
	emit := func(batch reads.Answer[reads.TimelineItem]) (err error) {
		if c.Follow {
			err = c.showFollowed(a, batch, &printer)
		} else {
			err = show(a, c.outputFlags, batch, nil, printer.render)
		}
		if !c.Follow && len(batch.Items) == 0 {
			a.note(batch.Nothing) // here, so that the cursor comes last
			err = exitError{code: exitNothing}
		}
		a.notes.Linef("cursor: %s", batch.Origin.Commit)
		_ = a.notes.Flush() // there is nowhere left to report it
		return err
	}
	after := record.Value(c.After)
	if c.Source == reads.AllSources {
		return usagef("--after and --follow read one checkout's history, so they cannot go with --source all")
	}
	if c.Follow {
		ctx = whileReadBySomeone(ctx)
	} else if after == "" {
		latest, err := reads.Ask(ctx, c.session(a), question.Ask)
		if err != nil {
			return show(a, c.outputFlags, latest, err, nil)
		}
		return emit(latest)
	}
	return reads.Feed{Timeline: question, After: after, Follow: c.Follow}.Run(ctx, c.session(a), emit)
}

func (c timelineCmd) showFollowed(a *app, batch reads.Answer[reads.TimelineItem], printer *eventPrinter) error {
	if c.JSON {
		for _, event := range batch.Items {
			if err := term.JSONLine(a.out, event); err != nil {
				return err
			}
		}
	} else {
		printer.render(a.out, batch)
	}
	a.noteAfterAnswer(batch.Notes)
	return a.out.Flush()
}

// eventPrinter writes events under the headings of their days, and remembers the last, for a feed's next batch.
type eventPrinter struct{ day string }

func (p *eventPrinter) render(out *term.Screen, answer reads.Answer[reads.TimelineItem]) {
	var rows []term.Row
	for _, event := range reads.Once(answer.Items) {
		at := time.Unix(event.SortEpoch, 0).UTC()
		day, clock := at.Format("Monday 2006-01-02")+" (UTC)", at.Format("15:04")
		if !event.Dated {
			clock = "--:--"
		}
		if !event.Dated && event.SortEpoch == 0 {
			day = "No usable stamp"
		}
		row := term.Row{Cells: []term.Cell{
			term.Dim.Cell(clock), laneCell(event.Lane), verbStyle(event.Verb).Cell(event.Verb), term.Plain.Cell(eventSubject(event)), term.Dim.Cell(event.Gist()),
		}}
		if day != p.day {
			row.Heading, row.Apart, p.day = term.Bold.Cell(day), p.day != "", day
		}
		rows = append(rows, row)
	}
	out.Outline(rows)
}

// eventSubject is empty for a line that is about its own lane.
func eventSubject(event reads.TimelineItem) string {
	if strings.HasPrefix(record.Value(event.Object), register.LanePrefix) {
		return ""
	}
	return cmp.Or(record.Value(event.Object), record.Value(event.Repo))
}

func verbStyle(verb string) term.Style {
	switch verb {
	case register.Takeover, register.LandingExpired, register.HoldExpired, "CLAIM-LOST":
		return term.Red
	case register.Hold, register.QueuedHold, register.Landing:
		return term.Yellow
	case register.Landed, register.HoldReleased:
		return term.Green
	}
	return term.Plain
}
