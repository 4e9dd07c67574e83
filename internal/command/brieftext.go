package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/incident"
	"lanes-index/internal/quote"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// briefPrinter spends few bytes, since a lane pays for each that it reads.
type briefPrinter struct {
	out  *term.Screen
	now  time.Time
	most int
	rest string // the command that gives what was cut
}

func (p briefPrinter) cutNote(total int) term.Cell {
	if total <= p.most {
		return term.Cell{}
	}
	return term.Dim.Cell(fmt.Sprintf(" (%d of %d; for all: %s)", p.most, total, p.rest))
}

// part prints a heading and a line or so for each item, or nothing if there is none.
func part[T any](p briefPrinter, title string, items []T, each func(T)) {
	if len(items) == 0 {
		return
	}
	p.out.Cells(term.Bold.Cell(title), p.cutNote(len(items)))
	for _, item := range items[:min(len(items), p.most)] {
		each(item)
	}
}

// inline prints a part whose items fit on one line.
func (p briefPrinter) inline(title string, items []string) {
	if len(items) == 0 {
		return
	}
	p.out.Cells(term.Bold.Cell(title+": "), term.Plain.Cell(strings.Join(items[:min(len(items), p.most)], ", ")), p.cutNote(len(items)))
}

func (p briefPrinter) line(parts ...string) {
	p.out.Cells(term.Plain.Cell("  " + rules.JoinPresent(" ", parts...)))
}

func (p briefPrinter) ago(stamp *string) string {
	t, ok := register.StampTime(record.Value(stamp))
	if !ok {
		return "undated"
	}
	return incident.Lasting(p.now.Sub(t)) + " ago"
}

// clip keeps one long line from filling the screen. With --all nothing is cut.
func (p briefPrinter) clip(text string) string { return quote.Clip(text, max(p.most, 300)) }

func (p briefPrinter) event(e reads.TimelineItem) {
	p.line(p.ago(e.UTC)+":", record.Value(e.Lane).String(), e.Verb, eventSubject(e), p.clip(e.Gist()))
}

// latestFirst is for a part that may be cut, where the latest matter most.
func latestFirst(events []reads.TimelineItem) []reads.TimelineItem {
	events = slices.Clone(events)
	slices.Reverse(events)
	return events
}

func (p briefPrinter) unread(parts []string) {
	part(p, "Could not be read", parts, func(text string) { p.line(text) })
}

func (p briefPrinter) lane(b reads.LaneBrief) {
	head := " " + b.State
	if b.HandoffPath != nil {
		head += "; handoff " + *b.HandoffPath
	}
	p.out.Cells(term.Bold.Cell(b.Lane.String()), term.Plain.Cell(head))
	if forced := b.ForcedPause; forced != nil {
		p.out.Cells(term.Yellow.Cell(rules.JoinPresent(": ", "Its pause was forced "+p.ago(&forced.UTC)+" by "+p.clip(forced.By), p.clip(forced.Why))))
	}
	var taken []reads.Hold
	var held []string
	for _, hold := range b.Holds {
		if hold.IsTaken() {
			taken = append(taken, hold)
		} else {
			held = append(held, hold.Object+" "+hold.Verb)
		}
	}
	part(p, "Lost", taken, func(hold reads.Hold) { p.takenHold(hold, b.Incidents) })
	p.inline("Holds", held)
	part(p, "Rulings, latest first", latestFirst(b.Rulings), p.event)
	since := b.Since
	if b.SinceWhat != "" {
		since = b.SinceWhat + ", " + p.ago(&b.Since)
	}
	part(p, "Since "+since+", latest first", latestFirst(b.Events), p.event)
	part(p, "In its way", b.Landings, func(l reads.Landing) {
		p.line(p.ago(l.UTC)+":", l.PresentLane.String(), l.Kind, cmp.Or(l.Object(), record.Value(l.Repo), strings.Join(l.Mains.Presumed(), " ")), l.Note)
	})
	incidents := slices.DeleteFunc(slices.Clone(b.Incidents), func(i incident.Incident) bool { return i.Kind == incident.Leftover })
	part(p, "Incidents", incidents, func(i incident.Incident) {
		if !slices.Contains(i.Lanes, b.Lane) { // it is for another lane to mend
			i.Remedies, i.Advice = nil, ""
		}
		p.out.Cells(term.Plain.Cell("  "), levelCell(i.Level), term.Plain.Cell(" "+i.Summary))
		renderDetails(p.out, "    ", i)
	})
	part(p, "Unsaved work", b.Worktrees, func(tree reads.Worktree) {
		p.line(fmt.Sprintf("%s:%s: %d dirty, %d unpushed", tree.Workstation, tree.Path, record.Value(tree.Dirty), record.Value(tree.Unpushed)))
	})
	p.unread(b.Unread)
	if len(b.Events)+len(b.Unread) == 0 {
		p.out.Linef("No other lane has written on its work since %s.", since)
	}
}

