package reads

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"lanes-index/internal/finding"
	"lanes-index/internal/ident"
	"lanes-index/internal/incident"
	"lanes-index/internal/lists"
	"lanes-index/internal/testbed"
	"lanes-index/internal/testbed/story"
)

func TestPastCollisions(t *testing.T) {
	story.Run(t, answerTable(Report{}.Collisions, "Name Names BeganUTC EndedUTC Seconds"), []story.Case{
		{"one that was mended, and one that lasts", "08:00 a CLAIMED o/r#1\n09:00 b CLAIMED O/R#01\n09:30 a RELEASED o/r#1\n10:00 c OPENED o/r#1", `
			o/r#1|b,c|10:00|-|7200
			o/r#1|a,b|09:00|09:30|1800`},
		{"lanes that come and go are one", "08:00 a CLAIMED o/r#1\n09:00 b CLAIMED o/r#1\n09:10 c CLAIMED o/r#1\n09:20 a RELEASED o/r#1\n10:00 b RELEASED o/r#1", "o/r#1|a,b,c|09:00|10:00|3600"},
		{"an ordinary takeover is none", "08:00 a CLAIMED o/r#1\n09:00 b TAKEOVER o/r#1 ← lane:a\n10:00 b LANDING o/r#1\n11:00 b LANDED o/r#1", ""},
		{"a takeover ends one", "08:00 a CLAIMED o/r#1\n08:30 b CLAIMED o/r#1\n09:00 b TAKEOVER o/r#1 ← lane:a", "o/r#1|a,b|08:30|09:00|1800"},
		{"but not across registers", "@ana 08:00 a CLAIMED o/r#1\n@bo 09:00 a TAKEOVER o/r#1 ← lane:a\n@ana 11:00 a RELEASED o/r#1", "o/r#1|ana/a,bo/a|09:00|11:00|7200"},
		{"a handover within one second is none", "08:00 b CLAIMED o/r#1\n09:00 a CLAIMED o/r#1\n09:00 b RELEASED o/r#1", ""},
		{"a cycle", "08:00 a TAKEOVER o/r#1 ← lane:c\n09:00 b TAKEOVER o/r#1 ← lane:a\n10:00 c TAKEOVER o/r#1 ← lane:b\n11:00 a RELEASED o/r#1", "o/r#1|a,b,c|10:00|11:00|3600"},
		{"a takeover counts though its lane writes on in that second", "08:00 c TAKEOVER o/r#1 ← lane:b\n09:00 a TAKEOVER o/r#1 ← lane:c\n09:00 a RELEASED o/r#1\n10:00 d TAKEOVER o/r#1 ← lane:b", ""},
		{"a mere word is none", "08:00 a CLAIMED for\n09:00 b CLAIMED for", ""},
	})
}

func TestAStampThatIsAheadHidesNoCollisionInSilence(t *testing.T) {
	const claimed, note = "08:00 a CLAIMED o/r#1\n", "1 line(s) on objects that several lanes held have no usable stamp, so a collision may be missing or too short"
	for text, want := range map[string]string{
		"12:06 b CLAIMED o/r#1": "o/r#1|12:00", "17:00 b CLAIMED o/r#1": note, "09:00 b CLAIMED o/r#1\n17:00 b RELEASED o/r#1": note,
	} {
		story.Expect(t, want, answerTableInView(t, viewOfStory(claimed+text), Report{}.Collisions, "Name BeganUTC"))
	}
	story.Expect(t, "o/r|0\n"+note, answerTableInView(t, viewOfStory(claimed+"17:00 b CLAIMED o/r#1"), Report{}.Ask, "Name Collisions"))
}

// eventfulWeeksStory has a collision that began in an earlier week, a collision that began today, and a landing in a
// freeze.
const eventfulWeeksStory = `
	-200h a CLAIMED o/r#1
	-199h b CLAIMED o/r#1
	-2h b RELEASED o/r#1
	08:00 a CLAIMED o/s#1
	09:00 c CLAIMED o/s#1
	06:00 z [HOLD] o/r main
	06:00 z [HOLD] o/s main
	07:00 a [LANDING] PR #2 into o/r main
	07:30 a [LANDED] PR #2
	08:00 z [HOLD RELEASED] o/r main`

func TestACollisionCountsWhereItBeganAndForEachOfItsLanes(t *testing.T) {
	const figures = "Name Claims Collisions Landed LandedInFreeze Frozen"
	story.Expect(t, "o/r|0|0|1|1|7200\no/s|2|1|0|0|21600", answerTable(Report{}.Ask, figures)(t, eventfulWeeksStory))
	story.Expect(t, "a|1|1|1|1|0\nc|1|1|0|0|0\nz|0|0|0|0|21600", answerTable(Report{By: "lane"}.Ask, figures)(t, eventfulWeeksStory))
	// In every story it is noon on Monday 5 October 2026, so the last week starts that day.
	story.Expect(t, "2026-09-21|2|1|0|0|0\n2026-09-28|0|0|0|0|0\n2026-10-05|2|1|1|1|28800",
		answerTable(Report{By: ByWeek, Since: "2026-09-27"}.Weeks(time.UTC), figures)(t, eventfulWeeksStory))
	if weeks := answerTo(t, Report{By: ByWeek}.Weeks(time.UTC), eventfulWeeksStory).Items; len(weeks) != 9 || weeks[0].Name != "2026-08-10" {
		t.Errorf("eight weeks back touch %d, from %s", len(weeks), weeks[0].Name)
	}
	story.Expect(t, "o/r#1|a,b|709200", story.Table(answerTo(t, Digest{}.Ask, eventfulWeeksStory).Items[0].Collisions, "Name Names Seconds"))
}

