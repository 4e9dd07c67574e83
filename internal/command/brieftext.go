package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/figures"
	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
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
	room room
	repo string // the only one that it is about, if any
	rest string // the command that gives what was cut
}

func (p briefPrinter) cutNote(total int) term.Cell {
	if total <= p.room.items {
		return term.Cell{}
	}
	return term.Dim.Cell(fmt.Sprintf(" (%d of %d; for all: %s)", p.room.items, total, p.rest))
}

// part prints a heading and a line or so for each item, or nothing if there is none.
func part[T any](p briefPrinter, title string, items []T, each func(T)) {
	if len(items) == 0 {
		return
	}
	p.out.Cells(term.Bold.Cell(title), p.cutNote(len(items)))
	for _, item := range lists.First(items, p.room.items) {
		each(item)
	}
}

// inline prints a part whose items fit on one line.
func (p briefPrinter) inline(title string, items []string) {
	if len(items) == 0 {
		return
	}
	p.room.items = max(p.room.items, rooms[0].items) // they are short
	p.out.Cells(term.Bold.Cell(title+": "), term.Plain.Cell(strings.Join(lists.Map(lists.First(items, p.room.items), p.clip), ", ")), p.cutNote(len(items)))
}

func (p briefPrinter) line(parts ...string) {
	p.out.Cells(term.Plain.Cell("  " + rules.JoinPresent(" ", lists.Map(parts, p.clip)...)))
}

func (p briefPrinter) ago(stamp *string) string {
	t, ok := register.StampTime(record.Value(stamp))
	if !ok {
		return "undated"
	}
	return incident.DurationInWords(p.now.Sub(t)) + " ago"
}

// clip keeps one long line from filling the screen. With --all nothing is cut.
func (p briefPrinter) clip(text string) string { return quote.Clip(term.Visible(text), p.room.text) }

func (p briefPrinter) event(e reads.TimelineItem) {
	p.line(p.ago(e.UTC)+":", record.Value(e.Lane).String(), e.Verb, eventSubject(e), e.Gist())
}

