package reads

import (
	"strings"
	"testing"

	"lanes-index/internal/testbed/story"
)

func TestIncidentsOfHolds(t *testing.T) {
	story.Run(t, asking(Incidents{All: true}.Ask, "Kind Level Lanes Objects UTC"), []story.Case{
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

func TestIncidentsOfLandingsAndFreezes(t *testing.T) {
	story.Run(t, asking(Incidents{All: true}.Ask, "Kind Lanes Repo Blocks"), []story.Case{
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
	})
}

func TestIncidentsOfLines(t *testing.T) {
	story.Run(t, asking(Incidents{All: true}.Ask, "Kind Level Lanes Objects Lines"), []story.Case{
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

func TestUnsavedWork(t *testing.T) {
	tree := func(lane string, dirty, unpushed int64) Worktree {
		return Worktree{Workstation: "w", Lane: lane, Path: "/" + lane, Dirty: &dirty, Unpushed: &unpushed}
	}
	trees := &Trees{Items: []Worktree{tree("old", 0, 2), tree("b", 1, 0), tree("c", 1, 1), tree("d", 0, 0), {Lane: "d", Unread: new("why")}}}
	story.Expect(t, `
		b paused 25 h ago, and left 1 changed file|in w:/b
		a ended 60 min ago, and left 2 unpushed commits|in w:/old
		whether d left unsaved work is not known; see `+"`lanes-index worktrees`", asking(Incidents{Trees: trees}.Ask, "Summary Cause")(t, `
		aliases.tsv: old\ta
		11:00 a ENDED
		-25h b PAUSED
		-23h c PAUSED
		11:00 d ENDED`))
}

const longFreeze = `
	row kiln-2 LIVE
	-41h kiln-2 [HOLD] acme/kiln main 89abcdef for the cluster upgrade; expect 45 minutes
	-40h kiln-2 PAUSED → dir /w — usage reset
	-5m kiln-3 [QUEUED-HOLD] acme/kiln main
	-9h dock-1 CLAIMED acme/dock#1
	-8h dock-2 TAKEOVER acme/dock#1`

func TestAnIncidentSpeaksInTheRegistersWords(t *testing.T) {
	story.Expect(t, `
		acme/kiln has been frozen by kiln-2 for 41 h|"for the cluster upgrade; expect 45 minutes". kiln-2 paused 40 h ago: usage reset
		1 more to tidy, which block nobody; --all lists them`, asking(Incidents{}.Ask, "Summary Cause")(t, longFreeze))
	story.Expect(t, `if the work is over|lanes-edit.sh append-line "HOLD RELEASED — lane kiln-2 (Osprey), $(date -u +%Y-%m-%dT%H:%M:%SZ): acme/kiln main"`,
		story.Table(answerTo(t, Incidents{}.Ask, longFreeze).Items[0].Remedies, "When Command"))
	story.Expect(t, "acme/x has been frozen by a for an unknown time, since it has no stamp", asking(Incidents{}.Ask, "Summary")(t, "LANES.md: HOLD — lane a: acme/x main"))
}

func TestIncidentFilters(t *testing.T) {
	for want, question := range map[string]Incidents{
		"long-freeze": {Lane: "kiln-3", All: true}, "leftover": {Repo: "acme/dock", All: true}, "": {Kind: "collision"},
	} {
		story.Expect(t, want, asking(question.Ask, "Kind")(t, longFreeze))
	}
}

func TestAnIncidentKeepsItsIDWhenLinesMove(t *testing.T) {
	const text = longFreeze + "\nLANES.md: LANDING - lane a, PR #1"
	ids := asking(Incidents{All: true}.Ask, "ID")
	story.Expect(t, strings.Join(ids(t, text), "\n"), ids(t, "row x LIVE\n"+text+"\n-1h dock-2 LANDED acme/dock#1"))
}

func TestLinks(t *testing.T) {
	const text = `
		repos.tsv: kiln\tacme/kiln
		08:00 a CLAIMED acme/kiln#20
		09:00 a OPENED acme/kiln#21 ← kiln#020 acme/dock#3
		09:30 b OPENED acme/dock#4 ← acme/dock#3
		10:00 lead RULED → acme/kiln#21 — wait for legal
		10:10 lead RULED → acme/dock#4 — two hops away
		10:20 lead NOTED → acme/kiln#20; window kiln:1
		07:00 lead RULED acme/kiln#20 — small steps`
	card := answerTo(t, Show{What: "acme/kiln#20"}.Ask, text).Items[0]
	story.Expect(t, "acme/kiln#21|HELD", story.Table(card.Linked, "Object Verdict"))
	story.Expect(t, "acme/kiln#21 — wait for legal\nsmall steps", story.Table(card.Rulings, "Text"))
	story.Expect(t, "acme/dock#3|FREE\nacme/kiln#20|HELD", story.Table(answerTo(t, Show{What: "kiln#21"}.Ask, text).Items[0].Linked, "Object Verdict"))
	story.Expect(t, "OPENED\n1 more line(s) name it in their payloads, as rulings and pull requests do; --linked adds them",
		asking(Timeline{Object: "acme/kiln#21"}.Ask, "Verb")(t, text))
	story.Expect(t, "OPENED\nRULED", asking(Timeline{Object: "acme/kiln#21", Linked: true}.Ask, "Verb")(t, text))
	story.Expect(t, "a\nb\nlead", asking(Timeline{Repo: "acme/dock", Linked: true}.Ask, "Lane")(t, text))
}

func TestGistOfAStateLine(t *testing.T) {
	items := answerTo(t, Timeline{}.Ask, "08:00 a PAUSED → dir /w; agent x; profile p; window m:1 — usage reset\n08:01 a NOTED → dir /w").Items
	story.Expect(t, "agent x — usage reset\ndir /w", []string{items[0].Gist(), items[1].Gist()})
}
