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

// briefPrinter prints a brief in as few bytes as it can, since a lane's agent pays for each byte that it reads.
type briefPrinter struct {
	out    *term.Screen
	now    time.Time
	limits briefLimits
	// repo is the value of --repo, and is empty if the brief covers every repository.
	repo string
	// uncutCommand is the command line that prints the brief with nothing cut.
	uncutCommand string
}

// omittedItemsNote returns the note that says how many of a section's items are shown, or an empty cell if all of them
// are.
func (p briefPrinter) omittedItemsNote(total int) term.Cell {
	if total <= p.limits.maxItems {
		return term.Cell{}
	}
	return term.Dim.Cell(fmt.Sprintf(" (%d of %d; for all: %s)", p.limits.maxItems, total, p.uncutCommand))
}

// printSection prints a heading, and calls printItem for as many items as the limit allows. It prints nothing if there
// are no items.
func printSection[T any](p briefPrinter, title string, items []T, printItem func(T)) {
	if len(items) == 0 {
		return
	}
	p.out.Cells(term.Bold.Cell(title), p.omittedItemsNote(len(items)))
	for _, item := range lists.First(items, p.limits.maxItems) {
		printItem(item)
	}
}

// printInline prints a section on one line, with commas between its items. It prints nothing if there are no items.
func (p briefPrinter) printInline(title string, items []string) {
	if len(items) == 0 {
		return
	}
	// Inline items are short, so even a shrunken brief shows as many of them as the first of shrinkingLimits allows.
	p.limits.maxItems = max(p.limits.maxItems, shrinkingLimits[0].maxItems)
	p.out.Cells(term.Bold.Cell(title+": "), term.Plain.Cell(strings.Join(lists.Map(lists.First(items, p.limits.maxItems), p.clip), ", ")), p.omittedItemsNote(len(items)))
}

// printLine prints one indented line of the parts that are not empty, each clipped to the limit.
func (p briefPrinter) printLine(parts ...string) {
	p.out.Cells(term.Plain.Cell("  " + rules.JoinNonEmpty(" ", lists.Map(parts, p.clip)...)))
}

// ago returns the age of a stamp in words, ending in "ago", or "undated" if the stamp is nil or invalid.
func (p briefPrinter) ago(stamp *string) string {
	t, ok := register.StampTime(record.Value(stamp))
	if !ok {
		return "undated"
	}
	return incident.DurationInWords(p.now.Sub(t)) + " ago"
}

// clip shortens text to the limit, so that one long line cannot fill the screen. With --all nothing is cut.
func (p briefPrinter) clip(text string) string {
	return quote.Clip(term.Visible(text), p.limits.maxTextBytes)
}

func (p briefPrinter) printEvent(e reads.TimelineItem) {
	p.printLine(p.ago(e.UTC)+":", record.Value(e.Lane).String(), e.Verb, eventSubject(e), e.Gist())
}

