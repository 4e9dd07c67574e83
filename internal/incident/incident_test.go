package incident_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
	"lanes-index/internal/testbed/synced"
)

// The incidents that these tests expect are worked out from docs/incidents.md. The time is noon in every story.

func incidentsOf(t *testing.T, text string) []incident.Incident {
	t.Helper()
	facts, err := synced.ViewOfFiles(text).Facts(t.Context(), nil, story.Now.Add(-24*time.Hour), nil)
	testbed.Must(t, err)
	return incident.Group(facts)
}

// incidentFields returns a function for story.Run that prints the named fields of each incident in a story.
func incidentFields(fields string) func(*testing.T, string) []string {
	return func(t *testing.T, text string) []string {
		t.Helper()
		return story.Table(incidentsOf(t, text), fields)
	}
}

func TestIncidentsAboutHolds(t *testing.T) {
	story.Run(t, incidentFields("Kind Level Lanes Objects UTC"), []story.Case{
		{"one collision, under any spelling, and its holds are in nothing else", `
			01T08:00 a CLAIMED o/r#1
			09:00 b CLAIMED O/R#01
			10:00 b ENDED`, `collision|act|a,b|o/r#1|09:00`},
		{"a takeover cycle is one too", `
			09:00 b TAKEOVER o/r#1 ← lane:a
			10:00 c TAKEOVER o/r#1 ← lane:b
			11:00 a TAKEOVER o/r#1 ← lane:c`, `collision|act|b,c,a|o/r#1|10:00`},
		{"what a takeover leaves is only a leftover, before and after the taker writes on", `
			01T08:00 a CLAIMED o/r#1
			01T08:00 a CLAIMED o/r#2
			01T09:00 a ENDED
			10:00 b TAKEOVER o/r#1 ← lane:a
			11:00 b TAKEOVER o/r#2 ← lane:a
			11:50 b LANDING o/r#2`, `
			leftover|tidy|a|o/r#1|10:00
			leftover|tidy|a|o/r#2|11:00`},
		{"a claim after the takeover is no leftover", `
			09:00 b TAKEOVER o/r#1
			09:30 b OPENED o/r#1
			10:00 a CLAIMED o/r#1`, `collision|act|b,a|o/r#1|10:00`},
		{"nor is a takeover that the later one does not name", `
			09:00 a TAKEOVER o/r#1
			10:00 b TAKEOVER o/r#1 ← lane:c`, `collision|act|a,b|o/r#1|10:00`},
		{"an ended lane is one incident, whatever it holds", `
			01T08:00 a CLAIMED o/r#1
			01T08:01 a OPENED o/s#2
			02T08:00 a RETIRED`, `ended-holder|act|a|o/r#1,o/s#2|02T08:00`},
		{"a claim is stale by its age, or by a stamp that cannot be believed", `
			07:59 a CLAIMED o/r#1
			08:00 a CLAIMED o/r#2
			13:01 a CLAIMED o/r#3
			41T08:00 a CLAIMED o/r#4`, `
			stale-claim|act|a|o/r#1|07:59
			stale-claim|act|a|o/r#3|13:01
			stale-claim|act|a|o/r#4|41T08:00`},
		{"a paused lane may be silent three times as long", `
			-25h a OPENED o/r#1
			-72h b OPENED o/r#2
			-72h b PAUSED
			-73h c OPENED o/r#3
			-73h c PAUSED
			-73h d CLAIMED o/r#4`, `
			stale-claim|act|d|o/r#4|02T11:00
			silent-holder|watch|c|o/r#3|02T11:00
			silent-holder|watch|a|o/r#1|04T11:00`},
	})
}