// latestFirst is for a part that may be cut, where the latest matter most.
func latestFirst[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func (p briefPrinter) unread(parts []string) {
	part(p, "Could not be read", parts, func(text string) { p.line(text) })
}

// subjectOf names a landing's pull request, or a freeze's repository.
func subjectOf(l reads.Landing) string {
	repo := cmp.Or(record.Value(l.Repo), strings.Join(l.Mains.Presumed(), " "))
	if l.PR != nil {
		return repo + "#" + *l.PR
	}
	return repo
}

// way has the freezes first, and keeps its room however little the other parts get.
func (p briefPrinter) way(open []reads.Landing) {
	p.room.items = max(p.room.items, rooms[0].items)
	isFreeze := func(l reads.Landing) bool { return l.Kind == register.Hold }
	part(p, "In its way", append(lists.Where(open, isFreeze), slices.DeleteFunc(slices.Clone(open), isFreeze)...), func(l reads.Landing) {
		p.line(p.ago(l.UTC)+":", l.PresentLane.String(), l.Kind, subjectOf(l), incident.Quoted(l.Reason), p.standing(l))
	})
}

func (p briefPrinter) own(l reads.Landing) {
	p.line(p.ago(l.UTC)+":", l.Kind, subjectOf(l), incident.Quoted(l.Reason), p.standing(l))
}

// standing is a freeze's last renewal, a landing's outcome or a place in a queue, or is empty.
func (p briefPrinter) standing(l reads.Landing) string {
	switch {
	case l.RenewedUTC != nil:
		return "(renewed " + p.ago(l.RenewedUTC) + ")"
	case l.Outcome != nil:
		return "(" + l.WhatBecameOfIt() + ")"
	case l.Place > 0:
		return "(" + l.Remark() + ")"
	}
	return ""
}

// lastNote gets more room than other text, since it says what to do next.
func (p briefPrinter) lastNote(note reads.TimelineItem) {
	p.room.text *= 4
	p.out.Cells(term.Bold.Cell("Its last note, "+p.ago(note.UTC)+": "), term.Plain.Cell(p.clip(rules.JoinPresent(" ", eventSubject(note), note.Text))))
}

// incident returns how many bytes its commands took.
func (p briefPrinter) incident(i incident.Incident, b reads.LaneBrief) int {
	for _, l := range lists.First(b.Landings, p.room.items) { // its reason has just been given
		if l.Reason != "" && slices.Contains(i.Lines, l.Line()) {
			i.Cause = strings.TrimPrefix(strings.TrimPrefix(i.Cause, incident.Quoted(l.Reason)), ". ")
		}
	}
	i = readable(i)
	length := 0
	for _, remedy := range i.Remedies {
		length += len(remedy.Command)
	}
	switch {
	case !slices.Contains(i.Lanes, b.Lane): // it is for another lane to mend
		i.Remedies, i.Advice, length = nil, "", 0
	case length > p.room.commands: // half a command could do harm
		i.Remedies, i.Advice, length = nil, "For its remedies: "+p.rest, 0
	}
	p.out.Cells(term.Plain.Cell("  "), levelCell(i.Level), term.Plain.Cell(" "+i.Summary))
	renderDetails(p.out, "    ", i)
	return length
}

func (p briefPrinter) lane(b reads.LaneBrief) {
	head := " " + b.State
	if b.HandoffPath != nil {
		head += "; handoff " + p.clip(*b.HandoffPath)
	}
	work := "its work"
	if p.repo != "" {
		head, work = head+"; only what concerns "+p.repo, work+" in "+p.repo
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
	p.way(b.Landings)
	part(p, "Lost", taken, func(hold reads.Hold) { p.takenHold(hold, b.Incidents) })
	p.inline("Holds", held)
	part(p, "Its own, still open", b.Own, p.own)
	if b.LastNote != nil {
		p.lastNote(*b.LastNote)
	}
	part(p, "Rulings, latest first", latestFirst(b.Rulings), p.event)
	since := b.Since
	if b.SinceWhat != "" {
		since = b.SinceWhat + ", " + p.ago(&b.Since)
	}
	title := "Since " + since
	if slices.ContainsFunc(b.Events, func(e reads.TimelineItem) bool { return register.PadStamp(record.Value(e.UTC)) < b.Since }) {
		title += ", or just before"
	}
	part(p, title+", latest first", latestFirst(b.Events), p.event)
	incidents := lists.Where(b.Incidents, func(i incident.Incident) bool { return i.Kind != incident.Leftover })
	part(p, "Incidents", incidents, func(i incident.Incident) { p.room.commands -= p.incident(i, b) })
	part(p, "Unsaved work", b.Worktrees, func(tree reads.Worktree) {
		p.line(fmt.Sprintf("%s:%s: %d dirty, %d unpushed", tree.Workstation, tree.Path, record.Value(tree.Dirty), record.Value(tree.Unpushed)))
	})
	p.unread(b.Unread)
	if len(b.Events)+len(b.Unread) == 0 {
		p.out.Linef("No other lane has written on %s since %s.", work, since)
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
	leftover := readable(incidents[at])
	if len(leftover.Remedies) == 0 {
		p.line(hold.Object, "was taken over by", hold.TakenBy.String(), p.ago(leftover.UTC)+".", leftover.Advice)
		return
	}
	p.line(hold.Object, "was taken over by", hold.TakenBy.String(), p.ago(leftover.UTC)+"; to let go of it:")
	renderCommand(p.out, "    ", leftover.Remedies[0])
}

func (p briefPrinter) freeze(f reads.PastFreeze) {
	end := "still open"
	if f.State != record.Open {
		end = f.State + " " + p.ago(f.ClosedUTC)
	}
	p.line(p.ago(f.OpenedUTC)+":", f.Lane.String(), "froze", cmp.Or(record.Value(f.Repo), strings.Join(f.Mains.Presumed(), " "), "no named repository")+",", end, incident.Quoted(f.Reason))
}

// digest has no blank lines, so that it fits on a screen.
func (p briefPrinter) digest(b reads.DigestBrief) {
	p.out.Cells(term.Bold.Cell("Lanes since "+b.Since), term.Plain.Cell(" ("+p.ago(&b.Since)+")"))
	fresh := slices.DeleteFunc(slices.Clone(b.Incidents), func(i reads.DigestIncident) bool { return !i.New })
	title := fmt.Sprintf("Incidents: %d, of which %d new", len(b.Incidents), len(fresh))
	if b.ToTidy > 0 {
		title += fmt.Sprintf(", and %d to tidy", b.ToTidy)
	}
	part(p, title, b.Incidents, func(i reads.DigestIncident) {
		var mark, blocks string
		if i.New {
			mark = " NEW"
		}
		if i.Blocks.Len() > 0 {
			blocks = "; blocks " + i.Blocks.String()
		}
		p.out.Cells(term.Plain.Cell("  "), levelCell(i.Level), term.Bold.Cell(mark), term.Plain.Cell(" "+i.Summary+blocks))
	})
	part(p, "Landed, against the period before", b.Repos, func(repo figures.Change) {
		p.line(fmt.Sprintf("%s: %d (was %d)", cmp.Or(repo.Name, "no repository named"), repo.Landed, repo.LandedBefore))
	})
	part(p, "Collisions that ended, longest first", b.Collisions, func(c finding.PastCollision) {
		p.line(p.ago(c.EndedUTC)+":", c.Name, "between", ident.Join(c.Lanes)+",", "for", term.Span(c.Seconds))
	})
	part(p, "Freezes", latestFirst(b.Freezes), p.freeze)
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
	if len(b.Incidents)+len(b.Repos)+len(b.Collisions)+len(b.Freezes)+len(b.Takeovers)+len(b.Rulings)+len(b.Lanes)+len(b.Unread) == 0 {
		p.out.Linef("No incident to act on or watch, and no landing, freeze, takeover, ruling, start or end.")
	}
}