func TestAMembersReportHasTheCollisionsOfItsLanes(t *testing.T) {
	const text = clashingRegistersStory + "\n@ana 10:00 kiln-1 CLAIMED acme/dock#1"
	story.Expect(t, "acme/kiln#7|ana/kiln-1,kiln-1", answerTableInView(t, memberView("bo", text), Report{}.Collisions, "Name Names"))
	story.Expect(t, "kiln-1|1", answerTableInView(t, memberView("bo", text), Report{By: "lane"}.Ask, "Name Collisions"))
	story.Expect(t, "dock-1|1\nkiln-1|2\nlead|0", answerTableInView(t, memberView("ana", text), Report{By: "lane"}.Ask, "Name Collisions"))
}

var replayCount = flag.Int("replays", 60, "how many seeded histories to hold the report of collisions to")

// randomHistoryByMinute returns a random story in which no line is stamped earlier than the line before it. The
// preamble defines the aliases, and each item of minutes holds the one or two lines written in that minute.
func randomHistoryByMinute(random *rand.Rand) (preamble string, minutes []string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	owners := [][]string{{""}, {"@ana ", "@ana ", "@bo "}}[random.IntN(2)]
	for _, owner := range lists.WithoutRepeats(owners) {
		preamble += owner + "repos.tsv: r\\to/r\n" + owner + "aliases.tsv: old\\ta\n"
	}
	lanes := []string{"a", "b", "c", "d", "old"}[:3+random.IntN(3)]
	verbs := [][]string{
		{"CLAIMED", "CLAIMED", "OPENED", "LANDING", "TAKEOVER", "RELEASED", "RELEASED", "CLOSED", "LANDED", "WITHDRAWN"}, {"TAKEOVER", "TAKEOVER", "TAKEOVER", "CLAIMED", "RELEASED"},
	}[random.IntN(2)]
	for minute := range 30 {
		var lines string
		for range 1 + random.IntN(5)/4 {
			verb, from := pick(verbs...), ""
			if verb == "TAKEOVER" && random.IntN(6) > 0 {
				from = " ← lane:" + pick(lanes...)
			}
			lines += fmt.Sprintf("%s11:%02d %s %s %s%s\n", pick(owners...), minute, pick(lanes...), verb, pick("o/r#1", "o/r#1", "o/r#1", "o/r#1", "r#1", "o/r#2"), from)
		}
		minutes = append(minutes, lines)
	}
	return preamble, minutes
}

// This test cuts a story off after each minute, and asks for the incidents, as `incidents --at` would at that minute's
// commit. The collisions found that way must match the report on the whole story.
func TestAReportCoversExactlyTheTimesAtWhichIncidentsHadACollision(t *testing.T) {
	t.Parallel()
	rowsSeen := 0
	for seed := range *replayCount {
		preamble, minutes := randomHistoryByMinute(rand.New(rand.NewPCG(uint64(seed), 41)))
		wholeStory := preamble + strings.Join(minutes, "")
		rows, lanesOfRow := answerTo(t, Report{}.Collisions, wholeStory).Items, map[int][]string{}
		for minute := range minutes {
			incidentsThen, err := Incidents{Kind: string(incident.Collision)}.Ask(t.Context(), viewOfStory(preamble+strings.Join(minutes[:minute+1], "")))
			testbed.Must(t, err)
			at := story.Now.Add(time.Duration(minute-60) * time.Minute).Unix()
			covers := func(c finding.PastCollision) bool { return c.Began <= at && at < c.Began+c.Seconds }
			for _, i := range incidentsThen.Items {
				row := slices.IndexFunc(rows, func(c finding.PastCollision) bool { return covers(c) && c.Name == i.Objects[0] })
				lanesOfRow[row] = append(lanesOfRow[row], ident.Names(i.Lanes)...)
			}
			if _, lacksARow := lanesOfRow[-1]; lacksARow || len(lists.Where(rows, covers)) != len(incidentsThen.Items) {
				t.Fatalf("seed %d at 11:%02d: incidents has %v, and the report %v, of\n%s", seed, minute, story.Table(incidentsThen.Items, "Objects Lanes"), story.Table(rows, "Name Names BeganUTC EndedUTC"), wholeStory)
			}
		}
		for n, row := range rows {
			if want, got := slices.Compact(slices.Sorted(slices.Values(lanesOfRow[n]))), slices.Sorted(slices.Values(ident.Names(row.Lanes))); !slices.Equal(want, got) {
				t.Fatalf("seed %d: the row from %s has %v, want %v, of\n%s", seed, row.BeganUTC, got, want, wholeStory)
			}
		}
		rowsSeen += len(rows)
	}
	if rowsSeen < *replayCount {
		t.Errorf("the histories had only %d collisions", rowsSeen)
	}
}