func TestARefreshRenewsAFreeze(t *testing.T) {
	const old = "01:00 a [HOLD] o/r main\n"
	summaryAndStart := func(t *testing.T, text string) []string {
		t.Helper()
		return lists.Map(incidentsOf(t, text), func(i incident.Incident) string { return i.Summary + "|" + i.Began.Format("15:04") })
	}
	const unrenewed = "o/r has been frozen by a for 11 h|05:00"
	story.Run(t, summaryAndStart, []story.Case{
		{"for four hours", old + "08:00 a [HOLD (refresh)] o/r main", ""},
		{"and no longer", old + "07:59 a [HOLD (refresh)] o/r main", "o/r has been frozen by a for 11 h, and was last renewed 4 h ago|11:59"},
		{"with no repository, the lane's latest", old + "02:00 a [HOLD] o/s main\n11:00 a [HOLD (refresh)] still going", unrenewed},
		{"a run id does not", old + "11:00 a [HOLD (run id)] o/r main 77", unrenewed},
		{"nor a repeated HOLD", old + "11:00 a [HOLD] o/r main", unrenewed},
		{"nor another lane's", old + "11:00 b [HOLD (refresh)] o/r main", unrenewed},
		{"nor one with no stamp", old + "LANES.md: HOLD (refresh) — lane a: o/r main", unrenewed},
		{"nor one of the freeze before", "00:10 a [HOLD] o/r main\n11:00 a [HOLD (refresh)] o/r main\n00:20 a [HOLD RELEASED] o/r main\n" + old, unrenewed},
		{"nor one that is stamped far ahead", old + "07T12:00 a [HOLD (refresh)] o/r main",
			"o/r has been frozen by a for 11 h; its last refresh does not count, since its stamp 2026-10-07T12:00:00Z is ahead|05:00"},
		{"it vouches for a HOLD with no stamp", "LANES.md: HOLD — lane a: o/r main\n11:00 a [HOLD (refresh)] o/r main", ""},
		{"for a lane that had paused", old + "10:00 a PAUSED\n11:00 a [HOLD (refresh)] o/r main", ""},
		{"or was archived", old + "archive/LANES-retired.md: | `a` | - | - | - | - | - | LIVE |\n11:00 a [HOLD (refresh)] o/r main", ""},
		{"until the lane stops again", old + "10:00 a [HOLD (refresh)] o/r main\n11:00 a ENDED", "o/r has been frozen by a for 11 h, and was last renewed 2 h ago|11:00"},
		{"a pause before the freeze is no reason", "10:00 a PAUSED\n11:00 a [HOLD] o/r main", ""},
		{"one in the same minute is", "11:00 a [HOLD] o/r main\n11:00 a PAUSED", "o/r has been frozen by a for 60 min|11:00"},
	})
}

func TestAMistypedRefreshIsALostLine(t *testing.T) {
	for _, start := range []string{"HOLD(refresh)", "HOLD (Refresh)", "HOLD (refreshed)", "HOLD (refresh 2)", "HOLD REFRESH"} {
		found := incidentsOf(t, "11:00 a [HOLD] o/r main\nLANES.md: "+start+" — lane a, 2026-10-05T11:30Z: o/r main")
		if len(found) != 1 || !strings.Contains(found[0].Cause, "exactly `HOLD (refresh)`") || !strings.Contains(found[0].Remedies[0].Command, "HOLD (refresh) — lane a") {
			t.Errorf("%s: %q", start, story.Table(found, "Kind Cause"))
		}
	}
}

func TestAnIdOutlastsARename(t *testing.T) {
	const text = `
		01T08:00 LANE STARTED
		01T08:00 LANE CLAIMED o/r#1
		01T08:00 LANE OPENED o/r#2
		01T08:00 LANE OPENED o/r#3
		01T09:00 LANE@ HANDOFF-REQUESTED
		11:00 z TAKEOVER o/r#3
		log/LANE.md: CLAIMED - o/r#4
		`
	ids := func(lane, aliases string) []string {
		return story.Table(incidentsOf(t, strings.ReplaceAll(text, "LANE", lane)+aliases), "ID")
	}
	before := ids("m", "")
	story.Expect(t, strings.Join(before, "\n"), ids("n", `aliases.tsv: m\tn`))
	story.Expect(t, strings.Join(before, "\n"), ids("o", "aliases.tsv: m\\ta\naliases.tsv: a\\to"))
	if len(before) != 5 || slices.Equal(before, ids("n", "")) {
		t.Errorf("the ids are %q", before)
	}
}

