package command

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

// Timeline holds the flags of the timeline command, which the dashboard's timeline page takes too. The API does not
// offer the flags tagged `local`, since they need a git checkout.
type Timeline struct {
	Since  string   `placeholder:"WHEN" help:"Start at this time, such as yesterday or 36h."`
	Until  string   `placeholder:"WHEN" help:"End just before this time."`
	Lane   string   `placeholder:"L" predictor:"lane" help:"Only this lane."`
	Repo   string   `placeholder:"R" help:"Only what happened in this repository, whichever lane did it."`
	Object string   `placeholder:"O" help:"Only on this issue, pull request or change."`
	Linked bool     `help:"With --object or --repo, also show the lines that only mention it, such as rulings."`
	Verb   []string `placeholder:"V" help:"Only this verb, such as CLAIMED or 'HOLD RELEASED'. It may be repeated."`
	Limit  *int     `placeholder:"N" help:"Show the latest N events, or all if N is 0. With --after, show the next N. Default: 50, unless --since or --after is given."`
	After  *string  `local:"" placeholder:"COMMIT" help:"Show the events that have landed since this commit. The last line on stderr names the commit to give next time."`
	Follow bool     `local:"" help:"Keep running, and print events as they reach this checkout. It never fetches."`
}

// Question returns the question that the flags ask. It leaves out --after and --follow, which turn the read into a
// feed.
func (c Timeline) Question() reads.Timeline {
	return reads.Timeline{Since: c.Since, Until: c.Until, Lane: c.Lane, Repo: c.Repo, Object: c.Object, Verbs: c.Verb, Limit: c.Limit, Linked: c.Linked}
}

// Ask returns the events that pass the flags' filters.
func (c Timeline) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndList(ctx, asker, c.Question().Ask, new(EventPrinter).Render)
}

// EventPrinter prints events under a heading for each day. It remembers the last day, so that a feed's next batch does
// not repeat the heading.
type EventPrinter struct{ day string }

// Reply returns the reply for one batch of a feed, with p as the printer of its text.
func (p *EventPrinter) Reply(batch reads.Answer[reads.TimelineItem]) Reply {
	return listReply(batch, p.Render)
}

// Render prints a row for each event, with a heading wherever the day changes.
func (p *EventPrinter) Render(out *term.Screen, answer reads.Answer[reads.TimelineItem]) {
	var rows []term.Row
	for _, event := range reads.EachLandingOnce(answer.Items) {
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

// eventSubject returns an event's object, or else its repository. It returns "" for a line that is about the lane
// itself.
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