func (p briefPrinter) takenHold(hold reads.Hold, incidents []incident.Incident) {
	at := slices.IndexFunc(incidents, func(i incident.Incident) bool {
		return i.Kind == incident.Leftover && i.Lines[0] == hold.Line()
	})
	if at < 0 {
		p.line(hold.Object, "is", hold.Describe())
		return
	}
	leftover := incidents[at]
	if len(leftover.Remedies) == 0 {
		p.line(hold.Object, "was taken over by", hold.TakenBy.String(), p.ago(leftover.UTC)+".", leftover.Advice)
		return
	}
	p.line(hold.Object, "was taken over by", hold.TakenBy.String(), p.ago(leftover.UTC)+"; to let go of it:")
	renderCommand(p.out, "    ", leftover.Remedies[0])
}

// lead has no blank lines: with every part at its fullest, it just fits in fifty.
func (p briefPrinter) lead(b reads.LeadBrief) {
	p.out.Cells(term.Bold.Cell("Lanes since "+b.Since), term.Plain.Cell(" ("+p.ago(&b.Since)+")"))
	fresh := slices.DeleteFunc(slices.Clone(b.Incidents), func(i reads.Marked) bool { return !i.New })
	title := fmt.Sprintf("Incidents: %d, of which %d new", len(b.Incidents), len(fresh))
	if b.ToTidy > 0 {
		title += fmt.Sprintf(", and %d to tidy", b.ToTidy)
	}
	part(p, title, b.Incidents, func(i reads.Marked) {
		var mark, blocks string
		if i.New {
			mark = " NEW"
		}
		if i.Blocks.Len() > 0 {
			blocks = "; blocks " + i.Blocks.String()
		}
		p.out.Cells(term.Plain.Cell("  "), levelCell(i.Level), term.Bold.Cell(mark), term.Plain.Cell(" "+i.Summary+blocks))
	})
	part(p, "Landed, against the period before", b.Repos, func(repo reads.RepoLandings) {
		p.line(fmt.Sprintf("%s: %d (was %d)", cmp.Or(repo.Name, "no repository named"), repo.Landed, repo.LandedBefore))
	})
	part(p, "Takeovers", latestFirst(b.Takeovers), p.event)
	part(p, "Rulings", latestFirst(b.Rulings), p.event)
	var started, ended []string
	for _, line := range b.Lanes {
		if line.Verb == register.Started {
			started = append(started, record.Value(line.Lane).String())
		} else {
			ended = append(ended, record.Value(line.Lane).String())
		}
	}
	p.inline("Started", slices.Compact(slices.Sorted(slices.Values(started))))
	p.inline("Ended", slices.Compact(slices.Sorted(slices.Values(ended))))
	p.unread(b.Unread)
	if len(b.Incidents)+len(b.Repos)+len(b.Takeovers)+len(b.Rulings)+len(b.Lanes)+len(b.Unread) == 0 {
		p.out.Linef("No incident to act on or watch, and no landing, takeover, ruling, start or end.")
	}
}