func TestLandingsAndFreezes(t *testing.T) {
	story.Run(t, incidentFields("Kind Lanes Repo Blocks"), []story.Case{
		{"a short freeze, a lane's landing in its own, and a withdrawn landing need nobody", `
			11:54 a [HOLD] o/r main
			11:55 a [LANDING] PR #1 into o/r main
			08:00 b [LANDING] PR #2 into o/r main
			08:10 b [LANDING WITHDRAWN] PR #2`, ``},
		{"what blocks more comes first, and a landing is in one incident", `
			01T08:00 x CLAIMED o/s#9
			07:59 a [HOLD] o/r main
			09:00 b [LANDING] PR #31 into o/r main
			09:00 c [QUEUED-HOLD] o/r main
			09:00 d OPENED o/r#4
			09:00 e CLAIMED o/r#5
			09:00 f OPENED o/s#4`, `
			long-freeze|a|o/r|b (landing #31), c (queued) and d (PR #4)
			landing-in-freeze|b,a|o/r|c (queued) and d (PR #4)
			stale-claim|x|o/s|`},
		{"a freeze is long once its lane has paused or ended", `
			11:00 a [HOLD] o/r main
			11:01 b [HOLD] o/s main
			08:00 c [HOLD] o/t main
			11:30 a PAUSED
			11:30 b ENDED`, `
			long-freeze|a|o/r|
			long-freeze|b|o/s|`},
		{"a stale landing, and one with no stamp", `
			11:29 a [LANDING] PR #1 into o/r main
			11:30 b [LANDING] PR #2 into o/r main
			LANES.md: LANDING — lane c, PR #3 into o/s main`, `
			stale-landing|a|o/r|b (landing #2)
			stale-landing|c|o/s|`},
		{"a LANDED between another's HOLD and its end, by place and for a day", `
			-30h a [HOLD] o/r main
			-25h b [LANDED] PR #1 into o/r main
			-23h b [LANDING] PR #2 into o/r main
			-23h b [LANDED] PR #2
			-23h b [LANDED] PR #2 into o/r main
			-23h a [LANDED] PR #3 into o/r main
			-22h a [HOLD RELEASED] o/r main
			-23h b [LANDED] PR #4 into o/r main`, `landed-in-freeze|b,a|o/r|`},
		{"a freeze of its own does not excuse it", `
			-3h a [HOLD] o/r main
			-3h b [HOLD] o/r main
			-2h b [LANDED] PR #1 into o/r main
			-1h a [HOLD RELEASED] o/r main
			-1h b [HOLD RELEASED] o/r main`, `landed-in-freeze|b,a|o/r|`},
	})
}

func TestHandoffRequestsAndLostLines(t *testing.T) {
	story.Run(t, incidentFields("Kind Level Lanes Objects Lines"), []story.Case{
		{"a request waits 300 s, or as long as it says, for a state line that is no fork's", `
			11:54 a HANDOFF-REQUESTED
			11:55 a PAUSED → fork x
			11:55 b HANDOFF-REQUESTED
			11:00 c HANDOFF-REQUESTED → wait 7200
			11:00 d HANDOFF-REQUESTED
			10:00 d PAUSED
			11:50 e PAUSED
			11:58 e HANDOFF-REQUESTED → by x; wait 60s`, `
			handoff-unanswered|act|a||lanes/log/a.md:1
			handoff-unanswered|act|e||lanes/log/e.md:2`},
		{"a lost line lasts until its own lane writes on what it names", `
			11:00 a NOTED o/r#1
			log/a.md: CLAIMED - lane a, 2026-10-05T11:00Z, o/r#1
			log/a.md: CLAIMED - lane a, 2026-10-05T11:00Z, o/r#2
			log/a.md: junk
			11:00 a RELEASED O/R#2
			11:30 b NOTED o/r#1`, `
			lost-line|act|a|o/r#1|lanes/log/a.md:2
			lost-line|tidy|a||lanes/log/a.md:4`},
		{"so does one in LANES.md", `
			LANES.md: HOLD – lane a: o/r main
			LANES.md: HOLD – lane b: o/r main
			LANES.md: LANDING - lane c, PR #1 into o/s main
			11:50 b [HOLD RELEASED] o/r main
			11:50 a [LANDED] PR #1 into o/r main
			11:50 c [LANDED] PR #1`, `lost-line|act|a||lanes/LANES.md:1`},
		{"one that was meant to close a landing belongs to that landing's incident", `
			08:00 a [LANDING] PR #1 into o/r main
			LANES.md: LANDED - lane a, PR #1`, `stale-landing|act|a|o/r#1|lanes/LANES.md:1,lanes/LANES.md:2`},
	})
}
