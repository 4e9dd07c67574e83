package direct_test

import (
	"strings"
	"testing"

	"lanes-index/internal/ident"
	"lanes-index/internal/loader"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestASieveLosesNoSpellingOfAnObject(t *testing.T) {
	longObject := "o/r:openspec/changes/" + strings.Repeat("x", 300)
	_, rows := story.Rows(`
		repos.tsv: short\to/r
		08:00 a CLAIMED short#007
		08:01 a NOTED https://GitHub.com/o/r/pull/7
		08:02 a NOTED o/r#70
		08:03 b RULED → (O/R#7), — so
		08:04 b [LANDING] PR #07 into short main
		08:05 b [LANDED] PR #07
		08:06 a CLAIMED Short:openspec/changes/Big
		08:07 a CLAIMED for
		08:08 a CLAIMED ` + longObject)
	for key, want := range map[string]string{
		"o/r#7": "08:00 08:01 08:04 08:05", "o/r:openspec/changes/Big": "08:06", "for": "08:07", rules.ParseObject(longObject, rules.NoAliases).Key: "08:08",
	} {
		events, err := rows.Events(t.Context(), loader.EventFilter{ObjectKey: key, Window: rules.AllTime})
		testbed.Must(t, err)
		story.Expect(t, want, []string{strings.Join(story.Table(events, "UTC"), " ")})
	}
	linking, err := rows.EventsLinkingTo(t.Context(), []string{"o/r#7"})
	testbed.Must(t, err)
	story.Expect(t, "08:03", story.Table(linking, "UTC"))
}

func TestAnUndatedEventSortsWithALineThatTheSieveWouldPassOver(t *testing.T) {
	nineOClock := story.Now.Unix() - 3*3600
	for text, filter := range map[string]loader.EventFilter{
		"08:00 a CLAIMED o/r#1\n09:00 a NOTED\n41T00:00 a CLAIMED o/r#1":                                                                       {Verbs: []string{"CLAIMED"}},
		"08:00 a CLAIMED o/r#1\n08:30 a NOTED\n09:00 a NOTED\n41T00:00 a NOTED\nlog/a.md: NOTED - 2026-10-05T11:00Z\n41T00:00 a CLAIMED o/r#1": {ObjectKey: "o/r#1"},
		"08:00 a NOTED\n09:00 a CLAIMED o/r#1\n41T00:00 a CLAIMED o/r#1":                                                                       {ObjectKey: "o/r#1"},
		"08:00 a CLAIMED o/r#1\n09:00 a [HOLD] o/s main\nLANES.md: LANDING — lane a, PR #1 into o/r main":                                      {ObjectKey: "o/r#1"},
	} {
		_, rows := story.Rows(text)
		filter.Window = rules.AllTime
		events, err := rows.Events(t.Context(), filter)
		if err != nil || len(events) != 2 || events[1].Epoch != nil || events[1].SortEpoch != nineOClock {
			t.Errorf("%s: got %v, %v", text, story.Table(events, "UTC SortEpoch"), err)
		}
	}
}

func TestASieveLeavesALanesLastLineAlone(t *testing.T) {
	_, rows := story.Rows("08:00 a CLAIMED o/r#1\n09:00 a NOTED")
	for range 2 {
		states, err := rows.LaneStates(t.Context())
		testbed.Must(t, err)
		story.Expect(t, "09:00", story.Table(states, "LastUTC"))
		_, err = rows.EventsOn(t.Context(), []string{"o/r#1"}, 0, nil)
		testbed.Must(t, err)
	}
}

func TestThePassForOneLanesEventsStillSummarizesEveryLane(t *testing.T) {
	registers, rows := story.Rows(`
		08:00 a [HOLD] o/r main
		08:01 b [LANDING] PR #7 into o/s main
		08:02 b NOTED
		08:03 a NOTED`)
	events, err := rows.Events(t.Context(), loader.EventFilter{Lanes: ident.ChosenLanes{registers[0].Lane("b")}, Window: rules.AllTime})
	testbed.Must(t, err)
	story.Expect(t, "b|LANDING\nb|NOTED", story.Table(events, "Lane Verb"))
	open, err := rows.OpenOnMains(t.Context())
	testbed.Must(t, err)
	story.Expect(t, "a|o/r\nb|o/s", append(story.Table(open.Freezes, "Lane Repo"), story.Table(open.Landings, "Lane Repo")...))
}