// latestFirst returns a reversed copy of items that are in order of time, so that a cut section keeps the latest items.
func latestFirst[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// printUnread prints the section that says what could not be read, and so may be missing from the brief.
func (p briefPrinter) printUnread(parts []string) {
	printSection(p, "Could not be read", parts, func(text string) { p.printLine(text) })
}

// landingSubject returns the pull request of a landing, or the repository of a freeze.
func landingSubject(l reads.Landing) string {
	repo := cmp.Or(record.Value(l.Repo), strings.Join(l.Mains.Presumed(), " "))
	if l.PR != nil {
		return repo + "#" + *l.PR
	}
	return repo
}

// printObstacles prints the open freezes and landings that are in the lane's way, freezes first. However much the other
// sections are cut, this one shows as many items as the first of shrinkingLimits allows.
func (p briefPrinter) printObstacles(open []reads.Landing) {
	p.limits.maxItems = max(p.limits.maxItems, shrinkingLimits[0].maxItems)
	isFreeze := func(l reads.Landing) bool { return l.Kind == register.Hold }
	printSection(p, "In its way", append(lists.Where(open, isFreeze), slices.DeleteFunc(slices.Clone(open), isFreeze)...), func(l reads.Landing) {
		p.printLine(p.ago(l.UTC)+":", l.PresentLane.String(), l.Kind, landingSubject(l), incident.Quoted(l.Reason), p.landingStatus(l))
	})
}

// printOwnLanding prints one open landing, freeze or queued freeze of the lane that the brief is for.
func (p briefPrinter) printOwnLanding(l reads.Landing) {
	p.printLine(p.ago(l.UTC)+":", l.Kind, landingSubject(l), incident.Quoted(l.Reason), p.landingStatus(l))
}

// landingStatus returns, in parentheses, a freeze's last renewal, a landing's outcome or a place in a queue. It returns
// "" if none applies.
func (p briefPrinter) landingStatus(l reads.Landing) string {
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

// printLastNote prints the last note that the lane wrote in its log. The note may be four times as long as other text,
// since it says what to do next.
func (p briefPrinter) printLastNote(note reads.TimelineItem) {
	p.limits.maxTextBytes *= 4
	p.out.Cells(term.Bold.Cell("Its last note, "+p.ago(note.UTC)+": "), term.Plain.Cell(p.clip(rules.JoinNonEmpty(" ", eventSubject(note), note.Text))))
}

// printIncident prints an incident of a lane's brief, and returns the number of bytes that its remedies' commands took.
func (p briefPrinter) printIncident(i incident.Incident, b reads.LaneBrief) int {
	// printObstacles has already quoted a freeze's reason, so the incident's cause does not repeat that reason.
	for _, l := range lists.First(b.Landings, p.limits.maxItems) {
		if l.Reason != "" && slices.Contains(i.Lines, l.Line()) {
			i.Cause = strings.TrimPrefix(strings.TrimPrefix(i.Cause, incident.Quoted(l.Reason)), ". ")
		}
	}
	i = withShortRemedies(i)
	commandBytes := 0
	for _, remedy := range i.Remedies {
		commandBytes += len(remedy.Command)
	}
	switch {
	case !slices.Contains(i.Lanes, b.Lane): // The incident is for another lane to mend.
		i.Remedies, i.Advice, commandBytes = nil, "", 0
	case commandBytes > p.limits.maxCommandBytes: // Half a command could do harm, so no command is printed.
		i.Remedies, i.Advice, commandBytes = nil, "For its remedies: "+p.uncutCommand, 0
	}
	p.out.Cells(term.Plain.Cell("  "), levelCell(i.Level), term.Plain.Cell(" "+i.Summary))
	renderIncidentDetails(p.out, "    ", i)
	return commandBytes
}

func (p briefPrinter) printLaneBrief(b reads.LaneBrief) {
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
		p.out.Cells(term.Yellow.Cell(rules.JoinNonEmpty(": ", "Its pause was forced "+p.ago(&forced.UTC)+" by "+p.clip(forced.By), p.clip(forced.Why))))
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
	p.printObstacles(b.Landings)
	printSection(p, "Lost", taken, func(hold reads.Hold) { p.printTakenHold(hold, b.Incidents) })
	p.printInline("Holds", held)
	printSection(p, "Its own, still open", b.Own, p.printOwnLanding)
	if b.LastNote != nil {
		p.printLastNote(*b.LastNote)
	}
	printSection(p, "Rulings, latest first", latestFirst(b.Rulings), p.printEvent)
	since := b.Since
	if b.SinceWhat != "" {
		since = b.SinceWhat + ", " + p.ago(&b.Since)
	}
	title := "Since " + since
	if slices.ContainsFunc(b.Events, func(e reads.TimelineItem) bool { return register.PadStamp(record.Value(e.UTC)) < b.Since }) {
		title += ", or just before"
	}
	printSection(p, title+", latest first", latestFirst(b.Events), p.printEvent)
	incidents := lists.Where(b.Incidents, func(i incident.Incident) bool { return i.Kind != incident.Leftover })
	printSection(p, "Incidents", incidents, func(i incident.Incident) { p.limits.maxCommandBytes -= p.printIncident(i, b) })
	printSection(p, "Unsaved work", b.Worktrees, func(tree reads.Worktree) {
		p.printLine(fmt.Sprintf("%s:%s: %d dirty, %d unpushed", tree.Workstation, tree.Path, record.Value(tree.Dirty), record.Value(tree.Unpushed)))
	})
	p.printUnread(b.Unread)
	if len(b.Events)+len(b.Unread) == 0 {
		p.out.Linef("No other lane has written on %s since %s.", work, since)
	}
}

// printTakenHold prints a hold on an object that another lane has taken over. If an incident reports the hold as a
// leftover, it also prints how to release the hold.
func (p briefPrinter) printTakenHold(hold reads.Hold, incidents []incident.Incident) {
	at := slices.IndexFunc(incidents, func(i incident.Incident) bool {
		return i.Kind == incident.Leftover && i.Lines[0] == hold.Line()
	})
	if at < 0 {
		p.printLine(hold.Object, "is", hold.Describe())
		return
	}
	leftover := withShortRemedies(incidents[at])
	if len(leftover.Remedies) == 0 {
		p.printLine(hold.Object, "was taken over by", hold.TakenBy.String(), p.ago(leftover.UTC)+".", leftover.Advice)
		return
	}
	p.printLine(hold.Object, "was taken over by", hold.TakenBy.String(), p.ago(leftover.UTC)+"; to let go of it:")
	renderRemedyCommand(p.out, "    ", leftover.Remedies[0])
}

func (p briefPrinter) printFreeze(f reads.DigestFreeze) {
	end := "still open"
	if f.State != record.Open {
		end = f.State + " " + p.ago(f.ClosedUTC)
	}
	p.printLine(p.ago(f.OpenedUTC)+":", f.Lane.String(), "froze", cmp.Or(record.Value(f.Repo), strings.Join(f.Mains.Presumed(), " "), "no named repository")+",", end, incident.Quoted(f.Reason))
}

// printDigest prints the team's digest. It prints no blank lines, so that the digest fits on a screen.
func (p briefPrinter) printDigest(b reads.DigestBrief) {
	p.out.Cells(term.Bold.Cell("Lanes since "+b.Since), term.Plain.Cell(" ("+p.ago(&b.Since)+")"))
	newIncidents := slices.DeleteFunc(slices.Clone(b.Incidents), func(i reads.DigestIncident) bool { return !i.New })
	title := fmt.Sprintf("Incidents: %d, of which %d new", len(b.Incidents), len(newIncidents))
	if b.ToTidy > 0 {
		title += fmt.Sprintf(", and %d to tidy", b.ToTidy)
	}
	printSection(p, title, b.Incidents, func(i reads.DigestIncident) {
		var mark, blocks string
		if i.New {
			mark = " NEW"
		}
		if i.Blocks.Len() > 0 {
			blocks = "; blocks " + i.Blocks.String()
		}
		p.out.Cells(term.Plain.Cell("  "), levelCell(i.Level), term.Bold.Cell(mark), term.Plain.Cell(" "+i.Summary+blocks))
	})
	printSection(p, "Landed, against the period before", b.Repos, func(repo figures.LandedCountChange) {
		p.printLine(fmt.Sprintf("%s: %d (was %d)", cmp.Or(repo.Name, "no repository named"), repo.Landed, repo.LandedBefore))
	})
	printSection(p, "Collisions that ended, longest first", b.Collisions, func(c finding.PastCollision) {
		p.printLine(p.ago(c.EndedUTC)+":", c.Name, "between", ident.Join(c.Lanes)+",", "for", term.FormatSeconds(c.Seconds))
	})
	printSection(p, "Freezes", latestFirst(b.Freezes), p.printFreeze)
	printSection(p, "Takeovers", latestFirst(b.Takeovers), p.printEvent)
	printSection(p, "Rulings", latestFirst(b.Rulings), p.printEvent)
	var started, ended []string
	for _, line := range b.Lanes {
		if line.Verb == register.Started {
			started = append(started, record.Value(line.Lane).String())
		} else {
			ended = append(ended, record.Value(line.Lane).String())
		}
	}
	p.printInline("Started", slices.Compact(slices.Sorted(slices.Values(started))))
	p.printInline("Ended", slices.Compact(slices.Sorted(slices.Values(ended))))
	p.printUnread(b.Unread)
	if len(b.Incidents)+len(b.Repos)+len(b.Collisions)+len(b.Freezes)+len(b.Takeovers)+len(b.Rulings)+len(b.Lanes)+len(b.Unread) == 0 {
		p.out.Linef("No incident to act on or watch, and no landing, freeze, takeover, ruling, start or end.")
	}
}
