package rules_test

import (
	"testing"

	"lanes-index/internal/record"
	"lanes-index/internal/rules"
	"lanes-index/internal/testbed/story"
)

func TestLaneStates(t *testing.T) {
	states := func(s record.Set) []record.LaneState { return s.LaneStates }
	story.Run(t, rowsOf(states, "Lane State StateUTC LastUTC Home Closed Archived"), []story.Case{
		{"the last state line decides, and the greatest stamp is the latest", `
			row a LIVE
			08:00 a STARTED → home O/R (a leg); dir /w
			10:00 a RESUMED → home unknown
			09:00 a PAUSED → home o/s
			09:30 a NOTED — x`, `a|PAUSED|09:00|10:00|o/r|0|0`},
		{"a fork says nothing", `
			08:00 a STARTED → home o/r
			09:00 a RESUMED → fork x; home o/s
			10:00 a ENDED → fork x`, `a|STARTED|08:00|10:00|o/r|0|0`},
		{"ended, retired and archived lanes are closed", `
			08:00 a ENDED
			08:00 b RETIRED
			archive/LANES-retired.md: | ` + "`c`" + ` | - | - | - | - | - | gone |`, `
			a|ENDED|08:00|08:00|-|1|0
			b|RETIRED|08:00|08:00|-|1|0
			c|NO LOG|-|-|-|1|1`},
		{"with no state line, the row's word", `
			row a LANDING #4 · 2026-10-05T07:00:00Z · soon
			row b ENDED
			row c busy`, `
			a|LANDING #4 (row)|07:00|-|-|0|0
			b|ENDED (row)|-|-|-|1|0
			c|NO LOG|-|-|-|0|0`},
		{"lines in LANES.md count as its latest, and stamps outside the calendar do not", `
			row a LIVE
			row b LIVE
			08:00 a [HOLD] o/r main
			41T08:00 a [HOLD] o/r main
			LANES.md: PAUSED — lane b, 2026-10-05T09:00:00Z`, `
			a|LIVE (row)|-|08:00|-|0|0
			b|LIVE (row)|-|09:00|-|0|0`},
		{"a log under an old name comes before its own", `
			row new LIVE
			aliases.tsv: old\tnew
			09:00 old STARTED → home o/r
			08:00 new PAUSED`, `new|PAUSED|08:00|09:00|o/r|0|0`},
	})
}

func TestLaneNames(t *testing.T) {
	renames := rules.RenamesOf(deriveStory(t, `
		aliases.tsv: a\twrong
		aliases.tsv: A\tb
		aliases.tsv: b\tRow
		aliases.tsv: row\tbeyond
		aliases.tsv: c\tend
		aliases.tsv: x\ty
		aliases.tsv: y\tx`).LaneAliases)
	directory := rules.NewDirectory([]string{"Row"}, []string{"a", "c", "row", "x"}, renames)
	var found []rules.LaneLogs
	for _, typed := range []string{"A", "ROW", "c", "x", "nobody"} {
		lane, _ := directory.Find(typed)
		found = append(found, lane)
	}
	story.Expect(t, `
		Row|row|a
		Row|row|a
		end||c
		x|x|
		||`, story.Table(found, "Name Logs FormerLogs"))
	story.Expect(t, "a\nb", directory.OldNames()["Row"])
	story.Expect(t, "Row", []string{rules.Nearest("rwo", directory.All())})
	if far := rules.Nearest("something", directory.All()); far != "" {
		t.Errorf("%s is not near", far)
	}
}

func TestEvents(t *testing.T) {
	events := func(s record.Set) []record.Event { return s.Events }
	story.Run(t, rowsOf(events, "Lane Verb Object Repo Text"), []story.Case{
		{"of a log", `
			08:00 a STARTED → home o/home
			08:01 a OPENED O/R#2 ← o/r#1 — ready
			log/a.md: CLAIMED - unreadable`, `
			a|STARTED|lane:a|o/home|home o/home
			a|OPENED|O/R#2|o/r|← o/r#1 — ready`},
		{"a line that names no repository has that of what it closed", `
			08:00 a [LANDING] PR #1 into o/r main
			08:01 a [LANDED] PR #1
			08:02 a [HOLD] o/s main
			08:03 a [HOLD RELEASED] done`, `
			a|LANDING|o/r#1|o/r|PR #1 into o/r main
			a|LANDED|o/r#1|o/r|PR #1
			a|HOLD|-|o/s|o/s main
			a|HOLD RELEASED|-|o/s|done`},
	})
}

func TestSessions(t *testing.T) {
	sessions := func(s record.Set) []record.LaneSession { return s.LaneSessions }
	story.Run(t, rowsOf(sessions, "Lane Session"), []story.Case{{"one row for each turn", `
		log/a.md: NOTED — lane a, session S1@w, 2026-10-05T08:00Z, lane:a
		log/a.md: NOTED — lane a, session s1@w, 2026-10-05T08:00Z, lane:a
		log/a.md: NOTED — lane a, session unknown@w, 2026-10-05T08:00Z, lane:a
		log/a.md: NOTED — lane a, session s2@w, 2026-10-05T08:00Z, lane:a`, `
		a|s1
		a|s2`}})
}

func TestLinesThatOthersWriteIntoALog(t *testing.T) {
	states := func(s record.Set) []record.LaneState { return s.LaneStates }
	const started = "row+ a LIVE\n08:00 a STARTED\n"
	const sessions = story.Session + "|" + story.Session
	story.Run(t, rowsOf(states, "State LastUTC RowSession OwnSession ForcedBy Reason"), []story.Case{
		{"a request is no sign of life", started + "09:00 a@ HANDOFF-REQUESTED — please", "STARTED|08:00|" + sessions + "|-|-"},
		{"nor is a forced pause", started + "09:00 a@ PAUSED no answer", "PAUSED|08:00|" + sessions + "|" + story.Requester + "@heron/none|no answer"},
		{"a later state line is the lane's own", started + "09:00 a@ PAUSED no answer\n10:00 a PAUSED — night", "PAUSED|10:00|" + sessions + "|-|night"},
	})
	turns := func(s record.Set) []record.LaneSession { return s.LaneSessions }
	story.Expect(t, story.Session, rowsOf(turns, "Session")(t, started+"09:00 a@ HANDOFF-REQUESTED\n09:10 a@ PAUSED no answer"))
}
