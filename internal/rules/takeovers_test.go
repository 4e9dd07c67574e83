package rules_test

import (
	"fmt"
	"testing"

	"lanes-index/internal/finding"
	"lanes-index/internal/lists"
	"lanes-index/internal/register"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed/story"
)

// describeOpenLines prints three things for each open line of a story: its lane, whether that lane really has the
// object, and the lane whose takeover made the line a leftover.
func describeOpenLines(t *testing.T, text string) (lines []string) {
	t.Helper()
	rows := deriveStory(t, text)
	past := rules.PastTakeovers(lists.Where(rules.LogEvents(rows.LogLines), func(line rules.LogEvent) bool { return line.Verb == register.Takeover }), finding.Clock{Now: story.Now}.Believes)
	for _, p := range (rules.Holdings{Lines: rows.LogLines, Spans: rows.HoldSpans}).Positions() {
		if p.State == rules.Closed {
			continue
		}
		past.SetTakenOver(&p)
		taker := "-"
		if p.IsLeftover() {
			taker = p.TakenOver.Lane
		}
		lines = append(lines, fmt.Sprint(p.Lane, "|", p.ReallyHolds(), "|", taker))
	}
	return lines
}

func TestLeftovers(t *testing.T) {
	story.Run(t, describeOpenLines, []story.Case{
		{"a claim stays one after the taker has written on", `
			08:00 a CLAIMED o/r#1
			09:00 b TAKEOVER o/r#1
			10:00 b LANDED o/r#1`, `a|false|b`},
		{"a takeover of the same minute counts", `
			08:00 a CLAIMED o/r#1
			08:00 b TAKEOVER o/r#1`, "a|false|b\nb|true|-"},
		{"an earlier one does not", `
			07:00 b TAKEOVER o/r#1
			07:30 b OPENED o/r#1
			08:00 a CLAIMED o/r#1`, "a|true|-\nb|true|-"},
		{"the latest taker is the one that is named", `
			08:00 a CLAIMED o/r#1
			10:00 b TAKEOVER o/r#1
			10:01 b RELEASED o/r#1
			09:00 c TAKEOVER o/r#1
			09:01 c RELEASED o/r#1`, `a|false|b`},
		{"a lane does not take over from itself", `
			09:00 a TAKEOVER o/r#1
			08:00 a OPENED o/r#1`, `a|true|-`},
		{"a takeover yields only to one that names its lane", `
			08:00 a TAKEOVER o/r#1
			08:00 b TAKEOVER o/r#1
			09:00 c TAKEOVER o/r#1 ← lane:B`, "a|true|-\nb|false|c\nc|true|-"},
		{"and not to the lane that it took from", `
			08:00 a TAKEOVER o/r#1 ← lane:b
			09:00 b TAKEOVER o/r#1 ← lane:a`, "a|true|-\nb|true|-"},
		{"a cycle has none", `
			09:00 b TAKEOVER o/r#1 ← lane:a
			10:00 c TAKEOVER o/r#1 ← lane:b
			11:00 a TAKEOVER o/r#1 ← lane:c`, "a|true|-\nb|true|-\nc|true|-"},
		{"a stamp that is far ahead makes none", `
			8000h b TAKEOVER o/r#1
			09:00 b RELEASED o/r#1
			10:00 a CLAIMED o/r#1`, `a|true|-`},
	})
}
