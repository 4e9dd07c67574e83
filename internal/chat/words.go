package chat

import (
	"fmt"
	"net/url"
	"strings"

	"lanes-index/internal/follow"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/quote"
	"lanes-index/internal/rules"
	"lanes-index/internal/term"
)

// This file words the changes, in the markup that Slack and Mattermost share.

// mostListed is how many changes one message has room for.
const mostListed = 20

// item is one change in words.
type item struct {
	text string
	// opened is 1 if an incident has opened, and ended if one has ended.
	opened, ended int
}

// batch is the changes that wait for one message. It keeps the first few, and counts the rest.
type batch struct {
	listed              []string
	more, opened, ended int
	// isSummary marks the message of a start, to which no change is added.
	isSummary bool
}

func (b *batch) add(i item) {
	if len(b.listed) < mostListed {
		b.listed = append(b.listed, i.text)
		return
	}
	b.more, b.opened, b.ended = b.more+1, b.opened+i.opened, b.ended+i.ended
}

func (b *batch) String() string {
	text := strings.Join(b.listed, "\n")
	if b.more > 0 {
		text += fmt.Sprintf("\nAnd %d more change(s): %d opened, and %d ended.", b.more, b.opened, b.ended)
	}
	return text
}

// literal keeps a register's text from being read as markup, and from mentioning anybody.
func literal(text string, longest int) string {
	escaped := strings.NewReplacer("`", "'", "&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b").Replace(term.Visible(text))
	return "`" + quote.Clip(escaped, longest) + "`"
}

// wording is for one view. Its dashboard is empty if the messages have no links.
type wording struct{ dashboard, view string }

func (w wording) link(path string) string {
	if w.dashboard == "" {
		return ""
	}
	return strings.TrimRight(w.dashboard, "/") + path + "?source=" + url.QueryEscape(w.view)
}

func headline(i *incident.Incident) string {
	return strings.ToUpper(string(i.Level)) + " " + literal(i.Summary, 280)
}

func (w wording) incident(i *incident.Incident) string {
	var blocks string
	if i.Blocks.Len() > 0 {
		blocks = "blocks " + literal(i.Blocks.String(), 140)
	}
	return rules.JoinPresent(" ", headline(i), blocks, w.link("/incidents/"+i.ID))
}

func (w wording) change(c follow.Change) item {
	switch {
	case c.Change == follow.Unknown:
		return item{text: "Not known: " + literal(c.Source, 120) + " cannot be read, so this channel may miss its changes: " + literal(c.Cause, 560)}
	case c.Change == follow.Known:
		return item{text: "Known again: " + literal(c.Source, 120) + " can be read."}
	case c.Change == follow.Departed:
		return item{text: literal(c.Source, 120) + " has left the team, or has another name now. Any incident that only it had ends."}
	case c.Successor != nil:
		return item{text: "Replaced: " + literal(c.Incident.Summary, 280) + " has become " + headline(c.Successor), ended: 1}
	case c.Change == follow.Resolved:
		return item{text: "Resolved: " + literal(c.Incident.Summary, 280), ended: 1}
	case c.Change == follow.Changed:
		return item{text: "Changed: " + w.incident(c.Incident)}
	}
	return item{text: "Opened: " + w.incident(c.Incident), opened: 1}
}

// summary takes the changes of a follower's first look.
func (w wording) summary(changes []follow.Change) *batch {
	const mostPressing = 3
	open := lists.Where(changes, func(c follow.Change) bool { return c.Incident != nil })
	lines := []string{rules.JoinPresent(" ", fmt.Sprintf("Following the lanes. Incidents known to be open: %d.", len(open)), w.link("/"))}
	lines = append(lines, lists.Map(lists.First(open, mostPressing), func(c follow.Change) string { return w.incident(c.Incident) })...)
	unread := lists.Where(changes, func(c follow.Change) bool { return c.Change == follow.Unknown })
	for _, c := range lists.First(unread, mostListed) {
		lines = append(lines, "Not read yet: "+literal(c.Source, 120)+", "+literal(c.Cause, 400))
	}
	if len(unread) > mostListed {
		lines = append(lines, fmt.Sprintf("Nor are %d more.", len(unread)-mostListed))
	}
	return &batch{listed: lines, isSummary: true}
}
