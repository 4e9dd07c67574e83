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

// This file turns changes of incidents into chat messages, in the markup that Slack and Mattermost share.

// maxListed is the most changes that one message spells out.
const maxListed = 20

// wordedChange is one change, as a line of a chat message.
type wordedChange struct {
	text string
	// opened is 1 if the change opens an incident, and ended is 1 if it ends an incident. Otherwise they are 0.
	opened, ended int
}

// message collects the changes for one chat message. It keeps the text of the first maxListed, and counts the rest.
type message struct {
	lines []string
	// omitted counts the changes that did not fit. opened and ended count the omitted changes that opened or ended an
	// incident.
	omitted, opened, ended int
	// isSummary marks the summary of open incidents that is sent when the watch starts. No change is added to a
	// summary.
	isSummary bool
}

func (m *message) add(change wordedChange) {
	if len(m.lines) < maxListed {
		m.lines = append(m.lines, change.text)
		return
	}
	m.omitted, m.opened, m.ended = m.omitted+1, m.opened+change.opened, m.ended+change.ended
}

func (m *message) String() string {
	text := strings.Join(m.lines, "\n")
	if m.omitted > 0 {
		text += fmt.Sprintf("\nAnd %d more change(s): %d opened, and %d ended.", m.omitted, m.opened, m.ended)
	}
	return text
}

// escapeInBackticks escapes and clips text from a register, and puts it in backticks. The text then cannot be read as
// markup or mention anybody.
func escapeInBackticks(text string, longest int) string {
	escaped := strings.NewReplacer("`", "'", "&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b").Replace(term.Visible(text))
	return "`" + quote.Clip(escaped, longest) + "`"
}

// formatter writes the chat messages of one view. Its dashboard URL is empty if the messages have no links.
type formatter struct{ dashboard, view string }

// link returns the dashboard's URL for a path in the formatter's view, or "" if there is no dashboard.
func (f formatter) link(path string) string {
	if f.dashboard == "" {
		return ""
	}
	return strings.TrimRight(f.dashboard, "/") + path + "?source=" + url.QueryEscape(f.view)
}

func headline(i *incident.Incident) string {
	return strings.ToUpper(string(i.Level)) + " " + escapeInBackticks(i.Summary, 280)
}

// describeIncident returns an incident's headline, the lanes that it blocks, and a link to its page.
func (f formatter) describeIncident(i *incident.Incident) string {
	var blocks string
	if i.Blocks.Len() > 0 {
		blocks = "blocks " + escapeInBackticks(i.Blocks.String(), 140)
	}
	return rules.JoinNonEmpty(" ", headline(i), blocks, f.link("/incidents/"+i.ID))
}

func (f formatter) describeChange(c follow.Change) wordedChange {
	switch {
	case c.Change == follow.Unknown:
		return wordedChange{text: "Not known: " + escapeInBackticks(c.Source, 120) + " cannot be read, so this channel may miss its changes: " + escapeInBackticks(c.Cause, 560)}
	case c.Change == follow.Known:
		return wordedChange{text: "Known again: " + escapeInBackticks(c.Source, 120) + " can be read."}
	case c.Change == follow.Departed:
		return wordedChange{text: escapeInBackticks(c.Source, 120) + " has left the team, or has another name now. Any incident that only it had ends."}
	case c.Successor != nil:
		return wordedChange{text: "Replaced: " + escapeInBackticks(c.Incident.Summary, 280) + " has become " + headline(c.Successor), ended: 1}
	case c.Change == follow.Resolved:
		return wordedChange{text: "Resolved: " + escapeInBackticks(c.Incident.Summary, 280), ended: 1}
	case c.Change == follow.Changed:
		return wordedChange{text: "Changed: " + f.describeIncident(c.Incident)}
	}
	return wordedChange{text: "Opened: " + f.describeIncident(c.Incident), opened: 1}
}

// summary returns the first message of a watch, in which changes describes the state at the start. The message counts
// the open incidents, describes the most pressing, and names the registers that could not be read.
func (f formatter) summary(changes []follow.Change) *message {
	const maxDescribed = 3
	open := lists.Where(changes, func(c follow.Change) bool { return c.Incident != nil })
	lines := []string{rules.JoinNonEmpty(" ", fmt.Sprintf("Following the lanes. Incidents known to be open: %d.", len(open)), f.link("/"))}
	lines = append(lines, lists.Map(lists.First(open, maxDescribed), func(c follow.Change) string { return f.describeIncident(c.Incident) })...)
	unread := lists.Where(changes, func(c follow.Change) bool { return c.Change == follow.Unknown })
	for _, c := range lists.First(unread, maxListed) {
		lines = append(lines, "Not read yet: "+escapeInBackticks(c.Source, 120)+", "+escapeInBackticks(c.Cause, 400))
	}
	if len(unread) > maxListed {
		lines = append(lines, fmt.Sprintf("Nor are %d more.", len(unread)-maxListed))
	}
	return &message{lines: lines, isSummary: true}
}
