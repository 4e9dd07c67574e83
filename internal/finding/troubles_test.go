package finding_test

import (
	"strings"
	"testing"

	"lanes-index/internal/finding"
	"lanes-index/internal/reads"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

// cardOf returns what the show command says of o/r#1 in a story.
func cardOf(t *testing.T, text string) reads.Card {
	t.Helper()
	return synced.Answer(t, reads.Show{What: "o/r#1"}.Ask, text).Items[0]
}

func TestTroubles(t *testing.T) {
	const inFreeze = "11:00 z [HOLD] o/r main\n11:50 a [LANDING] PR #1 into o/r main\n"
	troubles := func(t *testing.T, text string) []string {
		t.Helper()
		return story.Table([]reads.Card{cardOf(t, text)}, "State Troubles")
	}
	story.Run(t, troubles, []story.Case{
		{"none", "11:00 a CLAIMED o/r#1", "HELD|"},
		{"a conflict, and a stale claim", "07:00 a CLAIMED o/r#1\n11:00 b CLAIMED O/R#1", "HELD|conflict,stale"},
		{"a leftover is no other", "01T07:00 a CLAIMED o/r#1\n01T08:00 a ENDED\n11:00 b TAKEOVER o/r#1\n11:10 b OPENED o/r#1", "HELD|leftover"},
		{"an ended holder", "11:00 a OPENED o/r#1\n11:10 a ENDED", "HELD|holder ended"},
		{"a silent holder", "-25h a OPENED o/r#1", "HELD|holder silent"},
		{"whose own pause excuses it", "-71h a OPENED o/r#1\n-71h a PAUSED", "HELD|"},
		{"for three times as long", "-73h a OPENED o/r#1\n-73h a PAUSED", "HELD|holder silent"},
		{"but a forced pause does not", "-30h a OPENED o/r#1\n-29h a@ PAUSED no answer", "HELD|holder silent"},
		{"a landing in a freeze", inFreeze, "LANDING|in a freeze"},
		{"or presumed to be", "11:00 z [HOLD] o/r main\n11:50 a [LANDING] PR #1 into o/r master", "FREE|in a freeze"},
		{"unless it was withdrawn", inFreeze + "11:51 a [LANDING WITHDRAWN] PR #1", "LANDING|withdrawn"},
		{"or has landed", inFreeze + "11:51 z [LANDED] PR #1 into o/r main", "LANDING|already landed"},
		{"or is closed", "08:00 a [LANDING] PR #1 into o/r main\n09:00 b CLOSED o/r#1", "LANDING|stale,already closed"},
	})
}

func TestALanesLastLine(t *testing.T) {
	const landing = "08:00 a LANDING o/r#1\n08:00 a [LANDING] PR #1 into o/r main\n"
	lastLines := func(t *testing.T, text string) []string {
		t.Helper()
		return tableOf(finding.LinePerLane(reads.UnwrapHolds(cardOf(t, text).Holds)), "PresentLane Verb UTC")
	}
	story.Run(t, lastLines, []story.Case{
		{"a line that holds, before a later one under another spelling", "08:00 a OPENED o/r#1\n09:00 a RELEASED O/R#1", "a|OPENED|08:00"},
		{"a landing that is under way, before a release", landing + "09:00 a RELEASED o/r#1", "a|LANDING|08:00"},
		{"but not one that was withdrawn", landing + "08:30 a [LANDING WITHDRAWN] PR #1\n09:00 a RELEASED o/r#1", "a|RELEASED|09:00"},
		{"nor one whose pull request is closed", landing + "09:00 a CLOSED o/r#1", "a|CLOSED|09:00"},
	})
}

func TestASpanEndsWhenItIsTakenOver(t *testing.T) {
	view := synced.ViewOfFiles("08:00 a CLAIMED o/r#1\n08:00 a CLAIMED o/r#2\n09:00 b TAKEOVER o/r#1\n07:00 b TAKEOVER o/r#3\n10:00 a CLAIMED o/r#3")
	brief, err := reads.Brief{Lane: "a"}.Ask(t.Context(), view)
	testbed.Must(t, err)
	spans, err := view.Rows.SpansOf(t.Context(), view.Registers[0].Source, rules.LaneLogs{Name: "a"})
	testbed.Must(t, err)
	finding.EndSpansAtTakeovers(view.Registers[0], spans, reads.UnwrapHolds(brief.Items[0].Holds))
	story.Expect(t, "o/r#1|09:00\no/r#2|-\no/r#3|10:00", story.Table(spans, "Object ClosedUTC"))
}

func TestAPresumedLineIsInItsRepositorysTimeline(t *testing.T) {
	const text = `
		01:00 a [HOLD] o/r master
		01:30 a [HOLD (refresh)]
		02:00 a [HOLD RELEASED]
		03:00 a [HOLD] o/s main and o/r main
		04:00 a [HOLD RELEASED] o/s main
		05:00 b [LANDING] PR #1 into r main
		06:00 b [LANDED] PR #1
		07:00 c [HOLD] p/r master
		08:00 c [HOLD] o/s main, while o/r is migrated
		09:00 c CLAIMED o/r#2`
	times := func(question reads.Timeline) []string {
		return []string{strings.Join(story.Table(synced.Answer(t, question.Ask, text).Items, "UTC"), " ")}
	}
	story.Expect(t, "01:00 01:30 02:00 03:00 04:00 05:00 06:00 09:00", times(reads.Timeline{Repo: "o/r"}))
	story.Expect(t, "06:00 09:00", times(reads.Timeline{Repo: "o/r", Limit: new(2)}))
	story.Expect(t, "01:00 03:00", times(reads.Timeline{Repo: "o/r", Lane: "a", Verbs: []string{"HOLD"}}))
}
