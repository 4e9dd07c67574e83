package command

import (
	"context"
	"strings"
	"time"

	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

type showFlags struct {
	What string `arg:"" predictor:"lane" help:"A lane, a repository, an object, or at least the first 8 characters of a session id."`
}

func (c showFlags) Ask(ctx context.Context, asker Asker) (Reply, error) {
	return askAndReply(ctx, asker, reads.Show{What: c.What}.Ask, func(answer reads.Answer[reads.Card]) Reply {
		card := answer.Items[0]
		reply := objectReply(answer, func(out *term.Screen, _ Invocation) { renderCard(out, card, answer.Now) })
		if card.Type == reads.ObjectSubject && len(card.Holds)+len(card.Events) == 0 {
			reply.Nothing = "no lane has written a line on " + card.Name
		}
		return reply
	})
}

// renderCard prints the answer of the show command for an object, a lane or a repository. The first lines differ for
// each of the three, and the sections that they share follow.
func renderCard(out *term.Screen, card reads.Card, now time.Time) {
	switch card.Type {
	case reads.ObjectSubject:
		renderWho(out, reads.Answer[reads.Hold]{Items: card.Holds, Verdict: card.Verdict, Now: now})
		if outcome := card.Outcome; outcome != nil {
			out.Cells(term.Bold.Cell("Outcome: "), term.Plain.Cell(rules.JoinNonEmpty(" at ", outcome.String(), outcome.UTC())+" ("+outcome.Line.String()+")"))
		}
		if phases := DescribePhases(card); phases != "" {
			out.Cells(term.Bold.Cell("Time: "), term.Plain.Cell(phases))
		}
	case reads.LaneSubject:
		renderLaneHead(out, card, now)
		renderSection(out, "Holds", card.Holds, now, renderHolds)
	default:
		style := term.Plain
		if card.State == reads.Frozen {
			style = term.BoldRed
		}
		out.Cells(term.Bold.Cell(card.Name), term.Plain.Cell("  "), style.Cell(card.State))
		renderSection(out, "Lanes", card.Lanes, now, renderLanes)
		renderSection(out, "Holds", card.Holds, now, renderHolds)
	}
	renderSection(out, "Rulings", card.Rulings, now, new(EventPrinter).Render)
	renderSection(out, "Linked", card.Linked, now, tableRenderer([]string{"OBJECT", "VERDICT", "NOTE"}, func(linked reads.Linked, _ time.Time) []term.Cell {
		return []term.Cell{term.Plain.Cell(linked.Object), term.Plain.Cell(linked.Verdict), term.Yellow.Cell(strings.Join(linked.Troubles, ", "))}
	}))
	renderSection(out, "Landings and freezes", card.Landings, now, renderLandings)
	renderSection(out, "Queued", card.Queued, now, renderLandings)
	renderSection(out, "Needs attention", card.Attention, now, renderAttention)
	renderSection(out, "Latest events", card.Events, now, new(EventPrinter).Render)
}

func renderLaneHead(out *term.Screen, card reads.Card, now time.Time) {
	if len(card.Lanes) == 0 {
		out.Cells(term.Bold.Cell(card.Title()), term.Dim.Cell("  "+card.State))
		return
	}
	lane := card.Lanes[0]
	out.Cells(term.Bold.Cell(lane.Lane.String()), term.Plain.Cell("  "), stateStyle(lane).Cell(lane.State))
	fact := func(before, text, after string) string {
		if text == "" || text == "-" {
			return ""
		}
		return before + text + after
	}
	facts := rules.JoinNonEmpty(" · ",
		fact("session ", card.Session, ""), fact("on ", record.Value(lane.Workstation), ""), fact("home ", record.Value(lane.Home), ""),
		fact("in this state for ", ageCell(now, lane.UTC).Text, ""), fact("last line ", ageCell(now, lane.LastUTC).Text, " ago"))
	if facts != "" {
		out.Cells(term.Dim.Cell(facts))
	}
	if card.HandoffPath != nil {
		out.Cells(term.Dim.Cell("handoff "), term.Plain.Cell(*card.HandoffPath))
	}
}

// renderSection prints a blank line, a title and the items. It prints nothing if there are no items.
func renderSection[T any](out *term.Screen, title string, items []T, now time.Time, render renderer[T]) {
	if len(items) > 0 {
		out.Cells()
		out.Cells(term.Underlined.Cell(title))
		render(out, reads.Answer[T]{Items: items, Now: now})
	}
}
